package page

import (
	"graft/blueprint"
	"graft/renderer"
)

// Welcome tells a page at a team's address what to show its visitor. It holds Boot and Script, or Invitation.
type Welcome struct {
	Boot *Boot `json:"boot,omitempty"`
	// Script is the address of the renderer.
	Script     string      `json:"script,omitempty"`
	Invitation *Invitation `json:"invitation,omitempty"`
}

// Invitation asks someone who has not joined to do so. Its texts are in their language.
type Invitation struct {
	// User is their id in the app, under which the browser remembers that they dismissed it.
	User int64  `json:"user"`
	Pane string `json:"pane"`
	// Text is shown on any page, and LinkText where the page's address names a feature.
	Text     string `json:"text"`
	LinkText string `json:"link_text"`
	Join     string `json:"join"`
	Dismiss  string `json:"dismiss"`
}

// Invite words the invitation for a language tag, such as pt-BR.
func Invite(user int64, pane, language string) *Invitation {
	translate := renderer.Translator(language)
	word := func(message blueprint.Message) string { return translate(message.Template) }
	return &Invitation{
		User: user, Pane: pane,
		Text:     word(blueprint.Say("Your team adds views and reports to these pages with Graft.")),
		LinkText: word(blueprint.Say("This link opens a view that was made with Graft. Join to see it.")),
		Join:     word(blueprint.Say("Join")),
		Dismiss:  word(blueprint.Say("No, thanks")),
	}
}

// TeamBundle runs in each page at a team's address. It asks for the Welcome, and then starts the renderer or invites.
func TeamBundle() []byte { return bundle("team") }
