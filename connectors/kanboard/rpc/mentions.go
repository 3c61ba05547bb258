package rpc

import (
	"regexp"
	"slices"
	"strings"
)

// mention follows Kanboard's rule, but leaves out the middle of an e-mail address, since no list of all users can rule that out.
var mention = regexp.MustCompile(`(?:^|[^\pL\pN@])@([^\s,!:?]+)`)

// Mentions lists the usernames that a text names with @, each once.
func Mentions(text string) (usernames []string) {
	for _, found := range mention.FindAllStringSubmatch(text, -1) {
		if name := strings.TrimRight(found[1], "."); name != "" && !slices.Contains(usernames, name) {
			usernames = append(usernames, name)
		}
	}
	return usernames
}
