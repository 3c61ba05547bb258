package agent

import (
	"cmp"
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

type dataArguments struct {
	SampleSize int      `json:"sample_size,omitempty" jsonschema:"minimum=1,maximum=50" jsonschema_description:"Sample rows in the overview; 12 by default."`
	Queries    []object `json:"queries,omitempty" jsonschema_description:"Queries as in a blueprint. The last one's rows are returned."`
	Fields     []string `json:"fields,omitempty" jsonschema_description:"With queries: the fields or paths to return. Default: all that are cheap to read."`
	App        string   `json:"app,omitempty" jsonschema_description:"With queries: the app, if not the main one."`
	FeatureID  string   `json:"feature_id,omitempty" jsonschema_description:"A saved feature to read."`
	Widget     string   `json:"widget,omitempty" jsonschema_description:"With feature_id: one widget's id."`
	Offset     int      `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"The next_offset of the call before."`
	onPage
}

func dataTool() Tool {
	return define(Tool{
		Name: "graft_data",
		Description: "Read the user's Kanboard tasks, or what a feature shows. With no arguments: projects, people, columns, " +
			"counts and sample rows, with their ids. With queries: the last one's rows. With feature_id: what that feature " +
			"shows now, the owner's notes and ticks included.",
		ReadOnly: true,
	}, data)
}

func data(ctx context.Context, s *service.Service, a dataArguments) (reply, error) {
	switch {
	case a.Queries != nil && a.FeatureID != "":
		return nil, refusal("/queries", "give either queries or feature_id", "")
	case a.Widget != "" && a.FeatureID == "":
		return nil, refusal("/widget", "widget needs feature_id", "")
	case a.Fields != nil && a.Queries == nil:
		return nil, refusal("/fields", "fields needs queries", "")
	case a.Offset > 0 && a.Queries == nil && a.Widget == "":
		return nil, refusal("/offset", "offset needs queries, or feature_id and widget", "")
	case a.Queries != nil:
		return queryData(ctx, s, a)
	case a.FeatureID != "":
		return featureData(ctx, s, a)
	default:
		return overview(ctx, s, a)
	}
}

func queryData(ctx context.Context, s *service.Service, a dataArguments) (reply, error) {
	keys := object{}
	if a.Fields != nil {
		keys["columns"] = xslices.Map(a.Fields, func(field string) blueprint.Column { return blueprint.Column{Field: field} })
	}
	feature, err := tableOf(s, a.App, a.Queries, keys)
	if err != nil {
		for i := range a.Fields {
			err = moveProblems(err, fmt.Sprintf("/widgets/0/columns/%d/field", i), fmt.Sprintf("/fields/%d", i))
		}
		return nil, moveProblems(err, "/widgets/0/columns", "/fields")
	}
	return widgetRows(ctx, feature, tableID, a)
}

func featureData(ctx context.Context, s *service.Service, a dataArguments) (reply, error) {
	feature, err := s.Feature(ctx, a.FeatureID)
	if err != nil {
		return nil, err
	}
	if a.Widget != "" {
		return widgetRows(ctx, feature, a.Widget, a)
	}
	request := a.viewRequest()
	request.Limit = cmp.Or(a.SampleSize, defaultSample)
	result, err := feature.Show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	return fitted(request.Limit, func(kept int) reply {
		widgets := make([]reply, len(result.Widgets))
		for i, w := range result.Widgets {
			widgets[i] = pageOf(w, kept)
			maps.Copy(widgets[i], reply{"id": w.ID, "type": w.Type, "state": w.State})
		}
		return withAge(reply{"feature_id": feature.ID, "revision": feature.Revision, "widgets": widgets}, result).untrusted()
	}), nil
}

func widgetRows(ctx context.Context, feature *service.Feature, id string, a dataArguments) (reply, error) {
	if ids := xslices.Map(feature.Spec.Widgets, func(w blueprint.Widget) string { return w.ID }); !slices.Contains(ids, id) {
		return nil, unknown("/widget", "widget", id, ids)
	}
	request := a.viewRequest()
	request.Only, request.Limit, request.Warn = id, rowsPerCall, a.Queries != nil
	request.Viewer.Widgets = map[string]view.WidgetState{id: {Offset: a.Offset}}
	result, err := whole(feature.Show(ctx, request, inTime))
	if err != nil {
		return nil, err
	}
	w := result.Widgets[0]
	// A page past the end falls back to the last one, and a chart gives all its rows at once.
	skipped := min(max(a.Offset-w.Offset, 0), len(w.Rows))
	w.Rows, w.Offset = w.Rows[skipped:], w.Offset+skipped
	return fitted(min(len(w.Rows), rowsPerCall), func(kept int) reply {
		r := withAge(pageOf(w, kept), result)
		r["warnings"] = warningLines(queryWarnings(result))
		return r.untrusted()
	}), nil
}

// whole fails unless every widget that was asked for is ready.
func whole(result *service.ViewResult, err error) (*service.ViewResult, error) {
	if err != nil {
		return nil, err
	}
	if len(result.Widgets) == 0 {
		return nil, errors.New("the widget's when condition hides it with these controls, on this page")
	}
	for _, w := range result.Widgets {
		switch w.State {
		case view.Failed:
			return nil, errors.New(w.Message)
		case view.Loading:
			return nil, fmt.Errorf("the data is not whole yet; call again to go on. %s", caveats(result))
		}
	}
	return result, nil
}
