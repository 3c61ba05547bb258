package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/service"
)

type proposeArguments struct {
	Changes []object `json:"changes,omitempty" jsonschema_description:"Such as {\"task\": 7, \"action\": \"reassign\", \"owner\": 3} or {\"task\": 8, \"action\": \"set_due\", \"date\": \"2027-03-10\"}."`
	Queries []object `json:"queries,omitempty" jsonschema_description:"Instead of changes: queries as in a blueprint. Every row of the last one gets the change."`
	Change  object   `json:"change,omitempty" jsonschema_description:"With queries, such as {\"action\": \"shift_due\", \"days\": 7}. Its compute holds an expression by parameter, for values that differ by row."`
	Reason  string   `json:"reason,omitempty" jsonschema_description:"Why, for the owner to read."`
}

const ownerConfirms = "Nothing is written yet. The owner confirms or rejects this in Graft's pane, or in their own terminal. " +
	"Tell them it is waiting; graft_reviews gives the outcome."

func proposeTool() Tool {
	return define(Tool{
		Name: "graft_propose",
		Description: "Propose Kanboard task changes for the user to confirm. Reassign, reschedule, move, close, tag, comment, " +
			"create and more, up to 500 at once, by list or by query; graft_capabilities with topic actions lists them. " +
			"It writes nothing: it opens a review that only the user can confirm.",
	}, propose)
}

func propose(ctx context.Context, s *service.Service, a proposeArguments) (reply, error) {
	var changes []blueprint.Change
	var err error
	extra := reply{"next": ownerConfirms}
	switch {
	case a.Changes != nil && a.Queries == nil && a.Change == nil:
		changes, err = listedChanges(s.Apps()[0].Catalog(), a.Changes)
	case a.Changes == nil && a.Queries != nil && a.Change != nil:
		changes, err = queriedChanges(ctx, s, a, extra)
	default:
		err = refusal("/changes", "give either changes, or queries and one change", "")
	}
	if err != nil {
		return nil, err
	}
	opened, err := s.ProposeChanges(ctx, changes, a.Reason)
	if err != nil {
		return nil, err
	}
	return reviewReply(opened, 0, extra), nil
}

func listedChanges(catalog *blueprint.Catalog, listed []object) ([]blueprint.Change, error) {
	var problems blueprint.Problems
	changes := make([]blueprint.Change, len(listed))
	for i, values := range listed {
		path := fmt.Sprintf("/changes/%d", i)
		action, ok := takeAction(catalog, values, path, &problems)
		if !ok {
			continue
		}
		id, _ := values[action.Key].(float64)
		if id < 1 || id != math.Trunc(id) || id > math.MaxInt32 {
			problems.Add(path+"/"+action.Key, fmt.Sprintf("%s needs the id of a %s", action.Name, action.Key), "a whole number, without quotes")
		}
		delete(values, action.Key)
		changes[i] = blueprint.Change{Action: action.Name, Record: int64(id), Values: values}
	}
	return changes, problems.Err()
}

// takeAction removes a change's action from its values.
func takeAction(catalog *blueprint.Catalog, values object, path string, problems *blueprint.Problems) (*blueprint.ActionType, bool) {
	name, _ := values["action"].(string)
	delete(values, "action")
	action, ok := catalog.Action(name)
	if !ok {
		known := table.Map(catalog.Actions, func(a blueprint.ActionType) string { return a.Name })
		problems.Add(path+"/action", fmt.Sprintf("unknown action %q", name), blueprint.Suggest(name, known))
	}
	return action, ok
}

// queriedChanges runs the change as the action of a table of the rows, all of them selected.
func queriedChanges(ctx context.Context, s *service.Service, a proposeArguments, extra reply) ([]blueprint.Change, error) {
	var problems blueprint.Problems
	action, ok := takeAction(s.Apps()[0].Catalog(), a.Change, "/change", &problems)
	if !ok {
		return nil, problems
	}
	declared := object{"type": action.Name, "set": a.Change}
	for _, key := range []string{"compute", "on"} {
		if value, given := a.Change[key]; given {
			declared[key] = value
			delete(a.Change, key)
		}
	}
	feature, err := tableOf(s, "", a.Queries, object{"actions": []object{declared}})
	if err != nil {
		return nil, moveProblems(moveProblems(err, "/widgets/0/actions/0/set", "/change"), "/widgets/0/actions/0", "/change")
	}
	look := service.Look{Strict: true, Warn: true, Limit: 1}
	sight, err := showWhole(ctx, feature, look)
	if err != nil {
		return nil, err
	}
	if sight.Stale {
		return nil, errors.New("the rows cannot be picked from old data. " + caveats(sight))
	}
	matched := sight.Widgets[0]
	if matched.Total == 0 {
		return nil, slices.Concat(blueprint.Problems{{Path: "/queries", Message: "no row matches, so there is nothing to propose"}}, queryDoubts(sight))
	}
	maps.Copy(extra, withAge(reply{"rows_matched": matched.Total, "warnings": warningLines(queryDoubts(sight))}, sight))
	changes, err := feature.Changes(ctx, look, view.Intent{Widget: tableID, Action: matched.Actions[0].ID, All: true})
	if skipped := matched.Total - len(changes); skipped > 0 {
		extra["skipped"] = fmt.Sprintf("%d of the %d rows got no change: the action does not apply to them, or the user may not take it there", skipped, matched.Total)
	}
	return changes, err
}
