package hermes

import (
	"regexp"
	"strings"

	"graft/internal/xslices"
)

// noteOpenings begin the messages that Hermes writes to itself in a person's role, where it gives them no display_kind.
var noteOpenings = []string{
	"[CONTEXT", "[PRIOR CONTEXT", "[System", "[Your active task list", "[Planning state preserved", "[OUT-OF-BAND",
	"[IMPORTANT: Background", "[IMPORTANT: MCP servers", "[ASYNC DELEGATION", "[Continuing toward", "[Cron delivery:", "Cronjob Response:",
}

// byPerson is the SQL condition for a message that someone wrote to Hermes.
var byPerson = `role = 'user' AND NOT ifnull(observed, 0) AND ifnull(display_kind, '') IN ('', 'skill_invocation')` +
	strings.Join(xslices.Map(noteOpenings, func(opening string) string {
		return " AND ifnull(content, '') NOT GLOB '" + strings.ReplaceAll(opening, "[", "[[]") + "*'"
	}), "")

// What Hermes puts in front of a person's words. A reply's note comes first, and quotes someone else.
var (
	triggeringMessage = regexp.MustCompile("(?m)^\\[Triggering message id: `([0-9]+)`")
	leadingNotes      = regexp.MustCompile(`(?s)^(\[Replying to[a-z ]*: ".*"\]\n\n)?` +
		`(\[(Triggering message id|The user sent|If you need a closer look|IMPORTANT: You are running as a scheduled).*?\]\n+)*`)
	skillCall = regexp.MustCompile(`(?s)\[IMPORTANT: The user has invoked the "/?([^"]*)"(?:.*(?:alongside the skill invocation|\nUser instruction): ([^\n]*))?.*`)
)

// ownWords is what a person wrote, without the channel's history, a quoted message, Hermes' notes or the text of a skill.
func ownWords(content string) string {
	const marker = "\n[New message]\n"
	if at := strings.LastIndex(content, marker); at >= 0 {
		content = content[at+len(marker):]
	}
	if !strings.HasPrefix(content, "[") {
		return content
	}
	return skillCall.ReplaceAllString(leadingNotes.ReplaceAllString(content, ""), "/$1 $2")
}
