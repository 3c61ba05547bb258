package hermes

import (
	"context"
	"math"

	"graft/engine/decimal"
	"graft/internal/store/sqlite"
)

type modelUsage struct {
	session, model                     string
	conversation                       *conversation
	calls, input, output, cached, cost float64
	cacheWrites                        float64
	priced                             bool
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
		number("cache_write_tokens", "Tokens written to the cache", "", func(u modelUsage) float64 { return u.cacheWrites }),
		number("tokens", "Tokens", "The four kinds together.", func(u modelUsage) float64 { return u.input + u.output + u.cached + u.cacheWrites }),
		number("cost", "Cost (USD)", "As billed, or else as Hermes estimates it. Missing where Hermes knows no price.", modelUsage.knownCost),
		instant("first_used", "First used", "", func(u modelUsage) epoch { return u.first }),
		instant("last_used", "Last used", "", func(u modelUsage) epoch { return u.last }),
	},
}

func (u modelUsage) id() string { return u.session + "/" + u.model }

func (u modelUsage) knownCost() float64 {
	if !u.priced {
		return math.NaN()
	}
	return decimal.Clean(u.cost)
}

// As in `hermes insights`, what a session's own totals have beyond its rows for each model goes to its last model.
const usageQuery = `
WITH by_model AS (
  SELECT session_id, model, api_call_count AS calls, input_tokens AS input, output_tokens AS output, cache_read_tokens AS cached,
    cache_write_tokens AS written, iif(actual_cost_usd > 0, actual_cost_usd, estimated_cost_usd) AS cost, estimated_cost_usd AS estimate,
    cost_status, first_seen, last_seen
  FROM session_model_usage
), remainder AS (
  SELECT id, ifnull(s.model, 'unknown'), max(0, api_call_count - total(calls)), max(0, input_tokens - total(input)) AS input,
    max(0, output_tokens - total(output)) AS output, max(0, cache_read_tokens - total(cached)), max(0, cache_write_tokens - total(written)),
    max(0, estimated_cost_usd - total(estimate)), 0, s.cost_status, started_at, ifnull(last_activity_at, started_at)
  FROM sessions AS s LEFT JOIN by_model ON session_id = id GROUP BY id
)
SELECT session_id, model, total(calls), total(input), total(output), total(cached), total(written), total(cost),
  total(cost) > 0 OR total(cost_status != 'unknown') > 0, ifnull(min(first_seen), 0), ifnull(max(last_seen), 0)
FROM (SELECT * FROM by_model UNION ALL SELECT * FROM remainder WHERE input > 0 OR output > 0) GROUP BY session_id, model`

func (h *home) readUsage(ctx context.Context) (err error) {
	h.usage, err = sqlite.Collect(ctx, h.db, func(u *modelUsage) []any {
		return []any{&u.session, &u.model, &u.calls, &u.input, &u.output, &u.cached, &u.cacheWrites, &u.cost, &u.priced, &u.first, &u.last}
	}, usageQuery)
	for i := range h.usage {
		h.usage[i].conversation = h.bySession[h.usage[i].session]
	}
	return err
}
