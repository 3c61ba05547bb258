package widget

import (
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

var (
	needsAnswer    = blueprint.Say("This needs an answer.")
	needsTick      = blueprint.Say("This must be ticked.")
	needsEveryTick = blueprint.Say("Every item must be ticked.")
	notAccepted    = blueprint.Say("This value is not accepted here.")
)

// problems says what is wrong with an input's answers. labels names the rows, if the form has any.
func (in *input) problems(rows *query.Rows, s *settled, labels []string) (problems []view.InputProblem, err error) {
	passes := slices.Repeat(table.Bools{table.True}, rows.Len())
	if in.check != nil {
		column, err := rows.Eval(in.check)
		if err != nil {
			return nil, err
		}
		passes = column.(table.Bools)
	}
	for i, c := range s.cells {
		answer, label := c.value, in.Label
		if in.amongRows() {
			answer = s.picked
		} else if labels != nil {
			label = labels[i] + ": " + label
		}
		failed := passes[i] == table.False && c.value != false
		sentence, missing := in.problemOf(answer, c.refusal, failed)
		if sentence == nil || c.hidden {
			continue
		}
		problems = append(problems, view.InputProblem{Entry: c.entry, Label: label, Sentence: *sentence, Missing: missing})
		if in.amongRows() {
			break
		}
	}
	return problems, nil
}

func (in *input) problemOf(answer any, refusal *blueprint.Message, failsCheck bool) (sentence *blueprint.Message, missing bool) {
	items, _ := answer.([]any)
	count := float64(len(items))
	switch {
	case refusal != nil:
		return refusal, false
	case in.Many && in.Min != nil && count < *in.Min:
		return new(blueprint.Say("Choose at least {limit}.", "limit", value.Text(*in.Min))), true
	case in.Many && in.Max != nil && count > *in.Max:
		return new(blueprint.Say("Choose at most {limit}.", "limit", value.Text(*in.Max))), false
	case in.Required && in.Type == "toggle" && answer == false:
		return &needsTick, true
	case in.Required && (isBlank(answer) || in.Type == inputReveal && answer == false):
		return &needsAnswer, true
	case !failsCheck || isBlank(answer):
		return nil, false
	case in.Problem == "":
		return &notAccepted, false
	}
	// The blueprint's own words are not translated, whatever they are.
	return &blueprint.Message{Text: in.Problem, Template: "{text}", Args: map[string]string{"text": in.Problem}}, false
}
