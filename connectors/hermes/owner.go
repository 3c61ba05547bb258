package hermes

import (
	"regexp"
	"slices"
	"strings"
)

// withheld stands in for text that someone other than the owner wrote, or was answered with.
const withheld = "(withheld)"

// owner is the owner's user ids. With none, everything is the owner's.
type owner []string

// localSources need the owner's own login to the machine or to Hermes.
var localSources = []string{"", "cli", "tui", "desktop", "acp", "local"}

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

// isOwners says that the owner began c. A scheduled run is as much theirs as its job is.
func (h *home) isOwners(c *conversation) bool {
	if c.source == "cron" && len(h.owner) > 0 {
		return h.jobOf(c).mine
	}
	return h.owner.holds(c.source, c.user)
}

// mustTellApart says that others may have written in c too, as in a thread, and that this matters.
func (o owner) mustTellApart(c *conversation) bool {
	return len(o) > 0 && c.user != "" && c.chatType != "dm"
}

// attribute settles what is the owner's in a shared chat, from all that people wrote there.
func (c *conversation) attribute(written []message, last message) {
	byOthers := func(m message) bool { return !c.signed(ownWords(m.content)) }
	// Hermes makes the title of the first message, with any history or quotation in it.
	if len(written) > 0 && !byOthers(written[0]) && !quotesOthers.MatchString(written[0].content) {
		c.title = c.writtenTitle
	}
	c.mine = last.role != "" && !byOthers(last)
	c.private = c.mine && !slices.ContainsFunc(written, byOthers)
}

var (
	// signature may follow a voice message's transcript, so it is looked for on every line.
	signature    = regexp.MustCompile(`(?m)^\[[^\n]*?\]( |$)`)
	quotesOthers = regexp.MustCompile(`(?m)^\[(New message\]$|Replying to: )`)
)

// signed says that words are by the conversation's user. Where a chat is shared, Hermes puts the sender's name in front.
func (c *conversation) signed(words string) bool {
	if strings.HasSuffix(c.key, ":"+c.user) {
		return true // Hermes keeps a session for each person there, and signs nothing
	}
	signer := strings.TrimSpace(signature.FindString(words))
	if signer == "" {
		return !strings.HasPrefix(words, "[")
	}
	name := string(oneLine(c.userName))
	own := []string{"[" + name + "]", "[" + name + " | Slack user <@" + c.user + ">]"}
	return name != "" && (slices.Contains(own, signer) || strings.HasPrefix(words, own[0]+" "))
}

// mayRead says that all of c is the owner's. An unknown conversation may be anyone's.
func (o owner) mayRead(c *conversation) bool { return len(o) == 0 || c != nil && c.private }

// reveal gives an excerpt of text that belongs to c, if the owner may read it.
func (o owner) reveal(c *conversation, text string) string { return shown(o.mayRead(c), opening(text)) }

func shown(mayRead bool, text string) string {
	if text != "" && !mayRead {
		return withheld
	}
	return text
}
