package edit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/internal/xslices"
	"graft/review"
)

// request is a change that is well formed. Whether Kanboard allows it is not yet known.
type request struct {
	blueprint.Change
	kind *blueprint.ActionType
	// args holds each value given: nil, a string, a float64, a time.Time, or an int64 for an id.
	args map[string]any
}

func (r request) text(param string) string {
	text, _ := r.args[param].(string)
	return text
}

func (r request) number(param string) float64 {
	n, _ := r.args[param].(float64)
	return n
}

func parseAll(catalog *blueprint.Catalog, changes []blueprint.Change, zone *time.Location) ([]request, error) {
	var problems blueprint.Problems
	requests := make([]request, len(changes))
	for i, change := range changes {
		var found blueprint.Problems
		requests[i], found = parse(catalog, change, zone)
		for _, problem := range found {
			problem.Path = fmt.Sprintf("/changes/%d%s", i, problem.Path)
			problems = append(problems, problem)
		}
	}
	return requests, problems.Err()
}

func parse(catalog *blueprint.Catalog, change blueprint.Change, zone *time.Location) (request, blueprint.Problems) {
	var problems blueprint.Problems
	kind, known := catalog.Action(change.Action)
	if !known {
		names := xslices.Map(catalog.Actions, func(a blueprint.ActionType) string { return a.Name })
		problems.Add("/action", fmt.Sprintf("there is no action %.60q", change.Action), blueprint.Suggest(change.Action, names))
		return request{}, problems
	}
	if change.Record.Number() <= 0 || change.Record.Number() > math.MaxInt32 {
		problems.Add("/"+kind.Key, fmt.Sprintf("%s needs the id of a %s", kind.Name, kind.Key), "a whole number, without quotes")
	}
	r := request{Change: change, kind: kind, args: map[string]any{}}
	for _, param := range kind.Params {
		if refusal := r.take(param, zone); refusal != nil {
			problems.AddSentence("/"+param.Name, refusal.Reason, param.Doc)
		}
	}
	names := xslices.Map(kind.Params, func(p blueprint.Param) string { return p.Name })
	for _, name := range slices.Sorted(maps.Keys(change.Values)) {
		if !slices.Contains(names, name) {
			problems.Add(blueprint.Pointer(name), fmt.Sprintf("%s takes no %.60q", kind.Name, name), blueprint.Suggest(name, names))
		}
	}
	if len(problems) == 0 && len(r.args) == 0 && len(names) > 0 {
		problems.AddSentence("", blueprint.Say("Fill in at least one value."), "give "+strings.Join(names, " or "))
	}
	return r, problems
}

// take reads one parameter into args.
func (r request) take(param blueprint.Param, zone *time.Location) *review.Refusal {
	given, isGiven := r.Values[param.Name]
	if param.Optional && (!isGiven || !param.Clearable && (given == nil || given == "")) {
		return nil
	}
	if !isGiven {
		return refuse("A value is missing.")
	}
	value, refusal := convert(param, given, zone)
	switch {
	case refusal != nil:
		return refusal
	case value == nil && !param.Clearable && !param.Optional:
		return refuse("This value cannot be empty.")
	case value != nil || param.Clearable:
		r.args[param.Name] = value
	}
	return nil
}
