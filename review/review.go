// Package review is the ledger of proposed changes. It turns an untrusted proposal into a review
// built from the app's own data, and makes at most one write for each item that the owner confirms.
package review

import (
	"fmt"
	"strconv"
	"time"

	"graft/blueprint"
)

// Review is a proposal as the owner sees it, with what has become of each change.
type Review struct {
	Summary
	// Digest names exactly what is shown. Confirming takes it, so give it only to the owner.
	Digest string `json:"digest"`
	Items  []Item `json:"items"`
	// Next lists what the owner can do with the review now.
	Next []Decision `json:"next"`
	// Awaits is the id of a renewal or an undo of this review that has no outcome yet.
	Awaits string `json:"awaits,omitempty"`
}

// Summary is a review without its items.
type Summary struct {
	Heading
	State  State         `json:"state"`
	Total  int           `json:"total"`
	Counts map[State]int `json:"counts"`
	// Dropped is how many of the rejected items the owner left out when confirming the others.
	Dropped int `json:"dropped,omitempty"`
	// Unticked holds the indexes of the pending items that the owner has marked to be left out.
	Unticked []int `json:"unticked,omitempty"`
	// Note is what the owner wrote for the proposer on rejecting it.
	Note string `json:"note,omitempty"`
	// AlteredTo is the id of the review that took its place when the owner altered a value. Its items have the outcomes of that one's.
	AlteredTo string `json:"altered_to,omitempty"`
	// Confirmed is when the owner confirmed. Nothing is sent before Starts.
	Confirmed *time.Time `json:"confirmed,omitempty"`
	Starts    *time.Time `json:"starts,omitempty"`
}

// Made counts the changes that the app took, even if they were undone later.
func (s Summary) Made() int { return s.Counts[Applied] + s.Counts[Undone] }

// Unknown counts the changes that were sent, and may or may not have been made.
func (s Summary) Unknown() int {
	return s.Counts[Applying] + s.Counts[NeedsCheck] + s.Counts[Dismissed]
}

// Tally says how many of the changes that the owner kept have reached the app.
func (s Summary) Tally() string {
	kept := s.Total - s.Dropped
	return fmt.Sprintf("Of %d confirmed: %d applied, %d sent with an unknown outcome, %d not made.", kept, s.Made(), s.Unknown(), kept-s.Made()-s.Unknown())
}

// Heading is the part of a review, apart from its items, that never changes.
type Heading struct {
	ID       string   `json:"id"`
	Account  string   `json:"account"`
	Proposer Proposer `json:"proposer"`
	// Reason is the proposer's own, untrusted text.
	Reason string `json:"reason,omitempty"`
	// Zone is the app user's time zone, in which times are to be shown.
	Zone    string    `json:"zone"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"`
	// Undoes and Renews hold the id of the review that this one came from. A renewed undo has both.
	Undoes string `json:"undoes,omitempty"`
	Renews string `json:"renews,omitempty"`
	// Alters holds the id of the review that this one replaces, with a value that the owner chose.
	Alters string `json:"alters,omitempty"`
	// Setting is where the proposer would have the owner see the changes' effect.
	Setting Setting `json:"setting,omitzero"`
	// Omitted names the proposed changes that are not among the items.
	Omitted []Omission `json:"omitted,omitempty"`
	// Caveats say why records that the proposer meant may be missing.
	Caveats []Message `json:"caveats,omitempty"`

	// These are set only while the review is being opened.
	selection *Selection
	opened    Opened
	projects  []int64
	uses      Uses
}

// Setting is a feature on one page, with some values of its controls.
type Setting struct {
	Feature  string           `json:"feature"`
	Page     map[string]int64 `json:"page,omitempty"`
	Controls map[string]any   `json:"controls,omitempty"`
}

// Proposer is who asked for a review.
type Proposer struct {
	Kind ProposerKind `json:"kind"`
	// Feature, Revision and Title are set for a page and for a rule, which also has Watch. The title is then the watch's.
	Feature  string `json:"feature,omitempty"`
	Watch    string `json:"watch,omitempty"`
	Revision int    `json:"revision,omitempty"`
	Title    string `json:"title,omitempty"`
	// OwnBoard says that the page was the owner's own board, and not one of an app.
	OwnBoard bool `json:"own_board,omitempty"`
}

// ProposerKind decides how long a review lasts and which limit it counts against.
type ProposerKind string

// The proposers.
const (
	Page  ProposerKind = "page"
	Agent ProposerKind = "agent"
	Owner ProposerKind = "owner"
	Rule  ProposerKind = "rule"
)

func (p Proposer) lifetime() time.Duration {
	switch p.Kind {
	case Page:
		return PageLifetime
	case Rule:
		return RuleLifetime
	default:
		return Lifetime
	}
}

// Omission is a proposed change that the app would not allow, or that would change nothing.
type Omission struct {
	// Index is the change's place in the proposal, and Path a JSON Pointer to the cause.
	Index  int          `json:"index"`
	Path   string       `json:"path"`
	Action string       `json:"action"`
	Record blueprint.ID `json:"record"`
	Title  string       `json:"title,omitempty"`
	Reason Message      `json:"reason"`
	// Unchanged says that the record is already as asked.
	Unchanged bool `json:"unchanged,omitempty"`
}

// Item is one change of a review.
type Item struct {
	// Index is the change's place in the proposal, from 0. Omitted changes leave gaps.
	Index int `json:"index"`
	blueprint.Change
	Description
	// Unsettled holds the ids of reviews with a write to the same field that may yet land. The owner must be told.
	Unsettled []string `json:"unsettled,omitempty"`
	// State, the description and the receipt are the latest, in whichever review the change was last proposed.
	State State `json:"state"`
	Receipt
	Sequel *Sequel `json:"sequel,omitempty"`
	// CanUndo and CanRenew say that an undo or a renewal of the review would take in this item now.
	CanUndo  bool `json:"can_undo,omitempty"`
	CanRenew bool `json:"can_renew,omitempty"`
	// CanAlter says that the owner may give the change other values.
	CanAlter bool `json:"can_alter,omitempty"`
}

// Sequel is the other review that last proposed an item's change, or its undo.
type Sequel struct {
	Review string `json:"review"`
	// State is that of the change there.
	State State `json:"state"`
	Undo  bool  `json:"undo,omitempty"`
}

// Description is what the app says a change would do.
type Description struct {
	// Label names the action, in English.
	Label   string  `json:"label"`
	Subject Subject `json:"subject"`
	Edits   []Edit  `json:"edits"`
	// Effects are the known side effects, and whatever else the owner should know first.
	Effects  []Message `json:"effects,omitempty"`
	Undoable bool      `json:"undoable"`
	// UndoNote says why the change cannot be undone, or what an undo would not restore.
	UndoNote *Message `json:"undo_note,omitempty"`
}

// Receipt is what became of an item.
type Receipt struct {
	// Outcome explains any state that does not explain itself.
	Outcome *Message   `json:"outcome,omitempty"`
	Settled *time.Time `json:"settled,omitempty"`
	// Others lists the fields that changed during the write without being asked to, as by an automatic action.
	Others []Edit `json:"others,omitempty"`
	// Made is the record that the change created.
	Made *Subject `json:"made,omitempty"`
	// Changed lists what had changed in the record of a stale item.
	Changed []Edit `json:"changed,omitempty"`
	// Dropped says that the owner left the item out when confirming.
	Dropped bool `json:"dropped,omitempty"`
	// Checked is the last check that did not settle the item.
	Checked *Finding `json:"checked,omitempty"`
}

// Finding is what a check saw in the app.
type Finding struct {
	At    time.Time `json:"at"`
	Found Message   `json:"found"`
}

// Subject is the record that a change is made to.
type Subject struct {
	ID    blueprint.ID `json:"id"`
	Title string       `json:"title"`
	// Within names what the record belongs to, such as its project.
	Within string `json:"within,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Edit is one field's value before and after.
type Edit struct {
	// Field is the catalog's name for the field, and Label its English heading.
	Field string `json:"field"`
	Label string `json:"label"`
	// Key picks one entry of the field, such as the name of a custom field.
	Key    string `json:"key,omitempty"`
	Before Value  `json:"before"`
	After  Value  `json:"after"`
	// Diff is set for a long text, and is shown in place of the two values.
	Diff []DiffLine `json:"diff,omitempty"`
}

// ValueKind says how a value may be formatted.
type ValueKind string

// The kinds of value.
const (
	KindNone   ValueKind = "none"
	KindText   ValueKind = "text"   // the app's or the proposer's text, shown as it is
	KindWord   ValueKind = "word"   // an English word of the connector's, which may be translated
	KindNumber ValueKind = "number" // Raw is the number
	KindTime   ValueKind = "time"   // Raw is RFC 3339, in the review's zone
	KindDate   ValueKind = "date"   // Raw is YYYY-MM-DD
	KindRef    ValueKind = "ref"    // Raw is the id; Text tells records of one name apart
)

// Value is typed for a pane to format. Text is always its plain form.
type Value struct {
	Kind ValueKind `json:"kind"`
	Text string    `json:"text"`
	Raw  any       `json:"raw,omitempty"`
}

// None is the value of an empty field.
func None() Value { return Value{Kind: KindNone, Text: "none"} }

// Text is a value shown as it is.
func Text(text string) Value { return Value{Kind: KindText, Text: text} }

// Word is a value that may be translated.
func Word(english string) Value { return Value{Kind: KindWord, Text: english} }

// Number is a numeric value.
func Number(n float64) Value {
	return Value{Kind: KindNumber, Text: strconv.FormatFloat(n, 'f', -1, 64), Raw: n}
}

// Time is an instant, written in t's zone.
func Time(t time.Time) Value {
	return Value{Kind: KindTime, Text: t.Format("Mon 2006-01-02 15:04 MST"), Raw: t.Format(time.RFC3339)}
}

// Date is a day, written YYYY-MM-DD, which has no time and no zone.
func Date(day string) Value { return Value{Kind: KindDate, Text: day, Raw: day} }

// Ref is a reference to a record.
func Ref(id blueprint.ID, name string) Value {
	return Value{Kind: KindRef, Text: name, Raw: id.Value()}
}

// Message is a sentence that a pane can translate.
type Message = blueprint.Message

// Say fills a template from pairs of name and value.
func Say(template string, pairs ...string) Message { return blueprint.Say(template, pairs...) }
