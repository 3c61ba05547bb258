package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/table"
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
			problems.Add(fmt.Sprintf("/changes/%d%s", i, problem.Path), problem.Message, problem.Hint)
		}
	}
	return requests, problems.Err()
}

func parse(catalog *blueprint.Catalog, change blueprint.Change, zone *time.Location) (request, blueprint.Problems) {
	var problems blueprint.Problems
	kind, known := catalog.Action(change.Action)
	if !known {
		names := table.Map(catalog.Actions, func(a blueprint.ActionType) string { return a.Name })
		problems.Add("/action", fmt.Sprintf("there is no action %.60q", change.Action), blueprint.Suggest(change.Action, names))
		return request{}, problems
	}
	if change.Record <= 0 {
		problems.Add("/"+kind.Key, fmt.Sprintf("%s needs the id of a %s", kind.Name, kind.Key), "a whole number, without quotes")
	}
	r := request{Change: change, kind: kind, args: map[string]any{}}
	for _, param := range kind.Params {
		if err := r.take(param, zone); err != nil {
			problems.Add("/"+param.Name, err.Error(), param.Doc)
		}
	}
	names := table.Map(kind.Params, func(p blueprint.Param) string { return p.Name })
	for _, name := range slices.Sorted(maps.Keys(change.Values)) {
		if !slices.Contains(names, name) {
			problems.Add("/"+pointerEscapes.Replace(name), fmt.Sprintf("%s takes no %.60q", kind.Name, name), blueprint.Suggest(name, names))
		}
	}
	if len(problems) == 0 && len(r.args) == 0 && len(names) > 0 {
		problems.Add("", fmt.Sprintf("%s needs %s", kind.Name, strings.Join(names, " or ")), "")
	}
	return r, problems
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// take reads one parameter into args.
func (r request) take(param blueprint.Param, zone *time.Location) error {
	given, isGiven := r.Values[param.Name]
	if param.Optional && (!isGiven || !param.Clearable && (given == nil || given == "")) {
		return nil
	}
	if !isGiven {
		return fmt.Errorf("%s needs %s", r.Action, param.Name)
	}
	value, err := convert(param, given, zone)
	switch {
	case err != nil:
		return err
	case value == nil && !param.Clearable && !param.Optional:
		return fmt.Errorf("%s cannot be empty", param.Name)
	case value != nil || param.Clearable:
		r.args[param.Name] = value
	}
	return nil
}
