package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// exchange is how a conversation's messages stand.
type exchange struct {
	last           message
	request, reply string
	outcome        string
	writtenTitle   string // kept back until the first message shows who began the conversation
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

	// endQuery takes a condition and a direction, and finds one message of each session in a JSON list.
	endQuery = `
SELECT session_id, id, role, CAST(iif(role = 'tool', '', ifnull(content, '')) AS BLOB), ifnull(tool_calls, '') NOT IN ('', '[]'), timestamp
FROM messages WHERE id IN (
  SELECT (SELECT id FROM messages WHERE session_id = wanted.value AND ifnull(active, 1) AND (%s) ORDER BY id %s LIMIT 1)
  FROM json_each(?) AS wanted)`
)

func (h *home) readExchanges(ctx context.Context) error {
	horizon := epochOf(h.now.Add(-messageWindow))
	recent := slices.DeleteFunc(slices.Clone(h.conversations), func(c *conversation) bool { return c.active < horizon })
	var sessions, shared []string
	for _, c := range recent {
		sessions = append(sessions, c.members...)
		if h.owner.mustTellApart(c) {
			shared = append(shared, c.id)
		}
	}
	lasts, lastsErr := h.readEnds(ctx, sessions, byAnyone, "DESC")
	requests, requestsErr := h.readEnds(ctx, sessions, byPerson, "DESC")
	firsts, firstsErr := h.readEnds(ctx, shared, byPerson, "ASC")
	if err := cmp.Or(lastsErr, requestsErr, firstsErr); err != nil {
		return err
	}
	for _, c := range recent {
		request := requests.latest(c)
		request.content = withoutHistory(request.content)
		if c.mine && h.owner.mustTellApart(c) {
			if c.signed(firsts[c.id]) {
				c.title = c.writtenTitle
			}
			c.mine = c.signed(request)
		}
		c.settle(lasts.latest(c), request)
	}
	return nil
}

// ends holds one message of each session that has any.
type ends map[string]message

func (h *home) readEnds(ctx context.Context, sessions []string, condition, direction string) (ends, error) {
	list, _ := json.Marshal(sessions) // text cannot fail
	messages, err := queryAll(ctx, h.db, func(m *message) []any {
		return []any{&m.session, &m.id, &m.role, &m.content, &m.callsTools, &m.at}
	}, fmt.Sprintf(endQuery, condition, direction), string(list))
	found := ends{}
	for _, m := range messages {
		m.content = plainText(m.content)
		found[m.session] = m
	}
	return found, err
}

// latest gives the message of the newest session that has one, or the zero message.
func (e ends) latest(c *conversation) message {
	for _, session := range slices.Backward(c.members) {
		if m, found := e[session]; found {
			return m
		}
	}
	return message{}
}

func (c *conversation) settle(last, request message) {
	c.last, c.request = last, opening(request.content)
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
