package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/xslices"
)

// previewRows is how much of each widget a publish shows.
const previewRows = 15

type publishArguments struct {
	Spec         object         `json:"spec,omitempty" jsonschema_description:"The whole blueprint, as graft_capabilities describes it."`
	Edits        []service.Edit `json:"edits,omitempty" jsonschema_description:"Instead of spec, for a revision: parts to put or remove by id."`
	FeatureID    string         `json:"feature_id,omitempty" jsonschema_description:"The feature to revise. Leave out for a new one."`
	BaseRevision int            `json:"base_revision,omitempty" jsonschema:"minimum=1" jsonschema_description:"With feature_id: its current revision."`
	Note         string         `json:"note,omitempty" jsonschema:"maxLength=200" jsonschema_description:"A line for the feature's history."`
	DryRun       bool           `json:"dry_run,omitempty" jsonschema_description:"Check and show it without saving."`
	onPage
}

func publishTool() Tool {
	return define(Tool{
		Name: "graft_publish",
		Description: "Add or revise a feature in one of the user's apps. Saves a JSON blueprint, which then shows inside the app's " +
			"own pages; read graft_capabilities first. Returns what the user now sees, and warnings to act on. " +
			"To change a feature, pass its feature_id and base_revision instead of making a second one. It changes no task.",
		Destructive: true,
	}, publish)
}

func publish(ctx context.Context, s service.Agent, a publishArguments) (reply, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	p := service.Publication{Edits: a.Edits, ID: a.FeatureID, Base: a.BaseRevision, Note: a.Note, DryRun: a.DryRun, ViewRequest: a.viewRequest(), Refresh: inTime}
	p.ViewRequest.Limit = previewRows
	if a.Spec != nil {
		p.Document, _ = json.Marshal(a.Spec) // it came from JSON
	}
	feature, result, err := s.Publish(ctx, p)
	if err != nil {
		return nil, err
	}
	warnings := slices.Concat(blueprint.Problems{}, result.BlueprintWarnings, pageWarnings(feature, p.ViewRequest.Page), listWarnings(ctx, s, feature), consentWarnings(ctx, feature))
	shown := []rune(export.View(result.View))
	return fitted(len(shown), func(kept int) reply {
		r := withAge(reply{"places": feature.Plan.Places(), "text": clip(string(shown), kept), "warnings": warningLines(warnings)}, result)
		r["actions"] = offeredActions(result)
		if len(result.Watches) > 0 {
			r["watches"] = watchPreviews(result.Watches, result.Zone)
		}
		if a.DryRun {
			r["dry_run"] = true
		} else {
			r["feature_id"], r["revision"] = feature.ID, feature.Revision
		}
		return r.untrusted()
	}), nil
}

func (a publishArguments) check() error {
	var problems blueprint.Problems
	if (a.Spec == nil) == (len(a.Edits) == 0) {
		problems.Add("/spec", "give either spec or edits", "")
	}
	if a.FeatureID == "" && (a.BaseRevision != 0 || len(a.Edits) > 0) {
		problems.Add("/feature_id", "a revision needs feature_id", "graft_list gives it")
	}
	if a.FeatureID != "" && a.BaseRevision == 0 {
		problems.Add("/base_revision", "a revision needs base_revision", "graft_list gives the current one")
	}
	return problems.Err()
}

// offeredActions lists, by widget, its buttons and the fields that can be changed in place or by dragging.
func offeredActions(result *service.ViewResult) map[string][]string {
	offered := map[string][]string{}
	for _, w := range result.Widgets {
		for _, action := range w.Actions {
			offered[w.ID] = append(offered[w.ID], action.Type)
		}
		for _, field := range w.Fields {
			if field.Edit != nil {
				offered[w.ID] = append(offered[w.ID], "edit or drag "+field.Name)
			}
		}
	}
	return offered
}

// pageWarnings says when a feature that appears only in a record's page was tried without one.
func pageWarnings(feature *service.Feature, page view.Page) blueprint.Problems {
	missing := feature.PageKey()
	if missing == "" || len(page) > 0 {
		return nil
	}
	return blueprint.Problems{{
		Message: fmt.Sprintf("it appears in a %s's page, but the text here is for no %[1]s in particular", missing),
		Hint:    fmt.Sprintf("pass %s to see what the user will", missing),
	}}
}

// listWarnings says when the user will not see the feature, or will see two of its name.
func listWarnings(ctx context.Context, s service.Agent, feature *service.Feature) blueprint.Problems {
	var problems blueprint.Problems
	if feature.Hidden || feature.Archived {
		problems.Add("", "the feature is hidden or archived, so no page shows it", "graft_manage brings it back")
	}
	if feature.Unlisted {
		problems.Add("/feature_id", "this was only shown in a chat, so no page shows it and no watch runs", "to add it to the app, publish its spec without feature_id")
	}
	if feature.Released > 0 {
		problems.Add("", fmt.Sprintf("the people it is shared with keep revision %d until the user releases this one in the pane", feature.Released), "tell the user")
	}
	if feature.Revision != 1 {
		return problems
	}
	all, _ := s.Features(ctx) // the feature is saved, which a failure here must not deny
	for _, other := range all {
		if other.ID != feature.ID && other.Title == feature.Title && !other.Archived && other.SharedBy == "" {
			problems.Add("/title", "the feature "+other.ID+" has this title too", "if you meant to revise it, archive this one with graft_manage")
		}
	}
	return problems
}

func warningLines(warnings blueprint.Problems) []string {
	const most, longest = 30, 400
	lines := xslices.Map(warnings[:min(len(warnings), most)], func(p blueprint.Problem) string { return clip(p.String(), longest) })
	if len(warnings) > most {
		lines = append(lines, fmt.Sprintf("[cut: %d more warnings]", len(warnings)-most))
	}
	return lines
}
