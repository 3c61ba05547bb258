package query_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/internal/xslices"
)

// compiled is a blueprint's last query, with an expression for each field that a test reads.
type compiled struct {
	compiler *query.Compiler
	problems blueprint.Problems
	query    *query.Query
	fields   []*query.Expr
}

// compile reads every visible field unless some are named.
func compile(doc *blueprint.Blueprint, fields ...string) *compiled {
	for _, id := range slices.Sorted(maps.Keys(controlTypes)) {
		doc.Controls = append(doc.Controls, blueprint.Control{ID: id, Type: "select"})
	}
	c := &compiled{}
	c.compiler = query.NewCompiler(doc, testCatalog(), func(id string) (blueprint.Type, bool) { return controlTypes[id], true }, &c.problems)
	c.compiler.CheckQueries()
	c.query = c.compiler.Table("/widget", doc.Queries[len(doc.Queries)-1].ID)
	if c.query == nil {
		return c
	}
	if len(fields) == 0 {
		for _, field := range c.query.Fields() {
			fields = append(fields, field.Name)
		}
	}
	for _, source := range fields {
		c.fields = append(c.fields, c.compiler.Expr("/widget", c.query, source))
	}
	return c
}

// parse reads a blueprint, a list of queries, or the steps of one query.
func parse(t testing.TB, source string) *blueprint.Blueprint {
	t.Helper()
	switch {
	case strings.HasPrefix(source, "["):
		source = `{"queries": ` + source + `}`
	case !strings.HasPrefix(source, "{"):
		source = `{"queries": [{"id": "q", ` + source + `}]}`
	}
	doc, decoder := &blueprint.Blueprint{}, json.NewDecoder(strings.NewReader(source))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(doc); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return doc
}

func mustCompile(t testing.TB, source string, fields ...string) *compiled {
	t.Helper()
	c := compile(parse(t, source), fields...)
	if len(c.problems) > 0 {
		t.Fatalf("%s: %v", source, []blueprint.Problem(c.problems))
	}
	return c
}

func (c *compiled) start(t testing.TB, w *world, snapshot *table.Snapshot) *query.Run {
	control := func(id string) (table.Column, error) {
		return toColumn(controlTypes[id], []any{w.controls[id]}, false), nil
	}
	return c.compiler.Program().Run(t.Context(), query.Input{Snapshot: snapshot, Now: w.now, Page: w.page, Scratch: usedScratch(), Control: control})
}

// usedScratch is full of wrong values, so that a kernel which counts on zeros is caught.
func usedScratch() *table.Scratch {
	s := new(table.Scratch)
	soil(s, &s.Rows, 1<<30)
	soil(s, &s.Numbers, 1e9)
	soil(s, &s.Times, 1e9)
	soil(s, &s.Truths, table.True)
	return s
}

func soil[T any](s *table.Scratch, shelf *table.Shelf[T], wrong T) {
	const size = 4096
	shelf.Dirty(size)
	s.Reset()
	copy(shelf.Dirty(size), xslices.Repeat(wrong, size))
	s.Reset()
}

// read gives the values of each row.
func (c *compiled) read(run *query.Run) (values [][]any, err error) {
	err = run.Attempt(func() error {
		rows, err := run.Rows(c.query)
		if err == nil {
			values, err = cells(rows, c.fields)
		}
		return err
	})
	return values, err
}

func cells(rows *query.Rows, fields []*query.Expr) ([][]any, error) {
	values := make([][]any, rows.Len())
	for _, field := range fields {
		column, err := rows.Eval(field)
		if err != nil {
			return nil, err
		}
		if column.Len() != rows.Len() {
			return nil, fmt.Errorf("%s has %d values for %d rows", field.Name, column.Len(), rows.Len())
		}
		for i := range values {
			values[i] = append(values[i], fromColumn(column, i))
		}
	}
	return values, nil
}

// written joins cells with spaces and rows with semicolons.
func written(values [][]any) string {
	lines := make([]string, len(values))
	for i, line := range values {
		lines[i] = strings.TrimSuffix(fmt.Sprintln(line...), "\n")
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), "<nil>", "-")
}

// ask runs a query and writes the named fields of its rows.
func (w *world) ask(t testing.TB, source string, fields ...string) string {
	t.Helper()
	c := mustCompile(t, source, fields...)
	values, err := c.read(c.start(t, w, w.snapshot()))
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return written(values)
}

// office is a small world whose answers can be worked out by eye. It is Wednesday, and the clocks go forward on Sunday.
func office() *world {
	w := newWorld("America/New_York", "2027-03-10 12:00")
	web, app := w.add("projects", row{"name": "Web"}), w.add("projects", row{"name": "App"})
	dana, alex, otherAlex := w.add("users", row{"name": "Dana"}), w.add("users", row{"name": "Alex"}), w.add("users", row{"name": "Alex"})
	w.add("users", row{"name": "Zoë"})
	column := func(project *record, name string, position float64) *record {
		return w.add("columns", row{"project": project, "name": name, "stage": stage(name), "position": position})
	}
	backlog, doing, done, appDone := column(web, "Backlog", 1), column(web, "Doing", 2), column(web, "Done", 3), column(app, "Done", 1)
	task := func(title string, in *record, owner, score any, created, due string, more row) *record {
		maps.Copy(more, row{"title": title, "column": in, "project": in.fields["project"], "stage": in.fields["stage"], "owner": owner, "score": score, "created": w.at(created)})
		if due != "" {
			more["due"] = w.at(due)
		}
		return w.add("tasks", more)
	}
	one := task("task 10", doing, dana, 3.0, "2027-02-22 09:00", "2027-03-10 17:00", row{"tags": []any{"urgent", "bug"}, "custom": map[string]string{"country": "FR", "a b": "1"}})
	two := task("Task 2", backlog, alex, 0.0, "2027-02-23 09:00", "2027-03-08 23:30", row{"tags": []any{"bug"}, "after": []any{one}})
	three := task("Äpfel", done, otherAlex, 5.0, "2027-03-08 09:00", "", row{"open": false, "after": []any{two}})
	four := task("Café menu", appDone, nil, nil, "2027-03-09 23:00", "2027-03-15 00:00", row{"parent": one, "url": "/4"})
	one.fields["after"] = []any{three}
	w.add("subtasks", row{"task": one, "title": "draft", "done": true, "hours": 2.0, "owner": dana})
	w.add("subtasks", row{"task": one, "title": "review", "done": false, "hours": 1.5})
	w.add("subtasks", row{"task": four, "title": "print", "done": false, "owner": dana})
	return w
}
