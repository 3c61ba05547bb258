package review_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"graft/review"
)

// A diff hides no change: with the lines that it skips, it gives both texts back.
func TestADiffAccountsForEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 0))
	line := func() string {
		return []string{"", " ", "a b", "a  c\t", "- x", "+ y", "a\u00a0b", "a\vb"}[random.IntN(8)]
	}
	for range 300 {
		before := []string{"first"}
		for range random.IntN(200) {
			before = append(before, line())
		}
		after := slices.Clone(before)
		for range 1 + random.IntN(1<<random.IntN(8)) {
			at := 1 + random.IntN(len(after))
			after = slices.Replace(after, at, min(at+random.IntN(2), len(after)), []string{line(), line()}[random.IntN(3):]...)
		}
		var was, is []string
		diff := review.Diff(strings.Join(before, "\r\n"), strings.Join(after, "\n"))
		for _, l := range diff {
			texts := []string{l.Text()}
			if l.Kind == review.DiffSkipped {
				texts = before[len(was):][:l.Count]
			}
			if l.Kind != review.DiffAdded {
				was = append(was, texts...)
			}
			if l.Kind != review.DiffRemoved {
				is = append(is, texts...)
			}
		}
		if diff == nil && slices.Equal(before, after) {
			continue
		}
		if !slices.Equal(was, before) || !slices.Equal(is, after) {
			t.Fatalf("%q → %q is shown as %+v", before, after, diff)
		}
	}
}

func TestADiffMarksTheWordsOfALongLine(t *testing.T) {
	added := review.Diff("Ship it in spring, with cards.", "Ship it in summer, with cards.")[1]
	if want := []review.DiffPart{{Text: "Ship it in "}, {Text: "summer,", Changed: true}, {Text: " with cards."}}; !slices.Equal(added.Parts, want) {
		t.Errorf("got %+v", added)
	}
}
