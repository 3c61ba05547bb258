// Package bridge answers the Hermes plugin: one JSON request on standard input, one reply on standard output.
// A request carries its own profile and credentials. Neither the environment nor saved credentials are read.
package bridge

import (
	"encoding/json"
	"maps"

	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/setup"
)

// Version is that of the protocol. A request of any other is refused.
const Version = 1

// Request asks for any number of parts, since each request costs a process.
type Request struct {
	Version int `json:"version"`
	// Profile is the Hermes profile's folder. Graft keeps its own files in plugin-data/graft there.
	Profile string `json:"profile"`
	// Settings are those of plugin.yaml, each as text.
	Settings map[string]string `json:"settings,omitempty"`
	// Token and ReaderToken are those of the first app. Tokens has the other apps', by the name of each one's variable.
	Token       string            `json:"token,omitempty"`
	ReaderToken string            `json:"reader_token,omitempty"`
	Tokens      map[string]string `json:"tokens,omitempty"`
	// User is whom Hermes' sign-in has verified, as PROVIDER:ID. It is empty where Hermes has no sign-in, and for the agent.
	User string `json:"user,omitempty"`

	Tool *ToolCall `json:"tool,omitempty"`
	// App names the app that Page and Renderer are for. Default: the main one.
	App string `json:"app,omitempty"`
	// Page is a request from an app's page, which may see that app's features only.
	Page  json.RawMessage `json:"page,omitempty"`
	Owner *owner.Request  `json:"owner,omitempty"`
	// Chat is a request of the page protocol from what is drawn in a chat.
	Chat json.RawMessage `json:"chat,omitempty"`
	// Check tries the credentials once, even if the app has refused them. Only the owner's click asks for it.
	Check bool `json:"check,omitempty"`
	// Tick runs the watches once.
	Tick bool `json:"tick,omitempty"`
	// Tab asks for what draws the tab of Hermes' web dashboard.
	Tab bool `json:"tab,omitempty"`
	// Renderer and Board ask for what draws features in the app's page and on Graft's own board.
	Renderer bool `json:"renderer,omitempty"`
	Board    bool `json:"board,omitempty"`
	// ChatDocument asks for what draws in a chat. From then on, graft_show's results tell the agent how to have them drawn.
	ChatDocument bool `json:"chat_document,omitempty"`
}

func (r Request) tokens() map[string]string {
	first := setup.Apps()[0]
	tokens := map[string]string{first.Variable("token"): r.Token, first.Variable("reader_token"): r.ReaderToken}
	maps.Copy(tokens, r.Tokens)
	return tokens
}

// ToolCall is one call of an agent's tool.
type ToolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Reply holds an answer for each part, or only Error.
type Reply struct {
	Version int    `json:"version"`
	Error   string `json:"error,omitempty"`
	// Scope differs between profiles and between accounts, so that a pane can tell whose reply this is. It is no secret.
	Scope string `json:"scope,omitempty"`

	Result   json.RawMessage `json:"result,omitempty"`
	Page     *page.Reply     `json:"page,omitempty"`
	Owner    *owner.Reply    `json:"owner,omitempty"`
	Renderer *Renderer       `json:"renderer,omitempty"`
	Chat     *page.Reply     `json:"chat,omitempty"`
	// Tab is a script.
	Tab string `json:"tab,omitempty"`
	// Board and ChatDocument are whole HTML documents, for sandboxed frames.
	Board        string `json:"board,omitempty"`
	ChatDocument string `json:"chat_document,omitempty"`
}

// Renderer is a script to run in the pages of one origin.
type Renderer struct {
	Origin string `json:"origin"`
	Script string `json:"script"`
}
