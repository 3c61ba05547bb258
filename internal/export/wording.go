package export

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/locale"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
	"graft/renderer"
)

// Wording writes sentences and values for one reader. The zero Wording is the terminal's: English, with ISO dates.
type Wording struct {
	messages map[string]any
	formats  *locale.Writer
}

// WordingOf gives the language and the formats of a tag such as pt-BR.
func WordingOf(tag string) Wording { return Wording{renderer.Messages(tag), locale.Display(tag)} }

// Say translates a sentence, and fills it from pairs of name and value.
func (w Wording) Say(english string, pairs ...string) string {
	translated, _ := w.messages[english].(string)
	return blueprint.Say(cmp.Or(translated, english), pairs...).Text
}

// Plural is Say for a sentence that counts something, written {n}.
func (w Wording) Plural(n int, one, other string, pairs ...string) string {
	template := other
	if n == 1 {
		template = one
	}
	switch translated := w.messages[other].(type) {
	case string:
		template = translated
	case map[string]any:
		template, _ = cmp.Or(translated[w.formats.Category(strconv.Itoa(n))], translated["other"]).(string)
	}
	return blueprint.Say(template, append(pairs, "n", w.count(n))...).Text
}

// Sentence translates a sentence that was made elsewhere.
func (w Wording) Sentence(message blueprint.Message) string {
	var pairs []string
	for name, text := range message.Args {
		pairs = append(pairs, name, text)
	}
	return w.Say(message.Template, pairs...)
}

// Value writes a value in its field's format. A relative date is written in full, since a report is read later.
func (w Wording) Value(v any, field view.Field) string {
	if w.formats == nil {
		return readable(v, field)
	}
	switch v := v.(type) {
	case nil:
		return emptyCell
	case bool:
		return map[bool]string{true: w.Say("Yes"), false: w.Say("No")}[v]
	case float64:
		return w.formats.Number(v, field.Format)
	case []any:
		return strings.Join(xslices.Map(v, func(item any) string { return w.Value(item, view.Field{Format: field.Format}) }), ", ")
	case string:
		if at, isMoment := parseMoment(v); isMoment && (field.Kind == "time" || field.Kind == "date") {
			return w.moment(at, field)
		}
	}
	return value.Text(v)
}

// parseMoment reads a row's date or time, and keeps the clock of the view's zone.
func parseMoment(v any) (time.Time, bool) {
	text, _ := v.(string)
	layout := time.RFC3339
	if len(text) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	at, err := time.Parse(layout, text)
	return at, err == nil
}

func (w Wording) moment(at time.Time, field view.Field) string {
	switch {
	case field.Format == "time":
		return w.formats.Time(at)
	case field.Format == "date", at.Hour() == 0 && at.Minute() == 0:
		return w.formats.Date(at, blueprint.Unit(field.Unit))
	default:
		return w.formats.DateTime(at)
	}
}

func (w Wording) count(n int) string { return w.Value(float64(n), view.Field{Format: "integer"}) }

func (w Wording) date(day string) string { return w.Value(day, view.Field{Kind: "date"}) }

func (w Wording) time(at time.Time) string {
	if w.formats == nil {
		return at.Format(minuteLayout)
	}
	return w.formats.DateTime(at)
}

// label translates a heading from the app's catalog. One that a blueprint wrote is its author's.
func (w Wording) label(field view.Field) string {
	if field.Verbatim {
		return field.Label
	}
	return w.Say(field.Label)
}

// name is what a group, a lane, a point or a series is called. "Yes" alone would not say what is so.
func (w Wording) name(v any, label string, field view.Field) string {
	switch {
	case label != "":
		return label
	case v == nil || v == "":
		return w.Say(field.Missing())
	case field.Kind == "bool":
		return w.label(field) + ": " + w.Value(v, field)
	}
	return w.Value(v, field)
}

// aggregate names a total's op. The terminal keeps the blueprint's own word.
func (w Wording) aggregate(op string) string {
	if w.formats == nil {
		return op
	}
	return w.Say(cmp.Or(map[string]string{"avg": "average", "min": "least", "max": "most"}[op], op))
}

// filters names each control with its value.
func (w Wording) filters(controls []view.Control) string {
	return strings.Join(xslices.Map(controls, func(c view.Control) string { return c.Label + ": " + w.chosen(c, c.Value) }), "; ")
}

func (w Wording) chosen(control view.Control, v any) string {
	if list, isList := v.([]any); isList && len(list) > 0 {
		items := xslices.Map(list, func(item any) string { return w.chosen(control, item) })
		if control.Type == "date_range" && len(items) == 2 {
			return w.Say("{from} to {to}", "from", items[0], "to", items[1])
		}
		return strings.Join(items, ", ")
	} else if isList || v == nil || v == "" {
		return w.Say("any")
	}
	field := view.Field{Kind: control.Kind, Unit: control.Unit}
	if strings.HasPrefix(control.Type, "date") {
		field.Kind = "date"
	}
	i := slices.IndexFunc(control.Options, func(option view.Option) bool { return option.Value == v })
	if i >= 0 && (w.formats == nil || field.Kind != "date") {
		return control.Options[i].Label
	}
	return w.Value(v, field)
}
