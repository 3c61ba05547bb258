package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

func checkCatalog(t *trial) {
	catalog := t.app.Catalog()
	for _, entity := range catalog.Entities {
		t.checkEntity(catalog, entity)
	}
	for _, action := range catalog.Actions {
		entity, known := catalog.Stored(action.Entity)
		if !known || action.Key == "" || action.Label == "" || action.Doc == "" {
			t.Fatalf("the action %s needs an entity, a key, a label and a doc", action.Name)
		}
		for _, param := range action.Params {
			if _, known := entity.Field(param.Edits); param.Edits != "" && !known {
				t.Errorf("%s edits %s, which is no field of %s", action.Name, param.Edits, entity.Name)
			}
		}
	}
	if (len(catalog.Actions) > 0) != (t.app.Writer != nil) || t.app.Writer != nil && (t.app.Account == "" || len(t.Changes) == 0) {
		t.Errorf("an app has actions exactly if it has a Writer, and then needs an Account and the Subject's Changes")
	}
	if other := t.open(); other.Account != t.app.Account || other.Address != t.app.Address {
		t.Errorf("another process has the account %q at %q, and the first %q at %q", other.Account, other.Address, t.app.Account, t.app.Address)
	}
	if catalog.Example != "" && catalog.Templates[catalog.Example] == nil {
		t.Errorf("the example %s is no template", catalog.Example)
	}
	t.checkNoSecret("the account or address", t.app.Account, t.app.Address)
}

func (t *trial) checkEntity(catalog *blueprint.Catalog, declared blueprint.Entity) {
	entity, known := catalog.Stored(declared.Name)
	if !known {
		t.Fatalf("%s is a subset of no entity", declared.Name)
	}
	if id, known := entity.Field("id"); !known || id.Type != blueprint.Number && id.Type != blueprint.Text {
		t.Fatalf("%s needs an id that is a number or a text", entity.Name)
	}
	for _, name := range append([]string{entity.Naming, entity.Link, entity.Order, entity.Parent, entity.Handle}, entity.Brief...) {
		if _, known := entity.Field(name); name != "" && !known {
			t.Errorf("%s names %s, which is none of its fields", entity.Name, name)
		}
	}
	for i, field := range entity.Fields {
		if first, _ := entity.Field(field.Name); first != &entity.Fields[i] {
			t.Errorf("%s has %s twice", entity.Name, field.Name)
		}
		if target := cmp.Or(field.Type.Item, &field.Type).Entity; target != "" {
			if _, known := catalog.Entity(target); !known {
				t.Errorf("%s.%s refers to %s, which is no entity", entity.Name, field.Name, target)
			}
		}
	}
}

// maxColumns is how many fields one probe shows.
const maxColumns = 20

// probes are blueprints, by name, that between them show every field of every entity.
func probes(catalog *blueprint.Catalog) map[string][]byte {
	documents := map[string][]byte{}
	for _, declared := range catalog.Entities {
		entity, _ := catalog.Stored(declared.Name)
		for fields := range slices.Chunk(xslices.Filter(entity.Fields, func(f blueprint.Field) bool { return !f.Hidden }), maxColumns) {
			columns, _ := json.Marshal(xslices.Map(fields, func(f blueprint.Field) map[string]string { return map[string]string{"field": f.Name} }))
			documents[declared.Name+" from "+fields[0].Name] = fmt.Appendf(nil,
				`{"version": 1, "title": "Probe", "app": %q, "widgets": [{"id": "all", "type": "table", "query": %q, "columns": %s}]}`, catalog.App, declared.Name, columns)
		}
	}
	return documents
}

// checkTemplates reads for each only what its plan asks for, as a view does.
func checkTemplates(t *trial) {
	catalog := t.app.Catalog()
	documents := probes(catalog)
	maps.Copy(documents, catalog.Templates)
	if catalog.Overview != nil {
		documents["the overview"] = catalog.Overview
	}
	page, whole := view.Page{}, t.load(t.app, connectors.Recent).Snapshot
	for key, entity := range catalog.Page {
		page[key] = table.IDAt(whole.Tables[entity].Columns["id"], 0).Number()
	}
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		doc, err := blueprint.Read(documents[name])
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if len(doc.Uses) > 0 { // it needs other apps
			continue
		}
		plan, err := engine.Compile(doc, catalog)
		if err != nil {
			t.Fatalf("%s does not compile: %v", name, err)
		}
		t.evaluate(name, plan, nil)
		if len(page) > 0 {
			t.evaluate(name, plan, page)
		}
	}
}

func (t *trial) evaluate(name string, plan *engine.Plan, page view.Page) {
	need := connectors.Need{Fields: plan.Fields(), Page: page, PageOnly: plan.PageOnly()}
	for range maxRounds {
		t.check(t.app.Sync(t.Context(), need, connectors.Recent))
		reading := t.read(t.app, need)
		output, err := plan.Evaluate(t.Context(), engine.Input{Snapshot: reading.Snapshot, Now: t.clock.Now(), Page: page, Warn: true})
		if err != nil || len(output.Errors) > 0 {
			t.Fatalf("%s on the page %v: %v %v", name, page, err, output.Errors)
		}
		need.Demand = need.Demand.With(output.Demand)
		if t.read(t.app, need).Progress == nil && len(reading.Snapshot.Loading) == 0 {
			return
		}
	}
	t.Errorf("%s on the page %v never ends loading", name, page)
}
