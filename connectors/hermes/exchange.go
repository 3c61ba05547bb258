package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// messageWindow is how long after its last activity a conversation's messages are still read.
const messageWindow = 30 * 24 * time.Hour

// exchange is how a conversation's messages stand.
type exchange struct {
	last           message
	request, reply string
	outcome        string
}

type message struct {
	id                     float64
	session, role, content string
	callsTools             bool
	at                     epoch
}

// Hermes also stores its own notes as user messages; most carry a display_kind, the rest a known opening.
const (
	byPerson = `role = 'user' AND NOT ifnull(observed, 0) AND ifnull(display_kind, '') IN ('', 'skill_invocation')
AND ifnull(content, '') NOT GLOB '[[]CONTEXT COMPACTION*' AND ifnull(content, '') NOT GLOB '[[]System*'`
	byAnyone = `role IN ('assistant', 'tool') AND ifnull(display_kind, '') != 'hidden' OR ` + byPerson

	// Both queries take a JSON list of sessions.
	selectMessages = `SELECT session_id, id, role, CAST(iif(role = 'tool', '', ifnull(content, '')) AS BLOB),
  ifnull(tool_calls, '') NOT IN ('', '[]'), timestamp FROM messages `
	lastOfEachQuery = selectMessages + `WHERE id IN (
  SELECT (SELECT id FROM messages WHERE session_id = wanted.value AND ifnull(active, 1) AND (%s) ORDER BY id DESC LIMIT 1)
  FROM json_each(?) AS wanted)`
	allRequestsQuery = selectMessages + `WHERE session_id IN (SELECT value FROM json_each(?)) AND ` + byPerson + ` ORDER BY id`
)

func (h *home) readExchanges(ctx context.Context) error {
	horizon := epochOf(h.now.Add(-messageWindow))
	recent := xslices.Filter(h.conversations, func(c *conversation) bool { return c.active >= horizon })
	shared := xslices.Filter(recent, func(c *conversation) bool { return c.mine && h.owner.mustTellApart(c) })
	lasts, lastsErr := h.readMessages(ctx, fmt.Sprintf(lastOfEachQuery, byAnyone), recent)
	requests, requestsErr := h.readMessages(ctx, fmt.Sprintf(lastOfEachQuery, byPerson), recent)
	written, writtenErr := h.readMessages(ctx, allRequestsQuery, shared)
	if err := cmp.Or(lastsErr, requestsErr, writtenErr); err != nil {
		return err
	}
	for _, c := range shared {
		c.attribute(written[c], latest(requests[c]))
	}
	for _, c := range recent {
		c.settle(latest(lasts[c]), latest(requests[c]))
	}
	return nil
}

func (h *home) readMessages(ctx context.Context, query string, of []*conversation) (map[*conversation][]message, error) {
	var sessions []string
	for _, c := range of {
		sessions = append(sessions, c.members...)
	}
	list, _ := json.Marshal(sessions) // text cannot fail
	messages, err := sqlite.Collect(ctx, h.db, func(m *message) []any {
		return []any{&m.session, &m.id, &m.role, &m.content, &m.callsTools, &m.at}
	}, query, string(list))
	found := map[*conversation][]message{}
	for _, m := range messages {
		m.content = plainText(m.content)
		c := h.bySession[m.session]
		found[c] = append(found[c], m)
	}
	return found, err
}

// latest is the zero message if there is none.
func latest(messages []message) (last message) {
	for _, m := range messages {
		if m.id > last.id {
			last = m
		}
	}
	return last
}

func (c *conversation) settle(last, request message) {
	c.last, c.request = last, opening(withoutHistory(request.content))
	answered := last.role == "assistant" && !last.callsTools
	switch {
	case last.role == "":
	case !answered:
		c.outcome = "unanswered"
	case handsOver(last.content):
		c.outcome = "waiting"
	default:
		c.outcome = "finished"
	}
	if answered {
		c.reply = ending(last.content)
	}
	if !c.mine {
		c.request, c.reply = withheld, withheld
	}
}

// plainText keeps the words of a message that Hermes stored with its images.
func plainText(content string) string {
	encoded, structured := strings.CutPrefix(content, "\x00json:")
	if !structured {
		return content
	}
	var parts []struct{ Text string }
	if json.Unmarshal([]byte(encoded), &parts) != nil {
		return ""
	}
	var words strings.Builder
	for _, part := range parts {
		words.WriteString(part.Text + "\n")
	}
	return words.String()
}

// withoutHistory drops the channel's earlier messages, which Hermes may put in front of a new one.
func withoutHistory(content string) string {
	const marker = "\n[New message]\n"
	if at := strings.LastIndex(content, marker); at >= 0 {
		return content[at+len(marker):]
	}
	return content
}

// maxExcerpt is the most characters shown of a message, command or error.
const maxExcerpt = 240

var (
	code     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	listItem = regexp.MustCompile(`^([-*•]|\w[.)])\s`)
	// A question mark may be followed by closing marks, emoji or a short aside in brackets.
	question = regexp.MustCompile(`[?？؟][^\pL\pN]*(\([^()]*\)[^\pL\pN]*)?$`)
)

var handOffs = []string{
	"let me know which", "let me know what", "let me know when", "let me know whether", "let me know how", "let me know once",
	"let me know your", "tell me which", "tell me what", "tell me when", "tell me whether", "tell me how",
	"please confirm", "please choose", "please pick", "please approve", "please review", "please send", "please provide",
	"please reply", "please decide", "once you confirm", "once you approve", "once you decide",
	"say the word", "over to you", "your call", "your move", "your turn",
	"waiting for you", "waiting on you", "awaiting your", "need your", "needs your", "i need you to", "ready for your",
}

// handsOver says whether a reply ends by asking for something: a question in any language, or an English hand-off.
// A list of options after the question does not hide it.
func handsOver(reply string) bool {
	if strings.Contains(reply, "`") {
		reply = code.ReplaceAllString(reply, "code")
	}
	for _, line := range slices.Backward(strings.Split(reply, "\n")) {
		line = strings.TrimSpace(line)
		if asks(line) {
			return true
		}
		if line != "" && !listItem.MatchString(line) {
			return false
		}
	}
	return false
}

func asks(line string) bool {
	line = strings.ToLower(ending(line))
	return strings.ContainsAny(line, "?？؟") && question.MatchString(line) ||
		slices.ContainsFunc(handOffs, func(phrase string) bool { return holdsPhrase(line, phrase) })
}

// holdsPhrase tells "your call" from "your callback".
func holdsPhrase(line, phrase string) bool {
	_, rest, found := strings.Cut(line, phrase)
	return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z' || strings.HasSuffix(phrase, " you"))
}

// opening is the start of a text, on one line.
func opening(text string) string {
	runes := oneLine(text)
	if len(runes) <= maxExcerpt {
		return string(runes)
	}
	return string(runes[:maxExcerpt]) + "…"
}

// ending is the end of a text, on one line.
func ending(text string) string {
	runes := oneLine(text)
	if len(runes) <= maxExcerpt {
		return string(runes)
	}
	return "…" + string(runes[len(runes)-maxExcerpt:])
}

func oneLine(text string) []rune { return []rune(strings.Join(strings.Fields(text), " ")) }
