package reviewsearch

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/review"
)

func TestASearchFindsWhatItsReaderSees(t *testing.T) {
	summary := review.Summary{State: review.Partial, Total: 3, Heading: review.Heading{
		ID: "k75im5pf", Zone: "Asia/Tokyo", Reason: "Straße 100%", Created: time.Date(2026, 12, 30, 23, 44, 0, 0, time.UTC),
		Proposer: review.Proposer{Kind: review.Page, Feature: "room", Title: "Release room"},
	}}
	item := review.Item{State: review.Stale, Description: review.Description{
		Label: "Set due date", Subject: review.Subject{ID: blueprint.NumberID(16), Title: "Résumé", Within: "Website"},
		Edits: []review.Edit{
			{Label: "Owner", Before: review.None(), After: review.Ref(blueprint.NumberID(3), "Zoë Müller-Ødegård")},
			{Label: "Due", Before: review.None(), After: review.Time(time.Date(2027, 3, 15, 8, 0, 0, 0, time.UTC))},
			{Label: "Points", Before: review.None(), After: review.Number(1234.5)},
		},
	}}
	inGerman := newScreen("de").translate
	for _, c := range []struct {
		language      string
		found, missed []string
	}{
		{"", []string{
			"zoe", "ZOE\u0308 odegard", "resume #16", "strasse", "%", "release", "k75im5pf", "none", "3 changes", "1,234.5",
			"mixed outcome", "Changed meanwhile", "stale", "partial", "Dec 31, 2026, 8:44 AM", "2026-12-31", "march 15", "Mon, Mar 15, 2027, 5:00 PM",
		}, []string{"zoe applied", "outcome unknown", "Dec 30", "Mar 5", "Mar 1", "Mar 12", "' OR 1=1 --", "märz"}},
		{"de-DE", []string{
			"31. Dez. 2026", "Mo., 15. März 2027, 17:00", "marz", "١٥", "1.234,5", inGerman("Mixed outcome"), inGerman("Changed meanwhile"), inGerman("Set due date"), inGerman("None"),
		}, []string{"5. März", "Okt.", inGerman("Failed"), "mixed"}},
		{"ja", []string{"2026年12月31日", "3月15日"}, []string{"3月16日"}},
	} {
		for _, search := range slices.Concat(c.found, c.missed) {
			if got := Matcher(search, c.language)(summary, item); got != slices.Contains(c.found, search) {
				t.Errorf("in %q, searching for %q gives %v", c.language, search, got)
			}
		}
	}
}

func TestTheLabelsAreThoseOfThePanes(t *testing.T) {
	var source string
	for _, name := range []string{"editing/state-chip.tsx", "owner/reviews/wording.ts"} {
		text, err := os.ReadFile("../../../renderer/src/" + name)
		if err != nil {
			t.Fatal(err)
		}
		source += string(text)
	}
	labels := slices.Concat(slices.Collect(maps.Values(stateLabels)), slices.Collect(maps.Values(proposerLabels)), []string{undoLabel, countLabel, noneLabel})
	for _, label := range labels {
		if !strings.Contains(source, strconv.Quote(label)) {
			t.Errorf("the panes do not say %q", label)
		}
	}
}
