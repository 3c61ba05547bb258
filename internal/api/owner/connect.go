package owner

import "graft/blueprint"

// ConnectRequest is from the pane's page that connects an app. Only a one-person server answers it.
type ConnectRequest struct {
	// Language asks for the page's translations.
	Language string `json:"language,omitempty"`
	// App and Values are what has been chosen and typed so far. Values are by the name of a field, and may also give the zone.
	App    string            `json:"app,omitempty"`
	Values map[string]string `json:"values,omitempty"`
	// Try has the account tried once, and saved if it works. Without it, no app is called.
	Try bool `json:"try,omitempty"`
}

// ConnectReply says which apps are served and which can be connected, and what came of a try.
type ConnectReply struct {
	// Apps can be connected. Empty says that Graft has nothing else to show, so that this page comes first.
	Apps  []ConnectableApp `json:"apps,omitempty"`
	Empty bool             `json:"empty,omitempty"`
	// TokenPage is where the user finds their token, once the address that they typed can be read.
	TokenPage string `json:"token_page,omitempty"`
	// Served are the apps whose accounts are connected.
	Served []ServedApp `json:"served,omitempty"`

	// Saved says that the account works, and Warnings what will keep features from being useful.
	Saved    bool     `json:"saved,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Error is why it does not work, and Advice is what `graft doctor` would add.
	Error  string `json:"error,omitempty"`
	Advice string `json:"advice,omitempty"`

	Messages map[string]any `json:"messages,omitempty"`
}

// ConnectableApp is an app with what a person must give to connect it.
type ConnectableApp struct {
	Name   string         `json:"name"`
	Title  string         `json:"title"`
	Fields []ConnectField `json:"fields"`
}

// ConnectField is one input of the page. Value is what the settings already give, and is never a secret.
type ConnectField struct {
	Name   string            `json:"name"`
	Label  blueprint.Message `json:"label"`
	Secret bool              `json:"secret,omitempty"`
	Value  string            `json:"value,omitempty"`
}

// ServedApp is where an app's pages are, with the features inside.
type ServedApp struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Address string `json:"address"`
}
