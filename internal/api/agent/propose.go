package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/xslices"
	"graft/review"
)

type proposeArguments struct {
	Changes   []object `json:"changes,omitempty" jsonschema_description:"Such as {\"task\": 7, \"action\": \"reassign\", \"owner\": 3} or {\"task\": 8, \"action\": \"set_due\", \"date\": \"2027-03-10\"}."`
	Queries   []object `json:"queries,omitempty" jsonschema_description:"Instead of changes: queries as in a blueprint. Every row of the last one gets the change."`
	Change    object   `json:"change,omitempty" jsonschema_description:"With queries, such as {\"action\": \"shift_due\", \"days\": 7}. Its compute holds an expression by parameter, for values that differ by row. Its then lists further changes."`
	Reason    string   `json:"reason,omitempty" jsonschema_description:"Why, for the owner to read."`
	FeatureID string   `json:"feature_id,omitempty" jsonschema_description:"A saved feature. The result says what it would show after the changes, and so does the review."`
	DryRun    bool     `json:"dry_run,omitempty" jsonschema_description:"Check the changes and show their effect, without opening a review."`
	onPage
	App string `json:"app,omitempty" jsonschema_description:"The app that the tasks are in, if not the main one. Ids differ between apps."`
}

const ownerConfirms = "Nothing is written yet. The owner confirms or rejects this in Graft's pane, or in their own terminal. " +
	"Tell them it is waiting; graft_show displays it, and graft_reviews gives or waits for the outcome."

func proposeTool() Tool {
	return define(Tool{
		Name: "graft_propose",
		Description: "Propose changes to tasks or issues for the user to confirm. Reassign, reschedule, move, close, tag, comment, " +
			"create and more, up to 500 at once, by list or by query; graft_capabilities with topic actions lists them. " +
			"It writes nothing: it opens a review that only the user can confirm.",
	}, propose)
}

func propose(ctx context.Context, s service.Agent, a proposeArguments) (reply, error) {
	catalog, err := s.Catalog(a.App)
	if err != nil {
		return nil, err
	}
	feature, err := featureToShow(ctx, s, catalog, a)
	if err != nil {
		return nil, err
	}
	var selected service.Selected
	extra := reply{"next": ownerConfirms}
	switch {
	case a.Changes != nil && a.Queries == nil && a.Change == nil:
		selected.Changes = listedChanges(catalog, a.Changes)
	case a.Changes == nil && a.Queries != nil && a.Change != nil:
		selected, err = queriedChanges(ctx, s, catalog, a, extra)
	default:
		err = refusal("/changes", "give either changes, or queries and one change", "")
	}
	if err != nil {
		return nil, err
	}
	if a.DryRun {
		return dryRun(ctx, s, feature, selected.Changes, a, extra)
	}
	selected.Setting = review.Setting{Feature: a.FeatureID, Page: a.viewRequest().Page, Controls: a.Controls}
	opened, err := s.ProposeSelected(ctx, a.App, selected, a.Reason)
	if err != nil {
		return nil, err
	}
	if feature != nil {
		if err := addEffect(ctx, feature, opened.Items, a.onPage, extra); err != nil { // which must not hide that the review is open
			extra["effect"] = "It could not be worked out: " + clip(export.Inert(s.Explain(err).Error()), maxError)
		}
	}
	return reviewReply(s, opened, 0, extra), nil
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

// declaredChange writes a change as a widget declares it. Its values are all but those under the keys given.
func declaredChange(action string, change object, keys ...string) object {
	declared := object{"type": action, "set": change}
	for _, key := range keys {
		if value, given := change[key]; given {
			declared[key] = value
			delete(change, key)
		}
	}
	steps, _ := declared["then"].([]any)
	for i, step := range steps {
		if further, isObject := step.(map[string]any); isObject {
			steps[i] = declaredChange(takeAction(further), further, "compute", "on", "when")
		}
	}
	return declared
}

// queriedChanges gives the change for every row of the last query.
func queriedChanges(ctx context.Context, s service.Agent, catalog *blueprint.Catalog, a proposeArguments, extra reply) (none service.Selected, _ error) {
	name := takeAction(a.Change)
	action, known := catalog.Action(name)
	if !known {
		return none, unknown("/change/action", "action", name, xslices.Map(catalog.Actions, func(a blueprint.ActionType) string { return a.Name }))
	}
	declared := declaredChange(action.Name, a.Change, "compute", "on", "then")
	query, err := compileQuery(s, a.App, a.Queries, object{"change": declared})
	if err != nil {
		return none, err
	}
	result, err := query.RunForProposal(ctx, inTime)
	if err != nil {
		return none, err
	}
	if err := checkReady(result, result.Rows); err != nil {
		return none, err
	}
	if result.Stale {
		return none, errors.New("the rows cannot be picked from old data. " + caveats(result))
	}
	matched := result.Rows
	if matched.Total == 0 {
		return none, slices.Concat(blueprint.Problems{{Path: "/queries", Message: "no row matches, so there is nothing to propose"}}, result.BlueprintWarnings)
	}
	maps.Copy(extra, withAge(reply{"rows_matched": matched.Total, "warnings": warningLines(result.BlueprintWarnings)}, result))
	selected, err := query.Select(ctx)
	if skipped := matched.Total - len(xslices.Filter(selected.Changes, func(c blueprint.Change) bool { return !c.Follows })); skipped > 0 {
		extra["skipped"] = fmt.Sprintf("%d of the %d rows got no change: the action does not apply to them, or the user may not take it there", skipped, matched.Total)
	}
	return selected, err
}
