package hermes

import (
	"cmp"
	"context"

	"graft/internal/store/sqlite"
)

type goal struct {
	session, text, status                string
	verdict, verdictReason, pausedReason string
	conversation                         *conversation
	turnsUsed, maxTurns                  float64
	created, lastTurn                    epoch
}

var goals = entity[goal]{
	name: "goals", naming: "text", brief: []string{"text", "status", "conversation"},
	doc: "Standing goals, set with /goal, that Hermes works toward turn after turn.",
	fields: []field[goal]{
		text("id", "ID", "", func(g goal) string { return g.session }),
		text("text", "Goal", "", func(g goal) string { return g.text }),
		oneOf([]string{"active", "paused", "done"}, "status", "Status", "active, paused or done.", func(g goal) string { return g.status }),
		text("reason", "Latest verdict", "Why it is paused, or else verdict_reason.", func(g goal) string { return cmp.Or(g.pausedReason, g.verdictReason) }),
		oneOf([]string{"continue", "wait", "done", "skipped"}, "verdict", "Verdict", "What Hermes' judge said of the last turn: continue, wait, done or skipped.",
			func(g goal) string { return g.verdict }),
		text("verdict_reason", "Reason", "The judge's reason.", func(g goal) string { return g.verdictReason }),
		text("paused_reason", "Why it is paused", "", func(g goal) string { return g.pausedReason }),
		conversationOf(func(g goal) *conversation { return g.conversation }),
		number("turns_used", "Turns used", "", func(g goal) float64 { return g.turnsUsed }),
		number("max_turns", "Turns allowed", "", func(g goal) float64 { return positive(g.maxTurns) }),
		instant("created", "Created", "", func(g goal) epoch { return g.created }),
		instant("last_turn", "Last turn", "", func(g goal) epoch { return g.lastTurn }),
	},
}

// A goal with no text or status fails the scan, so a new format is reported and not shown as blanks.
const goalsQuery = `
SELECT substr(key, 6), value ->> 'goal', value ->> 'status',
  ifnull(value ->> 'last_verdict', ''), ifnull(value ->> 'last_reason', ''), ifnull(value ->> 'paused_reason', ''),
  ifnull(value ->> 'turns_used', 0), ifnull(value ->> 'max_turns', 0),
  ifnull(value ->> 'created_at', 0), ifnull(value ->> 'last_turn_at', 0)
FROM state_meta WHERE key GLOB 'goal:*' AND value ->> 'status' IS NOT 'cleared'`

func (h *home) readGoals(ctx context.Context) (err error) {
	h.goals, err = sqlite.Collect(ctx, h.db, func(g *goal) []any {
		return []any{&g.session, &g.text, &g.status, &g.verdict, &g.verdictReason, &g.pausedReason, &g.turnsUsed, &g.maxTurns, &g.created, &g.lastTurn}
	}, goalsQuery)
	for i := range h.goals {
		g := &h.goals[i]
		g.conversation = h.bySession[g.session]
		for _, written := range []*string{&g.text, &g.verdictReason, &g.pausedReason} {
			*written = h.owner.reveal(g.conversation, *written)
		}
		if g.status == "active" && g.conversation != nil {
			g.conversation.followedUp = true
		}
	}
	return err
}
