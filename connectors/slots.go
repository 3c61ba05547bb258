package connectors

import (
	"regexp"
	"strings"
)

// Slots describes an app's own pages: who is logged in, which record is shown and where features go.
// It is data, so that neither the renderer nor the proxy names an app.
type Slots struct {
	Session Session `json:"session"`
	// User finds the id of whoever is logged in. It must match only markup that no user's text can produce.
	User Lookup `json:"user"`
	// Page finds the id of the record that a page shows, by page key.
	Page   map[string]Lookup `json:"page"`
	Places []Slot            `json:"places"`
	Board  *Board            `json:"board,omitempty"`
	// Theme gives a CSS value for each of the renderer's variables that the app has its own of.
	Theme map[string]string `json:"theme"`
	// Chrome selects what is left out when a feature is printed.
	Chrome string `json:"chrome"`
	// Dialog selects what the page holds while one of the app's own dialogs is open, and Graft's shortcut is off.
	Dialog string `json:"dialog,omitempty"`
	// Flyout selects what the page holds while a menu lies over it. A feature that is chosen there loads the page anew, as the app's own links do.
	Flyout string `json:"flyout,omitempty"`
	// Unrelated selects what is hidden while a feature is open, beyond what the feature covers.
	Unrelated string `json:"unrelated,omitempty"`
	// Style is CSS that fits Graft into the app's layout. It may select graft-slot, which has
	// data-place and, while it covers the page, data-open; and [data-graft-entry], an item in a menu,
	// which holds a link or a button, is [data-graft-grouped] under a heading, and in which [data-graft-count] counts what is new.
	Style string `json:"style"`
}

// Session is how the app keeps a browser logged in. Addresses are relative to the app's own.
type Session struct {
	// Cookie names the session. The app changes it at every login and logout.
	Cookie string `json:"-"`
	// CookiePattern replaces Cookie where installations differ in its name. It matches the cookie as name=value.
	CookiePattern *regexp.Regexp `json:"-"`
	// Logins is set for an app that changes the cookie with each page. It has the addresses to which a login or a logout is posted.
	Logins []string `json:"-"`
	// Remember names the cookie with which the app starts a new session without a login, if it has one.
	Remember string `json:"-"`
	// Login selects what only the pages of those who are not logged in hold. No user's text must be able to produce it.
	Login string `json:"login"`
	// Header is the element by whose end a page has shown its user: its tag name, or # and its id.
	Header string `json:"-"`
	// Status answers 200 and StatusText, given StatusHeaders, only to a finished login. It changes nothing, and may be Page.
	Status        string            `json:"status"`
	StatusText    string            `json:"-"`
	StatusHeaders map[string]string `json:"status_headers"`
	// Page is a small page about the visitor, with the header. It is fetched to renew a page's credential.
	Page string `json:"page"`
	// UserName selects the element of Page whose text is the name that the visitor logs in with.
	UserName string `json:"-"`
}

// IsCookie says whether a cookie, as name=value, holds the session.
func (s Session) IsCookie(pair string) bool {
	if s.CookiePattern != nil {
		return s.CookiePattern.MatchString(pair)
	}
	return strings.HasPrefix(pair, s.Cookie+"=")
}

// Lookup reads an id from a page.
type Lookup struct {
	Selector  string `json:"selector"`
	Attribute string `json:"attribute"`
	// Pattern holds the id in its first group. Both Go and JavaScript read it.
	Pattern string `json:"pattern"`
	// IsHandle says that the page has no id, and that the group holds the record's Handle, such as a project's identifier.
	IsHandle bool `json:"is_handle,omitempty"`
}

// Position is where something goes relative to its anchor, as insertAdjacentElement takes it.
type Position string

// The positions.
const (
	Before Position = "beforebegin"
	First  Position = "afterbegin"
	After  Position = "afterend"
)

// Slot is where the features of one place go. A page has the place if it has the anchor.
type Slot struct {
	Place string `json:"place"`
	// Keys are the page keys that a feature sees here.
	Keys     []string `json:"keys,omitempty"`
	Anchor   string   `json:"anchor"`
	Position Position `json:"position"`
	// Address is that of a page with this place, relative to the app's own, with {KEY} for the id of a page key.
	Address string `json:"address,omitempty"`
	// Menu, when set, lists the features. The chosen one then covers all that follows the slot.
	Menu *Menu `json:"menu,omitempty"`
}

// Menu is one of the app's lists of links.
type Menu struct {
	List string `json:"list"`
	// Active is the class of the current item, or with MarksLink of its link.
	Active    string `json:"active"`
	MarksLink bool   `json:"marks_link,omitempty"`
	// Everywhere says that pages without the slot's anchor have the menu too. Its entries there lead to the slot's Address.
	Everywhere bool `json:"everywhere,omitempty"`
	// Most, if set, is how many features there is room for. A link to the switcher stands for the rest.
	Most int `json:"most,omitempty"`
	// Icon is the class of the icon that leads an item, if the app's items have one.
	Icon string `json:"icon,omitempty"`
	// Grouped says that the list runs down the page, and so has room for headings and for the switcher's button.
	Grouped bool `json:"grouped,omitempty"`
}

// Board describes the app's own board, or the list whose rows stand for its cards. Its slot's parent must outlive the board's redraws.
// The fields from Badges on are optional.
type Board struct {
	Place string `json:"place"`
	// Key is the page key of a card's record.
	Key string `json:"key"`
	// Card selects a card, and reads its record's id.
	Card Lookup `json:"card"`
	// Badges selects, within a card, what holds the widgets' parts. Without it, the card itself does.
	Badges string `json:"badges,omitempty"`
	// Compact selects what a card holds when it is shrunk to one line.
	Compact string `json:"compact,omitempty"`
	// Header selects a column's heading, and HeaderID is its attribute that holds the column's id.
	Header   string `json:"header,omitempty"`
	HeaderID string `json:"header_id"`
	// Figures selects, within a heading, what a column's figures follow.
	Figures string `json:"figures"`
	// Lane reads the id of a heading's lane from the nearest element around it that matches.
	Lane Lookup `json:"lane"`
	// Dragged selects a card in the hand, and Placeholder the gap where it would land.
	Dragged     string `json:"dragged,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
}
