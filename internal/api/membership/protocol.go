// Package membership is what a browser asks of a team's pane about its own person: signing in and out, agent keys and leaving.
package membership

import (
	"graft/blueprint"
	"graft/internal/store"
)

// MaxRequestBytes is far more than a user name and a token take.
const MaxRequestBytes = 8 << 10

// Op names what a request asks for.
type Op string

// The operations that need no session.
const (
	OpWelcome Op = "welcome"  // Language: answers with Welcome, and with Member if the browser is signed in
	OpSignIn  Op = "sign_in"  // App, Login, Token, Zone, Language: answers with Member. The first sign-in joins the team.
	OpSignOut Op = "sign_out" // ends this browser's session
)

// The operations of a member.
const (
	OpSignOutEverywhere Op = "sign_out_everywhere"
	OpKeys              Op = "keys"           // answers with Keys
	OpAddKey            Op = "add_key"        // Name: answers with Keys and NewKey
	OpRevokeKey         Op = "revoke_key"     // ID: answers with Keys
	OpAddAccount        Op = "add_account"    // as OpSignIn, for another app or with a new token: answers with Member
	OpRemoveAccount     Op = "remove_account" // App
	OpLeave             Op = "leave"          // erases all that is the member's
)

// Request is one operation with the arguments that it takes.
type Request struct {
	Op       Op     `json:"op"`
	Language string `json:"language,omitempty"`
	// App is empty for the team's main one. Zone is the browser's.
	App   string `json:"app,omitempty"`
	Zone  string `json:"zone,omitempty"`
	Login string `json:"login,omitempty"`
	Token string `json:"token,omitempty"`
	Name  string `json:"name,omitempty"`
	ID    string `json:"id,omitempty"`
}

// Reply holds what the operation answers with, or Error.
type Reply struct {
	Error *blueprint.Message `json:"error,omitempty"`

	Welcome *Welcome         `json:"welcome,omitempty"`
	Member  *store.Member    `json:"member,omitempty"`
	Keys    []store.AgentKey `json:"keys,omitempty"`
	// NewKey is given only once.
	NewKey string `json:"new_key,omitempty"`

	// Session is the one that the browser is to keep from now on, and SignedOut says that it is to keep none.
	Session   string `json:"-"`
	SignedOut bool   `json:"-"`
}

// Welcome is what anyone may know of the team.
type Welcome struct {
	// Apps are the team's, the main one first.
	Apps []App `json:"apps"`
	// Suspended says that the browser was signed in, until the app refused the token that it had given.
	Suspended bool `json:"suspended,omitempty"`
	// Messages are the translations for the language that was asked for.
	Messages map[string]any `json:"messages,omitempty"`
}

// App is one with whose token a person can sign in.
type App struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// TokenPage is where a person finds their token in it. TakesLogin says that they also give their user name.
	TokenPage  string `json:"token_page"`
	TakesLogin bool   `json:"takes_login,omitempty"`
}
