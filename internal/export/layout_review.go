package export

import (
	"maps"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/review"
)

// ReviewLayout is all that Review writes, as the lines of a diff. It has no digest, since it is not what one confirms by.
type ReviewLayout struct {
	ID     string            `json:"id"`
	State  review.State      `json:"state"`
	Next   []review.Decision `json:"next"`
	Awaits string            `json:"awaits,omitempty"`
	// About is the heading and what belongs to no one change.
	About   []string       `json:"about"`
	Changes []LayoutChange `json:"changes"`
	// Omitted names the proposed changes that are not in the review.
	Omitted []string `json:"omitted,omitempty"`
	// Effect is the heading and the lines of what it would do to a feature.
	Effect []string `json:"effect,omitempty"`
}

// LayoutChange is one change of a review. Number is what commands take.
type LayoutChange struct {
	Number   int          `json:"number"`
	Heading  string       `json:"heading"`
	State    review.State `json:"state"`
	Unticked bool         `json:"unticked,omitempty"`
	URL      string       `json:"url,omitempty"`
	// Alterable lists the names of the values that the owner may alter.
	Alterable []string `json:"alterable,omitempty"`
	// Diff holds lines that each start with "- ", "+ ", "  " or, for a field's name, "@ ".
	Diff  []string `json:"diff"`
	Notes []string `json:"notes,omitempty"`
}

// LayOutReview gives the layout of a review, with its effect if that is known.
func LayOutReview(r *review.Review, effect *view.Effect) ReviewLayout {
	heading := *r
	heading.Items, heading.Omitted = nil, nil
	out := ReviewLayout{ID: r.ID, State: r.State, Next: r.Next, Awaits: r.Awaits, About: linesOf(Review(&heading))}
	for _, item := range r.Items {
		out.Changes = append(out.Changes, layOutChange(r, item))
	}
	for _, omitted := range r.Omitted {
		out.Omitted = append(out.Omitted, visibleLine("Left out: "+Omission(omitted)))
	}
	if effect != nil {
		out.Effect = linesOf(EffectText(effect))
	}
	return out
}

func layOutChange(r *review.Review, item review.Item) LayoutChange {
	out := LayoutChange{Number: item.Index + 1, State: item.State, Unticked: slices.Contains(r.Unticked, item.Index), URL: linked("", item.Subject.URL).link}
	if item.CanAlter {
		out.Alterable = slices.Sorted(maps.Keys(item.Values))
	}
	for _, change := range item.Edits {
		out.Diff = append(out.Diff, "@ "+strings.TrimSpace(change.Label+" "+change.Key))
		for _, line := range change.Diff {
			out.Diff = append(out.Diff, diffLine(line))
		}
		if change.Diff == nil {
			out.Diff = append(out.Diff, "- "+quoted(change.Before), "+ "+quoted(change.After))
		}
	}
	for i, line := range out.Diff {
		out.Diff[i] = visibleLine(line)
	}
	item.Edits = nil
	lines := append(itemLines(item, r.Zone, false), fileLines(r, item)...)
	out.Heading = visibleLine(lines[0])
	for _, line := range lines[1:] {
		out.Notes = append(out.Notes, visibleLine(strings.TrimSpace(line)))
	}
	return out
}

func visibleLine(text string) string { return Visible(Inert(text)) }

func linesOf(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
