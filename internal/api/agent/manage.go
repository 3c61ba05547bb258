package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"graft/blueprint"
	"graft/internal/service"
	"graft/internal/xslices"
)

type manageArguments struct {
	Action    string   `json:"action" jsonschema:"enum=history,enum=restore,enum=rename,enum=reorder,enum=group,enum=hide,enum=show,enum=archive,enum=unarchive,enum=export,enum=import,enum=copy,enum=add_template,enum=draft_source"`
	FeatureID string   `json:"feature_id,omitempty" jsonschema_description:"Needed by all but reorder, import, add_template and draft_source."`
	Revision  int      `json:"revision,omitempty" jsonschema:"minimum=1" jsonschema_description:"restore: the one to bring back. history: the one whose diff to show."`
	Title     string   `json:"title,omitempty" jsonschema_description:"rename: the new title."`
	Group     string   `json:"group,omitempty" jsonschema_description:"group: its heading in the sidebar. Leave out for the default."`
	Order     []string `json:"order,omitempty" jsonschema_description:"reorder: the feature ids to put first."`
	Spec      object   `json:"spec,omitempty" jsonschema_description:"import: what export gave."`
	Bind      object   `json:"bind,omitempty" jsonschema_description:"import: a record id for each ref that is missing or ambiguous here."`
	Update    bool     `json:"update,omitempty" jsonschema_description:"import: save it as the next revision of feature_id."`
	Tables    bool     `json:"tables,omitempty" jsonschema_description:"export: with the rows of its own tables, if the user asks for them."`
	Template  string   `json:"template,omitempty" jsonschema_description:"add_template: a name from graft_list."`
	Source    string   `json:"source,omitempty" jsonschema_description:"draft_source: its name."`
	Manifest  object   `json:"manifest,omitempty" jsonschema_description:"draft_source: see graft_capabilities' topic sources."`
}

func manageTool() Tool {
	return define(Tool{
		Name: "graft_manage",
		Description: "Restore, rename, hide, archive, copy or export a feature. Also shows its history, reorders and groups features, " +
			"adds a template, and drafts a source of outside data for the user to review. Nothing is deleted, and no task changes.",
		Destructive: true,
	}, manage)
}

func manage(ctx context.Context, s service.Agent, a manageArguments) (reply, error) {
	if key := a.missing(); key != "" {
		return nil, refusal("/"+key, fmt.Sprintf("%s needs %s", a.Action, key), "")
	}
	switch a.Action {
	case "history":
		return history(ctx, s, a)
	case "draft_source":
		return draftSource(ctx, s, a.Source, a.Manifest)
	case "export":
		export := s.Export
		if a.Tables {
			export = s.ExportWithTables
		}
		document, err := export(ctx, a.FeatureID)
		return reply{"spec": json.RawMessage(document)}.untrusted(), err
	}
	var match *service.ImportMatch
	if a.Action == "import" && !a.Update {
		match, _ = s.MatchImport(ctx, a.command().Document) // it only adds a hint
	}
	done, err := s.Manage(ctx, a.command())
	r := reply{}
	if done.ID != "" {
		r = standing(done.Feature).untrusted()
	} else if a.FeatureID != "" {
		r["feature_id"] = a.FeatureID
	}
	if match != nil {
		r["similar"] = fmt.Sprintf("this looks like a version of %s; to update that instead, import with update and its feature_id, and archive this copy", match.ID)
	}
	if done.Warnings != nil {
		r["warnings"] = xslices.Map(done.Warnings, func(warning blueprint.Message) string { return warning.Text })
	}
	return r, err
}

func (a manageArguments) command() service.Command {
	c := service.Command{Action: service.Action(a.Action), ID: a.FeatureID, Title: a.Title, Revision: a.Revision, Order: a.Order, Group: a.Group, Bind: a.Bind, Update: a.Update, Refresh: inTime}
	c.Document, _ = json.Marshal(a.Spec) // it came from JSON
	if c.Action == service.AddTemplate {
		c.ID = a.Template
	}
	return c
}

// missing names the argument that the action needs and lacks.
func (a manageArguments) missing() string {
	switch {
	case a.Action == "reorder":
		return unless(len(a.Order) > 0, "order")
	case a.Action == "import" && (a.Spec == nil || !a.Update):
		return unless(a.Spec != nil, "spec")
	case a.Action == "draft_source":
		return cmp.Or(unless(a.Source != "", "source"), unless(a.Manifest != nil, "manifest"))
	case a.Action == "add_template":
		return unless(a.Template != "", "template")
	case a.Action == "restore" && a.Revision == 0:
		return "revision"
	case a.Action == "rename" && a.Title == "":
		return "title"
	default:
		return unless(a.FeatureID != "", "feature_id")
	}
}

func unless(given bool, key string) string {
	if given {
		return ""
	}
	return key
}

// history gives the diff of one revision only: the newest, or the one asked for.
func history(ctx context.Context, s service.Agent, a manageArguments) (reply, error) {
	revisions, err := s.History(ctx, a.FeatureID)
	if err != nil {
		return nil, err
	}
	newest, oldest := revisions[0].Revision, revisions[len(revisions)-1].Revision
	if a.Revision > newest || a.Revision > 0 && a.Revision < oldest {
		return nil, refusal("/revision", fmt.Sprintf("%s has revisions %d to %d", a.FeatureID, oldest, newest), "")
	}
	if a.Revision > 0 {
		revisions = revisions[newest-a.Revision:]
	}
	revisions[0].Diff = clip(revisions[0].Diff, MaxResult/3)
	for i := 1; i < len(revisions); i++ {
		revisions[i].Diff = ""
	}
	return fitted(len(revisions), func(kept int) reply {
		r := reply{"feature_id": a.FeatureID, "revisions": revisions[:kept]}
		if kept < len(revisions) {
			r["cut"] = fmt.Sprintf("revisions 1 to %d; pass revision to start there", len(revisions)-kept)
		}
		return r.untrusted()
	}), nil
}
