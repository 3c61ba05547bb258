package view

import (
	"time"

	"graft/blueprint"
)

// Card is the part of a view by which it is answered. Only a feature with a submit widget has one.
type Card struct {
	// Widget is the id of the submit widget.
	Widget string `json:"widget"`
	// Buttons is empty while that widget's condition does not hold.
	Buttons []string `json:"buttons"`
	// Proposes says that an answer opens a review.
	Proposes bool `json:"proposes,omitempty"`
	// Outdated says that the feature has been revised or archived since this card was shown.
	Outdated bool `json:"outdated,omitempty"`

	// Entries is what the inputs were filled from, and Fingerprint digests their rows, options and values.
	// An answer carries both, so that it is exactly what its sender saw, whatever another window has entered.
	Entries     Entries `json:"entries"`
	Fingerprint string  `json:"fingerprint"`

	// Receipt is set once the card is answered, which locks it.
	Receipt *Receipt `json:"receipt,omitempty"`
	// Changed says that the inputs are left out, because their rows or options are no longer those that were answered.
	Changed bool `json:"changed,omitempty"`
}

// InputProblem is why an input keeps a card from being sent.
type InputProblem struct {
	// Entry is the key of the input's entry. It is empty for a widget that is one input.
	Entry    string            `json:"entry,omitempty"`
	Label    string            `json:"label"`
	Sentence blueprint.Message `json:"sentence"`
	// Missing says that nothing is wrong but that it is not answered yet.
	Missing bool `json:"missing,omitempty"`
}

// Delivery says how far an answer's message to the chat has come.
type Delivery string

// The states of a message. One that stays Sending may or may not have arrived.
const (
	Unsent  Delivery = "unsent"
	Sending Delivery = "sending"
	Sent    Delivery = "sent"
)

// Receipt is an answer as a person reads it.
type Receipt struct {
	// ID tells this answer from one that was cancelled.
	ID    string        `json:"id"`
	At    time.Time     `json:"at"`
	Lines []ReceiptLine `json:"lines"`
	// SecondsLeft is above zero while the answer can be cancelled.
	SecondsLeft int      `json:"seconds_left,omitempty"`
	Delivery    Delivery `json:"delivery"`
	// Outdated says that a newer revision existed when it was given.
	Outdated bool `json:"outdated,omitempty"`
	// Review is the id of the review that it opened. Until then Proposing is set, and Trouble says why an attempt failed.
	Review    string             `json:"review,omitempty"`
	Proposing bool               `json:"proposing,omitempty"`
	Trouble   *blueprint.Message `json:"trouble,omitempty"`
}

// ReceiptLine is one question with its answer.
type ReceiptLine struct {
	Label string `json:"label,omitempty"`
	Text  string `json:"text"`
}

// Answer is what a card was answered with, as a model reads it.
type Answer struct {
	Feature  string    `json:"feature_id"`
	Revision int       `json:"revision"`
	At       time.Time `json:"answered_at"`
	// Outdated says that a newer revision existed when it was given.
	Outdated bool `json:"outdated,omitempty"`
	// Values holds each input's answer by its id. A form with rows gives a list of them under its own id.
	Values   map[string]any `json:"answers"`
	Controls map[string]any `json:"controls,omitempty"`
	// Results has the submit widget's columns.
	Results []Row `json:"results,omitempty"`
	// Review is the id of the review that the answer opened, which only the owner confirms. NoReview says why there is none.
	Review   string `json:"review_id,omitempty"`
	NoReview string `json:"no_review,omitempty"`
	// Untrusted warns of other people's words, in a message that arrives as the person's own.
	Untrusted string `json:"untrusted,omitempty"`
}
