package params

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"graft/engine/expr"
)

// Fold is a name without its case and the spaces around it.
func Fold(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

// WithoutAccents is Fold without accents too.
func WithoutAccents(name string) string { return expr.Fold(Fold(name)) }

// Called lists the options that a typed name may stand for: those written so, or else in another case, or else with other accents.
func Called[T any](options []T, name func(T) string, typed string) []T {
	for _, form := range []func(string) string{norm.NFC.String, Fold, WithoutAccents} {
		found := slices.DeleteFunc(slices.Clone(options), func(o T) bool { return form(name(o)) != form(typed) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// HasWords says whether a name has all the words of part, as a full name has a first name.
func HasWords(name, part string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(WithoutAccents(text), func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == ',' })
	}
	all, wanted := words(name), words(part)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(all, word) })
}

var taskNumber = regexp.MustCompile(`^(?:#(\d+)(?:\s.*)?|(\d+))$`)

// TaskNumber reads a reference that is an id, "12", or "#12" with any title after it. It gives false for a title.
func TaskNumber(given any) (int64, bool) {
	text, isText := given.(string)
	if !isText {
		id, _ := given.(int64)
		return id, true
	}
	number := taskNumber.FindStringSubmatch(strings.TrimSpace(text))
	if number == nil {
		return 0, false
	}
	id, _ := strconv.ParseInt(number[1]+number[2], 10, 64) // too large a number is the largest, which names no task
	return id, true
}
