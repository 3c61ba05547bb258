// Package channel sends messages by e-mail, to chat services and to webhooks.
// Whatever came from an app or an agent stays text in each, and no error holds a secret.
package channel

import (
	"net/url"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Kind is a service that Graft can send to. The command's flags and prompts and the pane's form are made from it.
type Kind struct {
	Name   string  `json:"name"`
	Label  string  `json:"label"`
	Fields []Field `json:"fields"`

	// request says what to send over HTTP. It is nil for e-mail.
	request func(Settings, Message) request
}

// Field is one setting of a channel.
type Field struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Example string `json:"example,omitempty"`
	// Secret says that the value is never shown again, nor taken as an argument.
	Secret   bool `json:"secret,omitempty"`
	Optional bool `json:"optional,omitempty"`

	// check words its refusal without the value.
	check func(value string) error
}

// Kinds lists every service.
var Kinds = []Kind{
	{Name: "email", Label: "E-mail", Fields: []Field{
		{Name: "server", Label: "Mail server", Example: "smtp.example.org:587", check: checkMailServer},
		{Name: "from", Label: "Sender", Example: "graft@example.org", check: checkSender},
		{Name: "to", Label: "Recipients", Example: "dana@example.org, zoe@example.org", check: checkRecipients},
		{Name: "user", Label: "User name", Optional: true},
		{Name: "password", Label: "Password", Secret: true, Optional: true},
	}},
	{Name: "ntfy", Label: "ntfy", request: ntfyRequest, Fields: []Field{
		// On an open server, whoever knows a topic's name can read it.
		{Name: "url", Label: "Address of the topic", Example: "https://ntfy.sh/TOPIC", Secret: true, check: checkTopic},
		{Name: "token", Label: "Access token", Secret: true, Optional: true, check: checkToken},
	}},
	{Name: "slack", Label: "Slack", request: slackRequest, Fields: []Field{webhookField("https://hooks.slack.com/services/…")}},
	{Name: "mattermost", Label: "Mattermost", request: mattermostRequest, Fields: []Field{webhookField("https://chat.example.org/hooks/…")}},
	{Name: "matrix", Label: "Matrix", request: matrixRequest, Fields: []Field{
		{Name: "server", Label: "Homeserver", Example: "https://matrix.example.org", check: checkServer},
		{Name: "room", Label: "Room ID", Example: "!AbCdEf:example.org", check: checkRoom},
		{Name: "token", Label: "Access token", Secret: true, check: checkToken},
	}},
	{Name: "discord", Label: "Discord", request: discordRequest, Fields: []Field{webhookField("https://discord.com/api/webhooks/…")}},
	{Name: "telegram", Label: "Telegram", request: telegramRequest, Fields: []Field{
		{Name: "chat", Label: "Chat ID", Example: "-1001234567890", check: checkChat},
		{Name: "token", Label: "Bot token", Secret: true, check: checkToken},
		{Name: "server", Label: "Bot API server", Example: telegramServer, Optional: true, check: checkServer},
	}},
	{Name: "webhook", Label: "Webhook", request: webhookRequest, Fields: []Field{
		webhookField("https://example.org/…"),
		{Name: "token", Label: "Bearer token", Secret: true, Optional: true, check: checkToken},
	}},
}

func webhookField(example string) Field {
	return Field{Name: "url", Label: "Address of the webhook", Example: example, Secret: true, check: checkAddress}
}

// FindKind does not repeat an unknown name, which may be an address typed in the wrong place.
func FindKind(name string) (Kind, error) {
	names := xslices.Map(Kinds, func(kind Kind) string { return kind.Name })
	if i := slices.Index(names, strings.ToLower(name)); i >= 0 {
		return Kinds[i], nil
	}
	return Kind{}, blueprint.Say("The kind of channel must be one of these: {kinds}.", "kinds", strings.Join(names, ", ")).Err()
}

// Settings holds the value of each of a kind's fields, by name.
type Settings map[string]string

// FieldError is the refusal of one field's value.
type FieldError struct {
	Field Field
	Err   error
}

func (e *FieldError) Error() string { return e.Field.Label + ": " + e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// maxSettingBytes is far more than any service's address or token takes.
const maxSettingBytes = 4096

// Check gives the settings as they are to be kept: the kind's own fields, without the space that pasting adds.
func (k Kind) Check(given Settings) (Settings, error) {
	kept := Settings{}
	for _, field := range k.Fields {
		value := strings.TrimSpace(given[field.Name])
		if err := field.Check(value); err != nil {
			return nil, err
		}
		if value != "" {
			kept[field.Name] = value
		}
	}
	if (kept["user"] == "") != (kept["password"] == "") {
		return nil, blueprint.Say("Give both a user name and a password, or neither.").Err()
	}
	return kept, nil
}

// Check refuses a value with a FieldError.
func (f Field) Check(value string) (err error) {
	switch {
	case value == "" && !f.Optional:
		err = blueprint.Say("This is needed.").Err()
	case len(value) > maxSettingBytes || strings.ContainsAny(value, "\r\n\x00"):
		err = blueprint.Say("This must be one short line.").Err()
	case value != "" && f.check != nil:
		err = f.check(value)
	}
	if err != nil {
		return &FieldError{f, err}
	}
	return nil
}

// Public gives the settings that are no secret.
func (k Kind) Public(settings Settings) Settings {
	public := Settings{}
	for _, field := range k.Fields {
		if value := strings.TrimSpace(settings[field.Name]); value != "" && !field.Secret {
			public[field.Name] = value
		}
	}
	return public
}

// Target says where a channel sends, with no secret: an address that holds one is cut down to its host.
func (k Kind) Target(settings Settings) string {
	parts := []string{settings["to"], settings["room"], settings["chat"], settings["server"]}
	if address, err := url.Parse(settings["url"]); err == nil {
		parts = append(parts, address.Host)
	}
	return strings.Join(xslices.Filter(parts, func(part string) bool { return part != "" }), " · ")
}
