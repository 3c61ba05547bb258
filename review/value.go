package review

import (
	"strconv"
	"time"

	"graft/blueprint"
)

// Edit is one field's value before and after.
type Edit struct {
	// Field is the catalog's name for the field, and Label its English heading.
	Field string `json:"field"`
	Label string `json:"label"`
	// Key picks one entry of the field, such as the name of a custom field.
	Key    string `json:"key,omitempty"`
	Before Value  `json:"before"`
	After  Value  `json:"after"`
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

// Ref is a reference to a record.
func Ref(id blueprint.ID, name string) Value {
	return Value{Kind: KindRef, Text: name, Raw: id.Value()}
}

// Message is a sentence that a pane can translate.
type Message = blueprint.Message

// Say fills a template from pairs of name and value.
func Say(template string, pairs ...string) Message { return blueprint.Say(template, pairs...) }
