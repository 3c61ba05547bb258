// Package reviewsearch searches reviews by the words that their reader sees, in the reader's language.
package reviewsearch

import (
	"regexp"
	"strings"

	"graft/engine/expr"
	"graft/review"
)

// maxWords is how many words of a search count.
const maxWords = 32

// Matcher gives a test for review.Filter: every word of the search must occur in one item or in its review's heading.
// Case and accents do not count. It is nil when there are no words.
func Matcher(search string, reader Reader) func(review.Summary, review.Item) bool {
	words := strings.Fields(fold(search))
	if len(words) == 0 {
		return nil
	}
	var tests []func(string) bool
	for _, word := range words[:min(len(words), maxWords)] {
		tests = append(tests, finder(word))
	}
	screen := newScreen(reader)
	var id, heading string
	return func(r review.Summary, item review.Item) bool {
		if r.ID != id {
			id, heading = r.ID, fold(screen.heading(r))
		}
		text := heading + " " + fold(screen.item(item, r.Zone))
		for _, finds := range tests {
			if !finds(text) {
				return false
			}
		}
		return true
	}
}

var smallNumber = regexp.MustCompile(`^0?(\d\d?)[.,]?$`)

// finder looks for a word anywhere, but for a small number only where it stands alone:
// otherwise "Jan 5" would find January 15 and 25, and any day at 5:00.
func finder(word string) func(string) bool {
	if number := smallNumber.FindStringSubmatch(word); number != nil {
		return regexp.MustCompile(`(^|[^0-9a-z:.,-]|\D[.,])-?0?` + number[1] + `($|[^0-9:.,]|[.,]\D)`).MatchString
	}
	return func(text string) bool { return strings.Contains(text, word) }
}

// fold also writes Arabic digits as Latin ones, and drops the marks of direction that come with a copied date.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '٠' && r <= '٩':
			return '0' + r - '٠'
		case r == '\u200e' || r == '\u200f' || r >= '\u2066' && r <= '\u2069':
			return -1
		default:
			return r
		}
	}, expr.Fold(text))
}
