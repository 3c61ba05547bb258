package export

import (
	"fmt"
	"strings"
	"time"

	"graft/internal/xslices"
	"graft/review"
)

// Review writes all that the owner must see before confirming, and what has become of each change. Nothing is cut.
func Review(r *review.Review) string {
	var out terminal
	out.heading(1, fmt.Sprintf("Review %s: %s", r.ID, r.State))
	about := []string{"Account: " + r.Account, fmt.Sprintf("Proposed by %s at %s", proposer(r.Proposer), inZone(r.Created, r.Zone))}
	if r.Reason != "" {
		about = append(about, "In the proposer's own words: "+quote(r.Reason))
	}
	if r.Undoes != "" {
		about = append(about, "Undoes review "+r.Undoes)
	}
	if r.Renews != "" {
		about = append(about, "Proposes again what review "+r.Renews+" did not make")
	}
	if r.Alters != "" {
		about = append(about, "Replaces review "+r.Alters+", with a value that the owner altered")
	}
	if r.AlteredTo != "" {
		about = append(about, "The owner altered a value, which made review "+r.AlteredTo+"; the changes below are as they stand there")
	}
	if r.Note != "" {
		about = append(about, "The owner's note: "+quote(r.Note))
	}
	if r.State == review.Pending {
		about = append(about, "Expires at "+inZone(r.Expires, r.Zone))
	}
	out.paragraph(about...)
	for _, caveat := range r.Caveats {
		out.paragraph(caveat.Text)
	}
	for _, item := range r.Items {
		out.paragraph(append(itemLines(item, r.Zone, true), fileLines(r, item)...)...)
	}
	for _, omitted := range r.Omitted {
		out.paragraph("Left out: " + Omission(omitted))
	}
	return Visible(strings.TrimSpace(out.String())) + "\n"
}

func fileLines(r *review.Review, item review.Item) []string {
	if item.File == nil {
		return nil
	}
	return []string{fmt.Sprintf("   To read the file: graft review file %s %d", r.ID, item.Index+1)}
}

func itemLines(item review.Item, zone string, withDiffs bool) []string {
	lines := []string{fmt.Sprintf("%d. %s: %s [%s]", item.Index+1, item.Label, subject(item.Subject), item.State)}
	add := func(line string) { lines = append(lines, "   "+line) }
	for _, change := range item.Edits {
		add(edit(change))
		if withDiffs {
			lines = append(lines, xslices.Map(change.Diff, func(line review.DiffLine) string { return "     " + diffLine(line) })...)
		}
	}
	for _, effect := range item.Effects {
		add("Also: " + effect.Text)
	}
	if len(item.Unsettled) > 0 {
		add("An earlier write to this field may still land: review " + strings.Join(item.Unsettled, ", "))
	}
	if item.UndoNote != nil {
		add("Undo: " + item.UndoNote.Text)
	}
	if item.Outcome != nil {
		add("Outcome: " + item.Outcome.Text)
	}
	for _, change := range item.Changed {
		add("Changed meanwhile: " + edit(change))
	}
	if item.Checked != nil {
		add(fmt.Sprintf("Checked at %s: %s", inZone(item.Checked.At, zone), item.Checked.Found.Text))
	}
	if item.Sequel != nil {
		add(sequel(*item.Sequel))
	}
	if item.Made != nil {
		add("Created: " + subject(*item.Made))
	}
	for _, change := range item.Others {
		add("The app also changed " + edit(change))
	}
	return lines
}

func sequel(s review.Sequel) string {
	if s.Undo {
		return fmt.Sprintf("Its undo is in review %s: %s", s.Review, s.State)
	}
	return fmt.Sprintf("Also proposed in review %s: %s", s.Review, s.State)
}

// Reviews writes a line for each review.
func Reviews(listing *review.Listing) string {
	grid := Grid{Rows: [][]string{{"ID", "State", "Proposed", "By", "Changes", "First"}}, Right: map[int]bool{4: true}}
	for _, r := range listing.Reviews {
		first := ""
		if len(r.Preview) > 0 {
			first = r.Preview[0].Label + ": " + subject(r.Preview[0].Subject)
		}
		grid.Rows = append(grid.Rows, []string{r.ID, string(r.State), inZone(r.Created, r.Zone), proposer(r.Proposer), fmt.Sprint(r.Total), first})
	}
	return grid.String()
}

// Item writes one change and its state on one line. Of a long text it only counts the lines, which Diff gives.
func Item(item review.Item, zone string) string {
	return strings.Join(xslices.Map(itemLines(item, zone, false), strings.TrimSpace), "; ")
}

// Omission says which proposed change is not in a review, and why.
func Omission(o review.Omission) string {
	return fmt.Sprintf("%s on %s: %s", o.Action, subject(review.Subject{ID: o.Record, Title: o.Title}), o.Reason.Text)
}

// Diff writes the lines in which an item's long texts differ. It is empty for most items.
func Diff(item review.Item) string {
	var lines []string
	for _, change := range item.Edits {
		lines = append(lines, xslices.Map(change.Diff, diffLine)...)
	}
	return strings.Join(lines, "\n")
}

var diffSigns = map[review.DiffKind]string{review.DiffSame: "  ", review.DiffRemoved: "- ", review.DiffAdded: "+ "}

func diffLine(line review.DiffLine) string {
	if line.Kind == review.DiffSkipped {
		return fmt.Sprintf("  … %d unchanged lines", line.Count)
	}
	return diffSigns[line.Kind] + quote(line.Text())
}

func edit(e review.Edit) string {
	if e.Diff != nil {
		count := func(kind review.DiffKind) int {
			return len(xslices.Filter(e.Diff, func(line review.DiffLine) bool { return line.Kind == kind }))
		}
		return fmt.Sprintf("%s, in lines: %d removed, %d added", e.Label, count(review.DiffRemoved), count(review.DiffAdded))
	}
	return fmt.Sprintf("%s: %s → %s", strings.TrimSpace(e.Label+" "+e.Key), quoted(e.Before), quoted(e.After))
}

// quoted marks where a person's text starts and ends, so that it cannot pass for the review's own words.
func quoted(v review.Value) string {
	if v.Kind == review.KindText {
		return quote(v.Text)
	}
	return Visible(v.Text)
}

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", `\r`, "\n", `\n`, "\t", `\t`)

// quote differs from %q, which would take an emoji or a Persian word apart and let a filler through.
func quote(s string) string { return `"` + quoteEscapes.Replace(Visible(s)) + `"` }

func subject(s review.Subject) string {
	named := Visible(s.ID.Label())
	if s.Title != "" {
		named += " " + quote(s.Title)
	}
	if s.Within != "" {
		named += " in " + s.Within
	}
	return named
}

func proposer(by review.Proposer) string {
	if by.Kind == review.Page {
		return "the page of " + quote(by.Title)
	}
	if by.Kind == review.Rule {
		return "the rule " + quote(by.Title)
	}
	return "the " + string(by.Kind)
}

func inZone(t time.Time, zone string) string {
	if location, err := time.LoadLocation(zone); err == nil {
		t = t.In(location)
	}
	return t.Format(zonedLayout)
}
