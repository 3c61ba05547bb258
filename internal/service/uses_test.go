package service_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors/hermes"
	"graft/connectors/kanboard"
	"graft/connectors/redmine"
	"graft/connectors/shop"
	"graft/engine"
	"graft/engine/view"
	"graft/fixtures/standin/sample"
	"graft/internal/service"
	"graft/internal/xslices"
)

// usesRig is a watchRig beside the shop. A task's reference is the id of an order.
type usesRig struct {
	*watchRig
	orders      string
	kettle, mug int64
}

const (
	twoOrders = `{"ORD-1": {"item": "SECRET kettle", "price": 35, "status": "open", "notes": ["SECRET note"]}, "ORD-2": {"item": "SECRET mug", "price": 8, "status": "packed"}}`
	withOrder = `{"id": "q", "from": "open_tasks", "join": [{"from": "shop.orders", "as": "order", "on": {"reference": "id"}, "required": true}]}`
)

func newUsesRig(t *testing.T) *usesRig {
	r := &usesRig{watchRig: newWatchRig(t), orders: filepath.Join(t.TempDir(), "orders.json")}
	r.writeOrders(twoOrders)
	r.settings = map[string]string{"shop_file": r.orders}
	r.kettle = r.web.AddTask("Pack one", params{"reference": "ORD-1"})
	r.mug = r.web.AddTask("Pack two", params{"reference": "ORD-2"})
	r.web.AddTask("Pack three", params{"reference": "ORD-3"})
	r.after(0)
	return r
}

func (r *usesRig) writeOrders(orders string) { r.must(os.WriteFile(r.orders, []byte(orders), 0o600)) }

// usingShop is the feature launch, with a table of the query q.
func usingShop(queries, columns string, more ...string) []byte {
	fields := xslices.Map(strings.Fields(columns), func(field string) string { return fmt.Sprintf(`{"field": %q}`, field) })
	return fmt.Appendf(nil, `{"version": 1, "title": "Launch", "app": "kanboard", "uses": ["shop"], "places": ["dashboard"], "queries": [%s],
		"widgets": [{"id": "list", "type": "table", "query": "q", "columns": [%s], "actions": [{"type": "set_title", "compute": {"title": "title + '!'"}}]}] %s}`,
		queries, strings.Join(fields, ", "), strings.Join(more, ""))
}

func (r *usesRig) show() *service.ViewResult {
	r.Helper()
	feature, err := r.Feature(r.Context(), "launch")
	r.must(err)
	result, err := feature.Show(r.Context(), service.ViewRequest{}, service.Refresh{})
	r.must(err)
	return result
}

func cells(w view.Widget) string {
	encoded, _ := json.Marshal(xslices.Map(w.Rows, func(row view.Row) []any {
		return xslices.Map(w.Fields, func(f view.Field) any { return row[f.Name] })
	}))
	return string(encoded)
}

func TestEveryAppCanUseEveryOther(t *testing.T) {
	catalogs := []*blueprint.Catalog{engine.NoAppCatalog(), kanboard.Catalog(), redmine.Catalog(), hermes.Catalog(), shop.Catalog()}
	for _, own := range catalogs {
		combined := own.Using(xslices.Filter(catalogs, func(other *blueprint.Catalog) bool { return other != own })...)
		for _, entity := range combined.Entities[len(own.Entities):] {
			if _, err := engine.CompileQuery(blueprint.AdHocQuery{Queries: []blueprint.Query{{ID: "q", From: entity.Name}}}, combined); err != nil {
				t.Errorf("%s using %s: %v", own.App, entity.Name, err)
			}
		}
	}
}

func TestAJoinReadsAnotherAppWithItsDetails(t *testing.T) {
	r := newUsesRig(t)
	result := r.publish(usingShop(withOrder, "title order.price order.shipped order.notes"))
	if got, want := cells(result.Widgets[0]), `[["Pack one",35,false,["SECRET note"]],["Pack two",8,false,[]]]`; got != want {
		t.Errorf("the rows are %s, not %s", got, want)
	}
}

func TestAFeatureWithNoAppReadsTwoApps(t *testing.T) {
	r := newUsesRig(t)
	r.update(r.kettle, params{"owner_id": sample.Dana})
	result := r.publish([]byte(`{"version": 1, "title": "Launch", "app": "none", "uses": ["kanboard", "shop"],
		"controls": [{"id": "status", "type": "select", "label": "Status", "from": "shop", "field": "status"}],
		"queries": [{"id": "q", "from": "kanboard.open_tasks", "join": [{"from": "shop.orders", "as": "order", "on": {"reference": "id"}}],
			"where": "owner.is_me && selected(controls.status, order.status)"}],
		"widgets": [{"id": "list", "type": "table", "query": "q", "columns": [{"field": "title"}, {"field": "order.price"}, {"field": "overdue"}]}]}`))
	if got, want := cells(result.Widgets[0]), `[["Pack one",35,false]]`; got != want || len(result.Controls[0].Options) != 2 {
		t.Errorf("the rows are %s, not %s, and the options are %v", got, want, result.Controls[0].Options)
	}
}

func TestABlueprintsOwnNameWinsOverAUsedOne(t *testing.T) {
	r := newUsesRig(t)
	result := r.publish(usingShop(`{"id": "shop", "from": "open_tasks", "where": "reference == 'ORD-2'"}, {"id": "q", "from": "shop"}`, "title"))
	if got := cells(result.Widgets[0]); got != `[["Pack two"]]` {
		t.Errorf("the rows are %s", got)
	}
}

func TestMistakesInUsesAreNamed(t *testing.T) {
	r := newUsesRig(t)
	valid := string(usingShop(withOrder, "title"))
	for _, c := range []struct{ from, to, want string }{
		{`["shop"]`, `["shopp"]`, `/uses/0`},
		{`["shop"]`, `["shop", "shop"]`, `listed twice`},
		{`["shop"]`, `["shop", "kanboard"]`, `own app`},
		{`["shop"]`, `[]`, `add \"shop\" to uses`},
		{`"shop.orders"`, `"shop.order"`, `shop.orders`},
		{`"app": "kanboard", "uses": ["shop"], "places": ["dashboard"], "queries": [`, `"app": "none", "uses": ["kanboard"], "queries": [{"id": "e", "from": "kanboard.events"}, `, `comes from history`},
		{`"app": "kanboard", "uses": ["shop"], "places": ["dashboard"], "queries": [`, `"app": "shop", "uses": ["kanboard"], "queries": [{"id": "e", "from": "kanboard.tasks", "where": "owner == me"}, `, `owner.is_me`},
		{`"places"`, `"refs": {"x": {"entity": "shop.orders", "id": "ORD-1", "name": "Mug"}}, "places"`, `own app only`},
		{`"places"`, `"tables": [{"id": "x", "columns": [{"id": "o", "type": "shop.orders"}]}], "places"`, `cannot have the type`},
	} {
		_, err := r.Draft([]byte(strings.Replace(valid, c.from, c.to, 1)))
		if problems, _ := json.Marshal(err); !strings.Contains(string(problems), c.want) {
			t.Errorf("with %s: %s does not say %s", c.to, problems, c.want)
		}
	}
}

func TestAUsedAppsTroubleReachesTheViewAndHoldsAWatch(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.price", `, "watches": [`+tellOfRows+`]`))
	r.writeOrders("damaged")
	if result := r.show(); !result.Stale || !strings.Contains(result.Trouble, "Shop") || len(result.Widgets[0].Rows) != 2 {
		t.Errorf("old rows show with stale %v, the trouble %q and %d rows", result.Stale, result.Trouble, len(result.Widgets[0].Rows))
	}
	r.tick("failure: This watch is waiting")
	r.writeOrders(twoOrders)
	r.tick()
	r.writeOrders(strings.Replace(twoOrders, "{", `{"ORD-3": {"item": "Pot", "status": "open"}, `, 1))
	r.tick("Pack three")
}

func TestAUsedAppThatWasNeverReadShowsWhyAndNoEmptyTable(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.price"))
	r.settings["shop_file"] += ".gone"
	r.after(0)
	if shown := r.show().Widgets[0]; shown.State != view.Failed || !strings.Contains(shown.Message, "“Shop” could not be read") {
		t.Errorf("the widget is %s: %s", shown.State, shown.Message)
	}
}
