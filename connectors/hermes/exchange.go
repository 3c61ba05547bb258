package hermes

import (
	"context"
	"database/sql"
	"encoding/json"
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
	id            float64
	role, content string
	callsTools    bool
	at            epoch
}

// Hermes also stores its own notes as user messages; most carry a display_kind, the rest a known opening.
const (
	messageColumns = `SELECT id, role, CAST(ifnull(content, '') AS BLOB), ifnull(tool_calls, '') NOT IN ('', '[]'), timestamp
FROM messages WHERE session_id = ? AND ifnull(active, 1) `
	byPerson = `role = 'user' AND NOT ifnull(observed, 0) AND ifnull(display_kind, '') IN ('', 'skill_invocation')
AND ifnull(content, '') NOT GLOB '[[]CONTEXT COMPACTION*' AND ifnull(content, '') NOT GLOB '[[]System*'`
	byAgent = `role IN ('assistant', 'tool') AND ifnull(display_kind, '') != 'hidden'`

	lastMessageQuery  = messageColumns + `AND ((` + byPerson + `) OR (` + byAgent + `)) ORDER BY id DESC LIMIT 1`
	lastRequestQuery  = messageColumns + `AND ` + byPerson + ` ORDER BY id DESC LIMIT 1`
	firstRequestQuery = messageColumns + `AND ` + byPerson + ` ORDER BY id LIMIT 1`
)

func (h *home) readExchanges(ctx context.Context) error {
	horizon := epochOf(h.now.Add(-messageWindow))
	for _, c := range h.conversations {
		if c.active < horizon {
			continue
		}
		if err := h.readExchange(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (h *home) readExchange(ctx context.Context, c *conversation) error {
	last, err := latestMessage(ctx, h.db, lastMessageQuery, c.members)
	if err != nil {
		return err
	}
	request, err := latestMessage(ctx, h.db, lastRequestQuery, c.members)
	if err != nil {
		return err
	}
	request.content = withoutHistory(request.content)
	if c.mine && h.owner.mustTellApart(c) {
		first, err := latestMessage(ctx, h.db, firstRequestQuery, c.members[:1])
		if err != nil {
			return err
		}
		if c.signed(first) {
			c.title = c.writtenTitle
		}
		c.mine = c.signed(request)
	}
	c.settle(last, request)
	return nil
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

// latestMessage gives what query finds in the newest session that has any, or the zero message.
func latestMessage(ctx context.Context, db *sql.DB, query string, sessions []string) (message, error) {
	for i := len(sessions) - 1; i >= 0; i-- {
		found, err := queryAll(ctx, db, func(m *message) []any {
			return []any{&m.id, &m.role, &m.content, &m.callsTools, &m.at}
		}, query, sessions[i])
		if err != nil {
			return message{}, err
		}
		if len(found) > 0 {
			found[0].content = plainText(found[0].content)
			return found[0], nil
		}
	}
	return message{}, nil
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
