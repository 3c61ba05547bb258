package reviewsearch

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/engine/locale"
	"graft/renderer"
	"graft/review"
)

// stateLabels and the sentences in this file are the panes' own. A test holds them equal.
var stateLabels = map[review.State]string{
	review.Pending: "Awaiting review", review.Queued: "Confirmed", review.Applying: "Applying", review.Applied: "Applied",
	review.Partial: "Mixed outcome", review.Rejected: "Rejected", review.Expired: "Expired", review.Stale: "Changed meanwhile",
	review.Failed: "Failed", review.NeedsCheck: "Outcome unknown", review.Dismissed: "Dismissed",
	review.Renewed: "Proposed again", review.Undone: "Undone", review.PartlyUndone: "Partly undone",
}

var proposerLabels = map[review.ProposerKind]string{
	review.Agent: "Proposed by the agent", review.Owner: "Proposed again by you", review.Page: "Proposed from the feature “{title}”",
	review.Rule: "Proposed by the rule “{title}”",
}

const (
	undoLabel  = "An undo that you asked for"
	countLabel = "{n} changes"
	noneLabel  = "None"
)

// screen writes out the text that one reader sees of a review, beside the names that the command line and the tools print.
type screen struct {
	locale   *locale.Locale
	messages map[string]any
	zones    map[string]*time.Location
}

func newScreen(language string) screen {
	return screen{locale: locale.For(language), messages: renderer.Messages(language), zones: map[string]*time.Location{}}
}

func (s screen) heading(r review.Summary) string {
	by, label := r.Proposer, proposerLabels[r.Proposer.Kind]
	if r.Undoes != "" {
		label = undoLabel
	}
	words := []string{r.ID, r.Reason, r.Note, s.state(r.State), s.date(r.Created, r.Zone), string(by.Kind), by.Feature, s.translate(label, "{title}", by.Title)}
	if r.Total > 1 {
		words = append(words, s.translate(countLabel, "{n}", fmt.Sprint(r.Total)))
	}
	for _, o := range r.Omitted {
		words = append(words, o.Record.Label(), o.Title, s.sentence(&o.Reason))
	}
	return strings.Join(words, " ")
}

func (s screen) item(item review.Item, zone string) string {
	words := []string{item.Action, s.translate(item.Label), subject(item.Subject), s.state(item.State), s.sentence(item.Outcome), s.sentence(item.UndoNote)}
	if item.Made != nil {
		words = append(words, subject(*item.Made))
	}
	for _, effect := range item.Effects {
		words = append(words, s.sentence(&effect))
	}
	for _, edit := range slices.Concat(item.Edits, item.Others, item.Changed) {
		words = append(words, s.translate(edit.Label), edit.Key, s.value(edit.Before, zone), s.value(edit.After, zone))
	}
	return strings.Join(words, " ")
}

func subject(s review.Subject) string { return s.ID.Label() + " " + s.Title + " " + s.Within }

func (s screen) state(state review.State) string {
	return string(state) + " " + s.translate(stateLabels[state])
}

func (s screen) value(v review.Value, zone string) string {
	switch v.Kind {
	case review.KindNone:
		return s.translate(noneLabel)
	case review.KindWord:
		return s.translate(v.Text)
	case review.KindNumber:
		n, _ := v.Raw.(float64)
		return s.locale.Number(n, "")
	case review.KindTime:
		t, _ := time.Parse(time.RFC3339, fmt.Sprint(v.Raw)) // review.Time wrote it
		return s.date(t, zone)
	case review.KindDate:
		day, _ := time.Parse(time.DateOnly, v.Text) // review.Date was given it so
		return v.Text + " " + s.day(day)
	default:
		return v.Text
	}
}

func (s screen) date(t time.Time, zone string) string {
	if s.zones[zone] == nil {
		location, err := time.LoadLocation(zone)
		if err != nil {
			location = time.UTC
		}
		s.zones[zone] = location
	}
	t = t.In(s.zones[zone])
	return t.Format("2006-01-02 15:04 MST") + " " + s.locale.Clock(t.Hour()*60+t.Minute()) + " " + s.day(t)
}

func (s screen) day(t time.Time) string {
	return strings.Join(append([]string{s.locale.Weekdays[t.Weekday()], s.locale.Date(t, "")}, s.locale.MonthNames[t.Month()-1]...), " ")
}

func (s screen) sentence(m *review.Message) string {
	if m == nil {
		return ""
	}
	var pairs []string
	for name, text := range m.Args {
		pairs = append(pairs, "{"+name+"}", text)
	}
	return s.translate(m.Template, pairs...)
}

// translate fills in a text's placeholders from pairs. Of a text that counts something it gives every form.
func (s screen) translate(english string, pairs ...string) string {
	text := english
	switch translated := s.messages[english].(type) {
	case string:
		text = translated
	case map[string]any:
		text = ""
		for _, form := range translated {
			text += fmt.Sprint(form, " ")
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
