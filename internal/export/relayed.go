package export

import "regexp"

// orders matches, around the place where it can be broken, what a chat or its relay acts on:
// the mention of a whole channel, and Hermes' tags, by which a message attaches any file of the machine.
var orders = regexp.MustCompile("(?i)(@)((?:everyone|here|channel|all|room)\\b)|(<)([!@#])|(media)(:\\s*(?:[`\"'~/]|[a-z]:))|(\\[)(\\[|silent\\])")

// Relayed makes text safe for a program that passes it on to a chat. It reads the same, since only zero-width spaces are added.
func Relayed(text string) string {
	for orders.MatchString(text) { // one match can hide the start of the next
		text = orders.ReplaceAllString(text, "${1}${3}${5}${7}\u200b${2}${4}${6}${8}")
	}
	return text
}
