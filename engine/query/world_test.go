package query_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
	_ "time/tzdata"

	"graft/blueprint"
	"graft/engine/table"
)

// The tests hold data twice: as plain Go values, row by row, and as the engine's columns.
// A value is nil, a bool, a float64, a string, or one of the types below, []any or map[string]string.
type (
	instant int64
	day     int32
	ranked  struct {
		word  string
		words *[]string
	}
	row = map[string]any
	// record is an entity's record, or a query's row that a join refers to.
	record struct {
		entity string
		index  int
		fields row
	}
)

var stages = []string{"Backlog", "Ready", "Doing", "Done"}

func stage(word string) ranked { return ranked{word, &stages} }

func testCatalog() *blueprint.Catalog {
	type fields = []blueprint.Field
	f := func(name string, t blueprint.Type) blueprint.Field {
		return blueprint.Field{Name: name, Label: name, Type: t}
	}
	demanded := func(name string, t blueprint.Type) blueprint.Field {
		return blueprint.Field{Name: name, Type: t, OnDemand: true}
	}
	id, name, project := f("id", blueprint.Number), f("name", blueprint.Text), f("project", blueprint.RefTo("projects"))
	inProject := map[string]string{"project": "project == page.project"}
	return &blueprint.Catalog{
		App: "tracker", Title: "Tracker", People: "users",
		Page:   map[string]string{"project": "projects", "task": "tasks"},
		Places: []blueprint.Place{{Name: "page"}, {Name: "project_tab", Page: []string{"project"}}},
		Entities: []blueprint.Entity{
			{Name: "projects", Naming: "name", Within: map[string]string{"project": "self == page.project"}, Fields: fields{id, name, f("start", blueprint.Date)}},
			{Name: "users", Naming: "name", Fields: fields{id, name}},
			{Name: "columns", Naming: "name", Order: "position", Parent: "project", Within: inProject, Fields: fields{
				id, name, project, f("position", blueprint.Number), f("stage", blueprint.Text),
			}},
			{Name: "tasks", Naming: "title", Link: "url", Within: inProject, Fields: fields{
				id, f("title", blueprint.Text), f("url", blueprint.Text), f("color", blueprint.Text), f("stage", blueprint.Text),
				f("priority", blueprint.Number), {Name: "score", Type: blueprint.Number, Format: "hours"},
				f("due", blueprint.Time), f("created", blueprint.Time), f("open", blueprint.Bool), f("flag", blueprint.Bool),
				project, f("column", blueprint.RefTo("columns")), f("owner", blueprint.RefTo("users")), f("parent", blueprint.RefTo("tasks")),
				f("tags", blueprint.ListOf(blueprint.Text)), f("after", blueprint.ListOf(blueprint.RefTo("tasks"))),
				demanded("subtasks", blueprint.ListOf(blueprint.RefTo("subtasks"))), demanded("custom", blueprint.Map),
				{Name: "overdue", Type: blueprint.Bool, Expr: "open && due != null && due < now"},
				{Name: "busy", Type: blueprint.Bool, Expr: "subtasks.exists(s, !s.done)"},
			}},
			{Name: "open_tasks", Subset: &blueprint.Subset{Of: "tasks", Where: "open"}},
			{
				Name: "subtasks", Naming: "title", Owned: &blueprint.Ownership{Back: "task", List: "subtasks"},
				Within: map[string]string{"project": "task.project == page.project", "task": "task == page.task"},
				Fields: fields{id, f("task", blueprint.RefTo("tasks")), f("title", blueprint.Text), f("done", blueprint.Bool), f("hours", blueprint.Number), f("owner", blueprint.RefTo("users"))},
			},
		},
	}
}

type world struct {
	records  map[string][]*record
	zone     *time.Location
	now      time.Time
	page     map[string]int64
	controls row
	unread   map[int]bool // tasks, by index, whose on-demand fields are not read
	loading  []table.FieldName
}

var controlTypes = map[string]blueprint.Type{
	"who":    blueprint.RefTo("users"),
	"colors": blueprint.ListOf(blueprint.Text),
	"typed":  blueprint.Text,
	"least":  blueprint.Number,
	"span":   blueprint.ListOf(blueprint.Date),
}

func newWorld(zone string, now string) *world {
	location, err := time.LoadLocation(zone)
	if err != nil {
		panic(err)
	}
	w := &world{records: map[string][]*record{}, zone: location, controls: row{"colors": []any{}, "span": []any{nil, nil}}}
	w.now = time.Unix(int64(w.at(now)), 0)
	return w
}

// at reads a time on the world's clock.
func (w *world) at(written string) instant {
	parsed, err := time.ParseInLocation("2006-01-02 15:04", written, w.zone)
	if err != nil {
		panic(err)
	}
	return instant(parsed.Unix())
}

// add appends a record, with the next id unless it has one.
func (w *world) add(entity string, fields row) *record {
	r := &record{entity: entity, index: len(w.records[entity]), fields: fields}
	defaults := row{"id": float64(r.index + 1), "self": r}
	if entity == "tasks" {
		maps.Copy(defaults, row{"tags": []any{}, "after": []any{}, "subtasks": []any{}, "custom": map[string]string{}, "open": true})
	}
	for name, value := range defaults {
		if _, given := fields[name]; !given {
			fields[name] = value
		}
	}
	if task, owned := fields["task"].(*record); owned {
		task.fields["subtasks"] = append(task.fields["subtasks"].([]any), r)
	}
	w.records[entity] = append(w.records[entity], r)
	return r
}

func (w *world) snapshot() *table.Snapshot {
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{}, Zone: w.zone, Locale: "en", Loading: w.loading}
	for _, entity := range testCatalog().Entities {
		records := w.records[entity.Name]
		made := &table.Table{Len: len(records), Columns: map[string]table.Column{}}
		for _, field := range entity.Fields {
			values, unread := make([]any, len(records)), make([]bool, len(records))
			for i, r := range records {
				unread[i] = field.OnDemand && w.unread[i]
				if !unread[i] {
					values[i] = r.fields[field.Name]
				}
			}
			if field.Expr == "" {
				made.Columns[field.Name] = withUnread(toColumn(field.Type, values, field.Name == "stage"), unread)
			}
		}
		snapshot.Tables[entity.Name] = made
	}
	return snapshot
}

func withUnread(column table.Column, unread []bool) table.Column {
	switch c := column.(type) {
	case table.Lists:
		c.Unread = unread
		return c
	case table.Maps:
		c.Keys.Unread = unread
		return c
	}
	return column
}

func convert[V, R any](values []any, missing R, f func(V) R) []R {
	out := make([]R, len(values))
	for i, value := range values {
		out[i] = missing
		if value != nil {
			out[i] = f(value.(V))
		}
	}
	return out
}

func toColumn(t blueprint.Type, values []any, isStage bool) table.Column {
	switch t.Kind {
	case blueprint.KindBool:
		return table.Bools(convert(values, table.Unknown, table.TruthOf))
	case blueprint.KindNumber:
		return table.Numbers(convert(values, math.NaN(), func(x float64) float64 { return x }))
	case blueprint.KindTime:
		return table.Times(convert(values, table.NoTime, func(x instant) int64 { return int64(x) }))
	case blueprint.KindDate:
		return table.Dates(convert(values, table.NoDate, func(x day) int32 { return int32(x) }))
	case blueprint.KindRef:
		return table.Refs{Entity: t.Entity, Rows: convert(values, table.NoRow, func(r *record) int32 { return int32(r.index) })}
	case blueprint.KindText:
		if isStage {
			return table.Texts{Words: stages, Ranked: true, Codes: convert(values, table.NoCode, func(s ranked) int32 { return int32(s.rank()) })}
		}
		var words []string
		positions := convert(values, table.NoRow, func(word string) int32 { words = append(words, word); return int32(len(words) - 1) })
		return table.Take(table.Encode(words), positions)
	case blueprint.KindList:
		lists, items := table.Lists{Offsets: []int32{0}}, []any{}
		for _, list := range convert(values, nil, func(list []any) []any { return list }) {
			items = append(items, list...)
			lists.Offsets = append(lists.Offsets, int32(len(items)))
		}
		lists.Items = toColumn(*t.Item, items, false)
		return lists
	default:
		var entries []any
		keys := convert(values, nil, func(m map[string]string) any {
			list := []any{}
			for _, key := range slices.Sorted(maps.Keys(m)) {
				list, entries = append(list, key), append(entries, m[key])
			}
			return list
		})
		return table.Maps{Keys: toColumn(blueprint.ListOf(blueprint.Text), keys, false).(table.Lists), Values: toColumn(blueprint.Text, entries, false).(table.Texts)}
	}
}

// fromColumn gives a cell in the form that plain gives a value.
func fromColumn(column table.Column, i int) any {
	if table.IsMissing(column, i) {
		return nil
	}
	switch c := column.(type) {
	case table.Bools:
		return c[i] == table.True
	case table.Numbers:
		return c[i]
	case table.Times:
		return plain(instant(c[i]))
	case table.Dates:
		return plain(day(c[i]))
	case table.Texts:
		return c.Words[c.Codes[i]]
	case table.Refs:
		return plain(&record{entity: c.Entity, index: int(c.Rows[i])})
	case table.Lists:
		items := []any{}
		for item := c.Offsets[i]; item < c.Offsets[i+1]; item++ {
			items = append(items, fromColumn(c.Items, int(item)))
		}
		return items
	default:
		m, entries := c.(table.Maps), map[string]string{}
		for item := int(m.Keys.Offsets[i]); item < int(m.Keys.Offsets[i+1]); item++ {
			entries[fromColumn(m.Keys.Items, item).(string)] = fromColumn(m.Values, item).(string)
		}
		return entries
	}
}

// plain gives a value in a form that compares and prints well.
func plain(value any) any {
	switch v := value.(type) {
	case instant:
		return time.Unix(int64(v), 0).UTC().Format(time.RFC3339)
	case day:
		return v.civil().Format(time.DateOnly)
	case ranked:
		return v.word
	case *record:
		return fmt.Sprintf("%s#%d", v.entity, v.index+1)
	case []any:
		return convert(v, nil, plain)
	default:
		return value
	}
}
