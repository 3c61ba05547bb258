// Package reviewsearch searches reviews by the words that their reader sees, in the reader's language.
package reviewsearch

import (
	"cmp"
	"regexp"
	"strings"

	"graft/engine/expr"
	"graft/review"
)

// maxWords is how many words of a search count.
const maxWords = 32

// Matcher gives a test for review.Filter: every word of the search must occur in one item or in its review's heading.
// Case and accents do not count. language is a tag such as pt-BR, or empty for English. With no words, the test is nil.
func Matcher(search string, language string) func(review.Summary, review.Item) bool {
	words := strings.Fields(expr.Fold(search))
	if len(words) == 0 {
		return nil
	}
	var tests []func(string) bool
	for _, word := range words[:min(len(words), maxWords)] {
		tests = append(tests, finder(word))
	}
	screen := newScreen(language)
	var id, heading string
	return func(r review.Summary, item review.Item) bool {
		if r.ID != id {
			id, heading = r.ID, expr.Fold(screen.heading(r))
		}
		text := heading + " " + expr.Fold(screen.item(item, r.Zone))
		for _, finds := range tests {
			if !finds(text) {
				return false
			}
		}
		return true
	}
}

var smallNumber = regexp.MustCompile(`^0?(\d\d?)$`)

// finder looks for a word anywhere, but for a small number only where it stands alone:
// otherwise "Jan 5" would find January 15 and 25, and any day at 5:00.
func finder(word string) func(string) bool {
	word = cmp.Or(strings.TrimRight(word, ",.،"), word) // a date is punctuated differently from one screen to the next
	if number := smallNumber.FindStringSubmatch(word); number != nil {
		return regexp.MustCompile(`(^|[^0-9a-z:.,-]|\D[.,])-?0?` + number[1] + `($|[^0-9:.,]|[.,]\D)`).MatchString
	}
	return func(text string) bool { return strings.Contains(text, word) }
}
