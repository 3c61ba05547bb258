package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/xslices"
)

type proposeArguments struct {
	Changes []object `json:"changes,omitempty" jsonschema_description:"Such as {\"task\": 7, \"action\": \"reassign\", \"owner\": 3} or {\"task\": 8, \"action\": \"set_due\", \"date\": \"2027-03-10\"}."`
	Queries []object `json:"queries,omitempty" jsonschema_description:"Instead of changes: queries as in a blueprint. Every row of the last one gets the change."`
	Change  object   `json:"change,omitempty" jsonschema_description:"With queries, such as {\"action\": \"shift_due\", \"days\": 7}. Its compute holds an expression by parameter, for values that differ by row."`
	Reason  string   `json:"reason,omitempty" jsonschema_description:"Why, for the owner to read."`
	App     string   `json:"app,omitempty" jsonschema_description:"The app, if not the main one."`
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
	app, err := s.App(a.App)
	if err != nil {
		return nil, err
	}
	var selected service.Selected
	extra := reply{"next": ownerConfirms}
	switch {
	case a.Changes != nil && a.Queries == nil && a.Change == nil:
		selected.Changes = listedChanges(app.Catalog(), a.Changes)
	case a.Changes == nil && a.Queries != nil && a.Change != nil:
		selected, err = queriedChanges(ctx, s, app.Catalog(), a, extra)
	default:
		err = refusal("/changes", "give either changes, or queries and one change", "")
	}
	if err != nil {
		return nil, err
	}
	opened, err := s.ProposeSelected(ctx, a.App, selected, a.Reason)
	if err != nil {
		return nil, err
	}
	return reviewReply(opened, 0, extra), nil
}

// listedChanges refuses nothing: the app names an unknown action or a lacking id together with every other fault.
func listedChanges(catalog *blueprint.Catalog, listed []object) []blueprint.Change {
	return xslices.Map(listed, func(values object) blueprint.Change {
		change := blueprint.Change{Action: takeAction(values), Values: values}
		if action, known := catalog.Action(change.Action); known {
			change.Record = blueprint.IDOf(values[action.Key])
			delete(values, action.Key)
		}
		return change
	})
}

// takeAction removes the name of a change's action from its values.
func takeAction(values object) string {
	name, _ := values["action"].(string)
	delete(values, "action")
	return name
}

// takeNames takes out the records that a change gives by name, which the app looks up in each row's project.
// It leaves an id in the place of each, since a blueprint's action takes no name.
func takeNames(catalog *blueprint.Catalog, action *blueprint.ActionType, values object) object {
	names := object{}
	for _, param := range action.Params {
		name, isText := values[param.Name].(string)
		if isText && param.Type.Kind == blueprint.KindRef && catalog.IDType(param.Type.Entity) == blueprint.Number {
			names[param.Name], values[param.Name] = name, 1.0
		}
	}
	return names
}

// queriedChanges runs the change as the action of a table of the rows, all of them selected.
func queriedChanges(ctx context.Context, s *service.Service, catalog *blueprint.Catalog, a proposeArguments, extra reply) (none service.Selected, _ error) {
	name := takeAction(a.Change)
	action, known := catalog.Action(name)
	if !known {
		return none, unknown("/change/action", "action", name, xslices.Map(catalog.Actions, func(a blueprint.ActionType) string { return a.Name }))
	}
	names := takeNames(catalog, action, a.Change)
	declared := object{"type": action.Name, "set": a.Change}
	for _, key := range []string{"compute", "on"} {
		if value, given := a.Change[key]; given {
			declared[key] = value
			delete(a.Change, key)
		}
	}
	feature, err := tableOf(s, a.App, a.Queries, object{"actions": []object{declared}})
	if err != nil {
		return none, moveProblems(moveProblems(err, "/widgets/0/actions/0/set", "/change"), "/widgets/0/actions/0", "/change")
	}
	request := service.ViewRequest{Strict: true, Warn: true, Limit: 1}
	result, err := whole(feature.ShowForProposal(ctx, request, inTime))
	if err != nil {
		return none, err
	}
	if result.Stale {
		return none, errors.New("the rows cannot be picked from old data. " + caveats(result))
	}
	matched := result.Widgets[0]
	if matched.Total == 0 {
		return none, slices.Concat(blueprint.Problems{{Path: "/queries", Message: "no row matches, so there is nothing to propose"}}, queryWarnings(result))
	}
	maps.Copy(extra, withAge(reply{"rows_matched": matched.Total, "warnings": warningLines(queryWarnings(result))}, result))
	selected, err := feature.Select(ctx, request, view.Intent{Widget: tableID, Action: matched.Actions[0].ID, All: true})
	for _, change := range selected.Changes {
		maps.Copy(change.Values, names)
	}
	if skipped := matched.Total - len(selected.Changes); skipped > 0 {
		extra["skipped"] = fmt.Sprintf("%d of the %d rows got no change: the action does not apply to them, or the user may not take it there", skipped, matched.Total)
	}
	return selected, err
}
