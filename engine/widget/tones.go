package widget

import (
	"fmt"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

// MaxToneRules bounds one list of tone rules.
const MaxToneRules = 20

type toneRules []toneRule

type toneRule struct {
	when *query.Expr // nil always holds
	tone view.Tone
}

func (b *Builder) toneRules(key string, rules []blueprint.ToneRule) toneRules {
	if !b.within(key, len(rules), MaxToneRules) {
		return nil
	}
	var compiled toneRules
	for i, rule := range rules {
		at := fmt.Sprintf("%s/%d", key, i)
		if rule.When == "" && i < len(rules)-1 {
			b.Problem(at, "a rule with no condition hides the rules after it", "put it last")
		}
		compiled = append(compiled, toneRule{b.Condition(at+"/when", rule.When), view.Tone(rule.Tone)})
	}
	return compiled
}

// of gives each row the tone of the first rule that holds.
func (rules toneRules) of(rows *query.Rows) ([]view.Tone, error) {
	tones := make([]view.Tone, rows.Len())
	for _, rule := range rules {
		holds, err := truths(rows, rule.when)
		if err != nil {
			return nil, err
		}
		for i := range tones {
			if tones[i] == "" && holds[i] {
				tones[i] = rule.tone
			}
		}
	}
	return tones, nil
}

// truths says of each row whether a condition is true. No condition always is.
func truths(rows *query.Rows, condition *query.Expr) ([]bool, error) {
	holds := xslices.Repeat(true, rows.Len())
	if condition == nil {
		return holds, nil
	}
	column, err := rows.Eval(condition)
	if err != nil {
		return nil, err
	}
	for i, truth := range column.(table.Bools) {
		holds[i] = truth == table.True
	}
	return holds, nil
}
