package hermes

import (
	"context"

	"graft/engine/decimal"
	"graft/internal/store/sqlite"
)

type modelUsage struct {
	session, model                     string
	conversation                       *conversation
	calls, input, output, cached, cost float64
	first, last                        epoch
}

var usage = entity[modelUsage]{
	name: "usage", naming: "model", brief: []string{"model", "conversation", "calls", "cost"},
	doc: "Totals for each session and model. Hermes keeps no figure per day.",
	fields: []field[modelUsage]{
		text("id", "ID", "", modelUsage.id),
		text("model", "Model", "", func(u modelUsage) string { return u.model }),
		conversationOf(func(u modelUsage) *conversation { return u.conversation }),
		number("calls", "Calls", "", func(u modelUsage) float64 { return u.calls }),
		number("input_tokens", "Input tokens", "", func(u modelUsage) float64 { return u.input }),
		number("output_tokens", "Output tokens", "", func(u modelUsage) float64 { return u.output }),
		number("cached_tokens", "Cached tokens", "", func(u modelUsage) float64 { return u.cached }),
		number("cost", "Cost (USD)", "As billed, or else as Hermes estimates it.", func(u modelUsage) float64 { return decimal.Clean(u.cost) }),
		instant("first_used", "First used", "", func(u modelUsage) epoch { return u.first }),
		instant("last_used", "Last used", "", func(u modelUsage) epoch { return u.last }),
	},
}

func (u modelUsage) id() string { return u.session + "/" + u.model }

const usageQuery = `
SELECT session_id, model, total(api_call_count), total(input_tokens), total(output_tokens), total(cache_read_tokens),
  total(iif(actual_cost_usd > 0, actual_cost_usd, estimated_cost_usd)), ifnull(min(first_seen), 0), ifnull(max(last_seen), 0)
FROM session_model_usage GROUP BY session_id, model`

func (h *home) readUsage(ctx context.Context) (err error) {
	h.usage, err = sqlite.Collect(ctx, h.db, func(u *modelUsage) []any {
		return []any{&u.session, &u.model, &u.calls, &u.input, &u.output, &u.cached, &u.cost, &u.first, &u.last}
	}, usageQuery)
	for i := range h.usage {
		h.usage[i].conversation = h.bySession[h.usage[i].session]
	}
	return err
}
