package hermes

import (
	"slices"
	"strings"
)

// withheld stands in for text that someone other than the owner wrote, or was answered with.
const withheld = "(withheld)"

// owner is the owner's user ids. With none, everything is the owner's.
type owner []string

// localSources need the owner's own login to the machine or to Hermes.
var localSources = []string{"", "cli", "tui", "desktop", "acp", "cron", "local"}

func (o owner) holds(source, user string) bool {
	switch {
	case len(o) == 0:
		return true
	case user == "":
		return slices.Contains(localSources, source)
	default:
		return slices.Contains(o, user) || slices.Contains(o, source+":"+user)
	}
}

// mustTellApart says that others may have written in c too, as in a thread, and that this matters.
func (o owner) mustTellApart(c *conversation) bool {
	return len(o) > 0 && c.user != "" && c.chatType != "dm"
}

// attribute settles what is the owner's in a shared chat, from all that people wrote there.
func (c *conversation) attribute(written []message, last message) {
	byOthers := func(m message) bool { return !c.signed(withoutHistory(m.content)) }
	if len(written) > 0 && c.signed(written[0].content) {
		c.title = c.writtenTitle
	}
	c.mine = last.role != "" && !byOthers(last)
	c.private = c.mine && !slices.ContainsFunc(written, byOthers)
}

// signed says that a message is by the conversation's user alone. Where a chat is shared, Hermes puts the
// sender's name in front, and in front of that any of the channel's history that it adds.
func (c *conversation) signed(content string) bool {
	if !strings.HasPrefix(content, "[") {
		return true
	}
	return c.userName != "" &&
		(strings.HasPrefix(content, "["+c.userName+"] ") || strings.HasPrefix(content, "["+c.userName+" | Slack user <@"+c.user+">] "))
}

// reveal gives an excerpt of text that belongs to c, if the owner may read it. An unknown conversation may be anyone's.
func (o owner) reveal(c *conversation, text string) string {
	if text != "" && len(o) > 0 && (c == nil || !c.private) {
		return withheld
	}
	return opening(text)
}
