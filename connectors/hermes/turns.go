package hermes

import (
	"context"

	"graft/internal/store/sqlite"
)

type turn struct {
	*conversation
	began epoch
	doing string
}

var turns = entity[turn]{
	name: "turns", naming: "id", brief: []string{"conversation", "doing", "last_activity"},
	doc: "What Hermes is working on now: one row for each conversation with a turn in progress.",
	fields: []field[turn]{
		text("id", "ID", "The conversation's id.", func(t turn) string { return t.id }),
		conversationOf(func(t turn) *conversation { return t.conversation }),
		instant("started", "Started", "", func(t turn) epoch { return t.began }),
		instant("last_activity", "Last activity", "", func(t turn) epoch { return max(t.lastActivity(), t.began) }),
		text("doing", "Doing", "Hermes' own note of its last step.", func(t turn) string { return t.doing }),
	},
}

type lease struct {
	conversation      string
	acquired, expires epoch
}

func (h *home) readTurns(ctx context.Context) error {
	leases, err := sqlite.Collect(ctx, h.db, func(l *lease) []any { return []any{&l.conversation, &l.acquired, &l.expires} },
		`SELECT conversation_id, acquired_at, expires_at FROM session_turn_leases`)
	if err != nil {
		return err
	}
	held := map[string]lease{}
	for _, l := range leases {
		held[l.conversation] = l
	}
	for _, c := range h.conversations {
		l, leased := held[c.id]
		began := l.acquired
		if leased {
			c.running = l.expires > epochOf(h.now)
		} else {
			c.running, began = h.inFirstTurn(c), c.since
		}
		if c.running {
			h.turns = append(h.turns, turn{c, began, h.owner.reveal(c, c.activity)})
		}
	}
	return nil
}

// inFirstTurn finds the turn that takes no lease. Hermes notes its last step while it works, and clears the note after.
func (h *home) inFirstTurn(c *conversation) bool {
	answered := c.outcome == "waiting" || c.outcome == "finished"
	return c.activity != "" && c.endReason == "" && !answered && c.lastActivity() > epochOf(h.now.Add(-unleasedSilence))
}
