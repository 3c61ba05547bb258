package channel

import (
	"net/mail"
	"net/url"
	"path"
	"regexp"
	"strings"

	"graft/blueprint"
	"graft/connectors"
)

func checkAddress(value string) error {
	address, err := url.Parse(value)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return blueprint.Say("Give the whole address, beginning with https://.").Err()
	case address.Scheme == "http" && !connectors.IsLoopback(address):
		return blueprint.Say("Use https://. Plain HTTP would show the secret to the network, so it is allowed only to this machine.").Err()
	}
	return nil
}

// checkServer is for an address that is shown in lists, and so must hold no secret.
func checkServer(value string) error {
	if strings.ContainsAny(value, "@?#") || botInPath.MatchString(value) {
		return errSecretInServer()
	}
	return checkAddress(value)
}

func errSecretInServer() error {
	return blueprint.Say("Give only the server here. This setting is shown in lists, so it must hold no password or token.").Err()
}

var (
	botInPath = regexp.MustCompile(`/bot\d+(:|%3[aA])`)
	// topicName is ntfy's own rule.
	topicName = regexp.MustCompile(`^[-\w]{1,64}$`)
	tokenForm = regexp.MustCompile(`^[!-~]+$`)
	roomID    = regexp.MustCompile(`^![^\s/]+$`)
	chatID    = regexp.MustCompile(`^(-?\d+|@\w+)$`)
)

func checkTopic(value string) error {
	if err := checkAddress(value); err != nil {
		return err
	}
	if !topicName.MatchString(path.Base(parsed(value).Path)) {
		return blueprint.Say("The address must end with the topic, which is made of letters, digits, - and _.").Err()
	}
	return nil
}

func checkToken(value string) error {
	if !tokenForm.MatchString(value) {
		return blueprint.Say("A token has no spaces or accents. Copy it again.").Err()
	}
	return nil
}

func checkRoom(value string) error {
	if !roomID.MatchString(value) {
		return blueprint.Say("A room's ID begins with !. You find it in the room's advanced settings.").Err()
	}
	return nil
}

func checkChat(value string) error {
	if !chatID.MatchString(value) {
		return blueprint.Say("Give the chat's number, or a public channel's @name.").Err()
	}
	return nil
}

func checkMailServer(value string) error {
	_, err := parseMailServer(value)
	return err
}

func checkSender(value string) error {
	if _, err := mail.ParseAddress(value); err != nil {
		return blueprint.Say("Give one e-mail address.").Err()
	}
	return nil
}

func checkRecipients(value string) error {
	if all, err := mail.ParseAddressList(value); err != nil || len(all) == 0 {
		return blueprint.Say("Give e-mail addresses, with commas between them.").Err()
	}
	return nil
}

// parsed is for an address that has passed checkAddress.
func parsed(address string) *url.URL {
	result, _ := url.Parse(address)
	return result
}
