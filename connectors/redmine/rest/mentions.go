package rest

import (
	"regexp"
	"slices"
)

// mention has the characters of a Redmine login, which may be a mail address. It leaves out the middle of one, and a full stop at the end.
var mention = regexp.MustCompile(`(?:^|\W)@([\w.@-]*\w)`)

// Mentions lists the logins that a note names with @.
func Mentions(text string) (logins []string) {
	for _, found := range mention.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(logins, found[1]) {
			logins = append(logins, found[1])
		}
	}
	return logins
}
