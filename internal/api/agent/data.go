package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/xslices"
)

const (
	defaultSample = 12
	// rowsPerCall is the most rows that one call asks the engine for; MaxResult usually cuts sooner.
	rowsPerCall = 200
)

type dataArguments struct {
	SampleSize int      `json:"sample_size,omitempty" jsonschema:"minimum=1,maximum=50" jsonschema_description:"Sample rows in the overview; 12 by default."`
	Queries    []object `json:"queries,omitempty" jsonschema_description:"Queries as in a blueprint. The last one's rows are returned."`
	Fields     []string `json:"fields,omitempty" jsonschema_description:"With queries: the fields or paths to return. Default: all that are cheap to read."`
	App        string   `json:"app,omitempty" jsonschema_description:"The app, if not the main one."`
	Uses       []string `json:"uses,omitempty" jsonschema_description:"With queries: as in a blueprint."`
	FeatureID  string   `json:"feature_id,omitempty" jsonschema_description:"A saved feature to read."`
	Widget     string   `json:"widget,omitempty" jsonschema_description:"With feature_id: one widget's id."`
	Format     string   `json:"format,omitempty" jsonschema:"enum=markdown,enum=html" jsonschema_description:"With feature_id: its whole report, to paste or send."`
	Changes    []object `json:"changes,omitempty" jsonschema_description:"What if: with feature_id or queries, see them as they would be after these changes, written as for graft_propose. Nothing is proposed."`
	Offset     int      `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"The next_offset of the call before."`
	waiting
	onPage
}

func dataTool() Tool {
	return define(Tool{
		Name: "graft_data",
		Description: "Read the user's tasks or issues, or what a feature shows. With no arguments: projects, people, columns, " +
			"counts and sample rows, with their ids. With queries: the last one's rows. With feature_id: what that feature " +
			"shows now, the owner's notes, ticks, tables and a card's answer included.",
		ReadOnly: true,
	}, data)
}

func data(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	switch {
	case a.Queries != nil && a.FeatureID != "":
		return nil, refusal("/queries", "give either queries or feature_id", "")
	case a.Widget != "" && a.FeatureID == "":
		return nil, refusal("/widget", "widget needs feature_id", "")
	case a.Format != "" && (a.FeatureID == "" || a.Widget != ""):
		return nil, refusal("/format", "format needs feature_id, and no widget", "")
	case a.Changes != nil && (a.Format != "" || a.Queries == nil && a.FeatureID == ""):
		return nil, refusal("/changes", "changes needs feature_id or queries, and no format: a report is always of the present", "")
	case a.Fields != nil && a.Queries == nil:
		return nil, refusal("/fields", "fields needs queries", "")
	case a.Offset > 0 && a.Queries == nil && a.Widget == "":
		return nil, refusal("/offset", "offset needs queries, or feature_id and widget", "")
	case a.WaitSeconds > 0 && (a.FeatureID == "" || a.Widget != "" || a.Format != ""):
		return nil, refusal("/wait_seconds", "wait_seconds needs a card's feature_id, and no widget or format", "")
	case a.WaitSeconds > 0:
		return awaitAnswer(ctx, s, a)
	case a.Queries != nil:
		return queryData(ctx, s, a)
	case a.FeatureID != "":
		return featureData(ctx, s, a)
	default:
		return overview(ctx, s, a)
	}
}

func queryData(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	query, err := compileQuery(s, a.App, a.Queries, object{"fields": append([]string{}, a.Fields...), "uses": append([]string{}, a.Uses...)})
	if err != nil {
		return nil, err
	}
	request := a.viewRequest()
	request.Limit, request.Offset, request.Warn = rowsPerCall, a.Offset, true
	show, about, err := afterChanges(ctx, s, a.App, a, query.Run, query.After)
	if err != nil {
		return nil, err
	}
	result, err := show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	return rowsReply(result, result.Rows, about)
}

// compileQuery compiles a blueprint.AdHocQuery of some queries and its other keys. The last query needs no id.
func compileQuery(s service.Agent, app string, queries []object, keys object) (*service.Query, error) {
	if len(queries) > 0 {
		last := queries[len(queries)-1]
		if _, named := last["id"].(string); !named {
			last["id"] = "result"
		}
	}
	keys["queries"] = queries
	document, err := json.Marshal(keys)
	if err != nil {
		return nil, err
	}
	return s.Query(app, document)
}

func featureData(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	feature, err := s.Feature(ctx, a.FeatureID)
	if err != nil {
		return nil, err
	}
	if a.Format != "" {
		return report(ctx, s, feature, a)
	}
	show, about, err := afterChanges(ctx, s, feature.App, a, feature.Show, feature.After)
	if err != nil {
		return nil, err
	}
	if a.Widget != "" {
		return widgetRows(ctx, feature, show, about, a)
	}
	request := a.viewRequest()
	request.Limit = cmp.Or(a.SampleSize, defaultSample)
	result, err := show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	answers, err := answersOf(ctx, s, feature)
	if err != nil {
		return nil, err
	}
	return fitted(request.Limit, func(kept int) reply {
		widgets := make([]reply, len(result.Widgets))
		for i, w := range result.Widgets {
			widgets[i] = pageOf(w, kept)
			maps.Copy(widgets[i], reply{"id": w.ID, "type": w.Type, "state": w.State})
		}
		r := reply{"feature_id": feature.ID, "revision": feature.Revision, "widgets": widgets}
		maps.Copy(r, answers)
		maps.Copy(r, about)
		if feature.SharedBy != "" {
			r["shared_by"] = feature.SharedBy
		}
		return withAge(r, result).untrusted().ofFeatures(feature.Feature)
	}), nil
}

// answersOf gives a card's answer, which is null until it is final, and the last one to an earlier revision.
func answersOf(ctx context.Context, s service.Agent, feature *service.Feature) (reply, error) {
	current, earlier, err := s.Answers(ctx, feature.ID)
	answers := reply{}
	if current != nil || feature.Plan.IsCard() {
		answers["answer"] = current
	}
	if current == nil && earlier != nil {
		answers["earlier_answer"] = earlier
	}
	return answers, err
}

func widgetRows(ctx context.Context, feature *service.Feature, show showable, about reply, a dataArguments) (reply, error) {
	ids := xslices.Map(feature.Spec.Widgets, func(w blueprint.Widget) string { return w.ID })
	if !slices.Contains(ids, a.Widget) {
		return nil, unknown("/widget", "widget", a.Widget, ids)
	}
	request := a.viewRequest()
	request.Only, request.Limit = a.Widget, rowsPerCall
	request.Viewer.Widgets = map[string]view.WidgetState{a.Widget: {Offset: a.Offset}}
	result, err := show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	if len(result.Widgets) == 0 {
		return nil, errors.New("the widget's when condition hides it with these controls, on this page")
	}
	w := result.Widgets[0]
	// A page past the end falls back to the last one, and a chart gives all its rows at once.
	skipped := min(max(a.Offset-w.Offset, 0), len(w.Rows))
	w.Rows, w.Offset = w.Rows[skipped:], w.Offset+skipped
	return rowsReply(result, w, about)
}

// rowsReply gives as many of one part of a result's rows as fit.
func rowsReply(result *service.ViewResult, rows view.Widget, about reply) (reply, error) {
	if err := checkReady(result, rows); err != nil {
		return nil, err
	}
	return fitted(min(len(rows.Rows), rowsPerCall), func(kept int) reply {
		r := withAge(pageOf(rows, kept), result)
		maps.Copy(r, about)
		r["warnings"] = warningLines(result.BlueprintWarnings)
		return r.untrusted()
	}), nil
}

// checkReady fails if one of these parts of a result has failed or is waiting for data.
func checkReady(result *service.ViewResult, parts ...view.Widget) error {
	if result.Draft != nil && result.Draft.Loading {
		parts = []view.Widget{{State: view.Loading}}
	}
	for _, part := range parts {
		switch part.State {
		case view.Failed:
			return errors.New(part.Message)
		case view.Loading:
			return fmt.Errorf("the data is not whole yet; call again to go on. %s", caveats(result))
		}
	}
	return nil
}

// overview gives the rows of each table of the app's own survey under its id.
func overview(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	catalog, err := s.Catalog(a.App)
	if err != nil {
		return nil, err
	}
	if catalog.Overview == nil {
		return nil, refusal("/queries", "this app has no overview", "pass queries")
	}
	feature, err := s.Draft(catalog.Overview)
	if err != nil {
		return nil, err
	}
	request := a.viewRequest()
	request.Limit = rowsPerCall
	result, err := feature.Show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	if err := checkReady(result, result.Widgets...); err != nil {
		return nil, err
	}
	return fitted(rowsPerCall, func(kept int) reply {
		r := withAge(reply{"zone": result.Zone, "today": result.Today}, result)
		if setUp := s.Catalogs(); len(setUp) > 1 {
			r["app"], r["apps"] = catalog.App, xslices.Map(setUp, func(c *blueprint.Catalog) string { return c.App })
		}
		var cut []string
		for _, w := range result.Widgets {
			rows := w.Rows[:min(kept, len(w.Rows))]
			switch {
			case w.Type == "metrics":
				r[w.ID] = append(w.Rows, view.Row{})[0]
				continue
			case w.ID == "sample":
				rows = rows[:min(cmp.Or(a.SampleSize, defaultSample), len(rows))]
			case len(rows) < w.Total:
				cut = append(cut, fmt.Sprintf("%s: %d of %d; pass queries for the rest", w.ID, len(rows), w.Total))
			}
			r[w.ID] = xslices.Map(rows, clipRow)
		}
		if cut != nil {
			r["cut"] = cut
		}
		return r.untrusted()
	}), nil
}
