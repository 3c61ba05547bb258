package export

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/engine/view"
)

// oldAfter is the age from which a view leads with it. A refresh accepts data of up to a minute, and takes time itself.
const oldAfter = 90 * time.Second

// Caveats says what keeps a view from being current and whole, a sentence each.
func Caveats(v view.View) []string {
	var caveats []string
	if v.AsOf != nil && (v.Stale || time.Since(*v.AsOf) > oldAfter) {
		caveats = append(caveats, fmt.Sprintf("Old data: last read %s ago, at %s.", Age(time.Since(*v.AsOf)), v.AsOf.Format(minuteLayout)))
	}
	if v.Trouble != "" {
		caveats = append(caveats, "Could not refresh: "+v.Trouble)
	}
	if v.Progress != nil {
		caveats = append(caveats, Progress(*v.Progress))
	}
	for _, gap := range v.Gaps {
		caveats = append(caveats, fmt.Sprintf("Left out: %s (%s)", gap.Name, gap.Reason))
	}
	return append(caveats, v.Warnings...)
}

// caveats is Caveats in the reader's language, and in the words of the page.
func (w Wording) caveats(v view.View) []string {
	if w.formats == nil {
		return Caveats(v)
	}
	var caveats []string
	add := func(sentences ...string) { caveats = append(caveats, strings.TrimSpace(strings.Join(sentences, " "))) }
	switch {
	case v.AsOf != nil && (v.Stale || v.Trouble != ""):
		add(w.Say("Could not refresh. This is the data from {time}.", "time", w.time(*v.AsOf)), v.Trouble)
	case v.Trouble != "":
		add(w.Say("Could not read the data."), v.Trouble)
	}
	if v.Progress != nil {
		add(w.Say("Some of the data had not been read yet."))
	}
	if n := len(v.Gaps); n > 0 {
		var reasons []string
		for _, gap := range v.Gaps {
			reasons = append(reasons, gap.Name+": "+gap.Reason)
		}
		add(w.Plural(n, "{n} part could not be read, and the figures leave it out.", "{n} parts could not be read, and the figures leave them out."),
			strings.Join(reasons, "; "))
	}
	for _, values := range v.Unreadable {
		add(w.unreadable(values))
	}
	if v.LittleHistory != nil {
		add(w.Sentence(*v.LittleHistory))
	}
	if n := v.Dropped.Backwards; n > 0 {
		add(w.Plural(n, "{n} row ends before it starts, and the figures leave it out.", "{n} rows end before they start, and the figures leave them out."))
	}
	if n := v.Dropped.Undated; n > 0 {
		add(w.Plural(n, "{n} row has no start or no end, and the figures leave it out.", "{n} rows have no start or no end, and the figures leave them out."))
	}
	return caveats
}

func (w Wording) unreadable(values view.Unreadable) string {
	if values.Kind == "date" {
		return w.Plural(values.Count, "{n} value of {field} could not be read as a date and counts as empty.",
			"{n} values of {field} could not be read as dates and count as empty.", "field", values.Field)
	}
	return w.Plural(values.Count, "{n} value of {field} could not be read as a number and counts as empty.",
		"{n} values of {field} could not be read as numbers and count as empty.", "field", values.Field)
}

// Progress says how far a reading has come.
func Progress(p view.Progress) string {
	return fmt.Sprintf("Still reading: %d of %d calls made, about %s left.", p.Done, p.Total, Age(time.Duration(p.SecondsLeft)*time.Second))
}

// Age writes a duration in its largest unit that needs no fraction.
func Age(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", max(d.Seconds(), 1))
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}

// DateLine says when the oldest part of a view was read. It is empty for a view that reads no app.
func DateLine(v view.View) string { return Wording{}.dateLine(v) }

func (w Wording) dateLine(v view.View) string {
	if v.AsOf == nil {
		return ""
	}
	return w.Say("Data as of {time}", "time", w.time(*v.AsOf)) + " (" + v.Zone + ")"
}

// FileName adds to a name what should be known of a view wherever its file goes: when its data was read,
// and whether that was too long ago or left something out.
func FileName(name string, v view.View) string {
	parts := []string{name, v.Today}
	if v.AsOf != nil {
		parts[1] = v.AsOf.Format("2006-01-02-1504")
	}
	if v.Stale || v.Trouble != "" {
		parts = append(parts, "outdated")
	}
	if len(v.Gaps) > 0 || len(v.Unreadable) > 0 || v.Dropped != (view.Dropped{}) || len(Unknown(v.Widgets...)) > 0 {
		parts = append(parts, "incomplete")
	}
	return strings.Join(parts, "-")
}

// Unknown says what history does not know of some widgets, a sentence each, for a reader who gets only their rows.
func Unknown(widgets ...view.Widget) (sentences []string) {
	for _, w := range widgets {
		for _, sentence := range w.Unknown {
			if !slices.Contains(sentences, sentence.Text) {
				sentences = append(sentences, sentence.Text)
			}
		}
	}
	return sentences
}
