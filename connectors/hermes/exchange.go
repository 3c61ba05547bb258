package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// messageWindow is how long after its last activity a conversation's messages are still read.
const messageWindow = 30 * 24 * time.Hour

// exchange is how a conversation's messages stand.
type exchange struct {
	last, asked    message // the last of all, and the last that a person wrote
	request, reply string
	outcome        string
	promised       bool
}

type message struct {
	id                     float64
	session, role, content string
	platformID             string
	callsTools             bool
	at                     epoch
}

var (
	byAnyone = `role IN ('assistant', 'tool') AND ifnull(display_kind, '') != 'hidden' OR ` + byPerson

	// Both queries take a JSON list of sessions.
	selectMessages = `SELECT session_id, id, role, CAST(iif(role = 'tool', '', ifnull(content, '')) AS BLOB),
  ifnull(tool_calls, '') NOT IN ('', '[]'), timestamp, ifnull(platform_message_id, '') FROM messages `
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
		return []any{&m.session, &m.id, &m.role, &m.content, &m.callsTools, &m.at, &m.platformID}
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
	c.last, c.asked, c.request = last, request, opening(ownWords(request.content))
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
	if answered && !isSilence(last.content) {
		c.reply, c.promised = ending(last.content), promisesReturn(last.content)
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

// maxExcerpt is the most characters shown of a message, command or error.
const maxExcerpt = 240

// opening is the start of a text, on one line.
func opening(text string) string { return firstRunes(text, maxExcerpt) }

func firstRunes(text string, most int) string {
	runes := oneLine(text)
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most]) + "…"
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
