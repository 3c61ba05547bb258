package past_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/testkit/historytest"
	"graft/internal/xslices"
)

var (
	catalog = kanboard.Catalog()
	// now is noon on a Wednesday, west of Greenwich.
	now = time.Date(2027, time.March, 10, 12, 0, 0, 0, time.FixedZone("west", -5*60*60))
)

// home is a world with its history stored.
type home struct {
	*historytest.World
	t       *testing.T
	options past.Options
	reader  *past.Reader
	page    view.Page
}

// record stores a world's log, after any changes to it.
func record(t *testing.T, w *historytest.World, changes ...func(*history.Log)) *home {
	t.Helper()
	db, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	h := &home{World: w, t: t}
	h.options = past.Options{Store: history.Store{DB: db, Site: "https://tracker.example/"}, Catalog: catalog, CacheDir: t.TempDir(), Now: func() time.Time { return w.Now }}
	h.reader = past.NewReader(h.options)
	log := w.Log(w.Tasks, catalog.History.Kept)
	for _, change := range changes {
		change(log)
	}
	h.add(log)
	return h
}

func (h *home) add(log *history.Log) {
	if err := h.options.Store.Add(h.t.Context(), log); err != nil {
		h.t.Fatal(err)
	}
}

func compile(rest string) (*engine.Plan, error) {
	doc, err := blueprint.Read([]byte(`{"version": 1, "title": "Test", "app": "kanboard", ` + rest + `}`))
	if err != nil {
		return nil, err
	}
	return engine.Compile(doc, catalog)
}

func (h *home) evaluate(rest string, viewer view.Viewer) engine.Output {
	h.t.Helper()
	plan, err := compile(rest)
	if err != nil {
		h.t.Fatalf("%s: %v", rest, err)
	}
	reading, err := h.reader.Read(h.t.Context(), connectors.Need{Fields: plan.Fields(), Page: h.page, PageOnly: plan.PageOnly()}, h.Present())
	if err != nil {
		h.t.Fatal(err)
	}
	out, err := plan.Evaluate(h.t.Context(), engine.Input{Snapshot: reading.Snapshot, Now: h.Now, Page: h.page, Viewer: viewer, Limit: -1, Warn: true})
	if err != nil || len(out.Errors) > 0 {
		h.t.Fatalf("%s: %v %v", rest, err, out.Errors)
	}
	return out
}

// tableOf is the rest of a blueprint that shows some fields of the query q. queries is its steps, or a list of queries.
func tableOf(queries string, fields ...string) string {
	if !strings.HasPrefix(queries, "[") {
		queries = `[{"id": "q", ` + queries + `}]`
	}
	columns, _ := json.Marshal(xslices.Map(fields, func(field string) blueprint.Column { return blueprint.Column{Field: field} }))
	return fmt.Sprintf(`"queries": %s, "widgets": [{"id": "w", "type": "table", "query": "q", "columns": %s}]`, queries, columns)
}

// ask gives a query's rows, with - for what is missing, and what it says is not known.
func (h *home) ask(queries string, fields ...string) (rows []string, unknown string) {
	h.t.Helper()
	w := h.evaluate(tableOf(queries, fields...), view.Viewer{}).View.Widgets[0]
	for _, row := range w.Rows {
		rows = append(rows, line(xslices.Map(fields, func(field string) any { return row[field] })...))
	}
	return rows, strings.Join(export.Unknown(w), " ")
}

func line(cells ...any) string {
	return strings.Join(xslices.Map(cells, func(cell any) string {
		if cell == nil {
			return "-"
		}
		return value.Text(cell)
	}), "|")
}

// expect checks a query's rows, joined by semicolons, and that it says something of what is not known only if that is wanted.
func (h *home) expect(wantRows, wantUnknown, queries string, fields ...string) {
	h.t.Helper()
	rows, unknown := h.ask(queries, fields...)
	if got := strings.Join(rows, "; "); got != wantRows || !strings.Contains(unknown, wantUnknown) || wantUnknown == "" && unknown != "" {
		h.t.Errorf("%s\n got %s\n     %s\nwant %s\n     %s", queries, got, unknown, wantRows, wantUnknown)
	}
}

// written is a time as a row holds it. 0 is missing.
func written(seconds int64) any {
	if seconds == 0 {
		return nil
	}
	return time.Unix(seconds, 0).In(now.Location()).Format(time.RFC3339)
}
