package hermes

import (
	"context"
	"time"

	"graft/internal/store/sqlite"
)

// unleasedSilence is how long a turn that holds no lease may be silent before it counts as dead.
const unleasedSilence = 30 * time.Minute

// runningTurn is a turn in progress. "Turn" is Hermes' word for its work on one message, up to its reply.
type runningTurn struct {
	*conversation
	began epoch
	doing string
}

var runningTurns = entity[runningTurn]{
	name: "turns", naming: "id", brief: []string{"conversation", "doing", "last_activity"},
	doc: "What Hermes is working on now: one row for each conversation with a turn in progress.",
	fields: []field[runningTurn]{
		text("id", "ID", "The conversation's id.", func(t runningTurn) string { return t.id }),
		conversationOf(func(t runningTurn) *conversation { return t.conversation }),
		instant("started", "Started", "", func(t runningTurn) epoch { return t.began }),
		instant("last_activity", "Last activity", "", func(t runningTurn) epoch { return max(t.lastActivity(), t.began) }),
		text("doing", "Doing", "Hermes' own note of its last step.", func(t runningTurn) string { return t.doing }),
	},
}

type lease struct {
	conversation      string
	acquired, expires epoch
}

func (h *home) readRunningTurns(ctx context.Context) error {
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
			h.runningTurns = append(h.runningTurns, runningTurn{c, began, h.owner.reveal(c, c.activity)})
		}
	}
	return nil
}

// inFirstTurn finds the turn that takes no lease. Hermes notes its last step while it works, and clears the note after.
func (h *home) inFirstTurn(c *conversation) bool {
	answered := c.outcome == "waiting" || c.outcome == "finished"
	return c.activity != "" && c.endReason == "" && !answered && c.lastActivity() > epochOf(h.now.Add(-unleasedSilence))
}
