package widget

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

const (
	// happenedField is the field of an entity whose records are things that happened, and may be learnt of late.
	happenedField = "at"
	// modifiedField is the field, if an entity has it, that moves when a record is changed.
	modifiedField = "modified"
)

// Watched is the rows of a watch's query.
type Watched struct {
	// Query is nil if the blueprint has a problem there.
	Query    *query.Query
	identity []*query.Expr
	// created and happened are the times of the row's own record, if it has them.
	created, happened *query.Expr
	naming            naming
	// change is nil unless the watch is a rule. modified is that of the record that it changes.
	change   *action
	modified *query.Expr
}

// RowKey stands for one watched row from run to run.
type RowKey uint64

// Question is what a watch already knows.
type Question struct {
	// Known holds the rows that are not news.
	Known map[RowKey]bool
	// Since is when the watch began. What happened earlier is not news, however late it is learnt of.
	Since time.Time
	// AsItBegan leaves out the records that were created after Since.
	AsItBegan bool
	// Describe is how many of the new rows to describe.
	Describe int
}

// Observation is what a watch's query holds.
type Observation struct {
	// Keys has every row. New has those that are news, in the query's order, and Rows describes the first of them.
	Keys map[RowKey]bool
	New  []RowKey
	Rows []WatchedRow
	// Targets has each record that a rule's rows stand for, with a text that differs once the record has been changed.
	Targets map[blueprint.ID]string
	// Then has the action and the record of each further change that it makes of its rows.
	Then []blueprint.Change
}

// WatchedRow is a row as a notice tells of it.
type WatchedRow struct {
	Key  RowKey
	Name []NamePart
	URL  string
	// Page is where the row belongs, as far as it belongs anywhere.
	Page view.Page
	// Change is nil unless a rule's action is offered on the row.
	Change *blueprint.Change
	// Then are the rule's further changes. Adds says that other rows may add to the same record.
	Then []blueprint.Change
	Adds bool
}

// Changes lists all that a rule makes of the row.
func (r WatchedRow) Changes() []blueprint.Change {
	if r.Change == nil {
		return nil
	}
	return append([]blueprint.Change{*r.Change}, r.Then...)
}

// NamePart is one part of what a row is called. Label is empty if the text speaks for itself, and may be translated.
// Text is empty for a group whose key is missing.
type NamePart struct{ Label, Text string }

// CompileWatched checks a watch's query, key and change. The result can be used only if the scope has no problems.
func CompileWatched(scope Scope, path string, spec blueprint.Watch) *Watched {
	b := &Builder{Scope: scope, path: path, Query: scope.Compiler.Table(path+"/query", spec.Query)}
	w := &Watched{Query: b.Query}
	if b.Query == nil || !b.within("key", len(spec.Key), MaxColumns) {
		return w
	}
	parts := b.watchedIdentity(spec)
	w.identity, w.naming = parts, b.naming(parts)
	for _, part := range parts {
		w.identity = append(w.identity, compiled([]*query.Expr{b.timeOf(part, createdField)})...)
	}
	self := b.try(query.Self)
	if self == nil && len(spec.Key) == 0 && slices.ContainsFunc(parts, func(part *query.Expr) bool { return part.Name == "id" }) {
		// Rows from several entities can share an id.
		if created := b.try(createdField); created != nil && created.Type.Kind == blueprint.KindTime {
			w.identity = append(w.identity, created)
		}
	}
	w.created, w.happened = b.timeOf(self, createdField), b.timeOf(self, happenedField)
	if spec.Change != nil {
		w.compileChange(b, blueprint.ActionOf(spec.Change))
	}
	return w
}

func (w *Watched) compileChange(b *Builder, spec blueprint.Action) {
	declared, known := b.Catalog.Action(spec.Type)
	if spec.Type == "" {
		b.Problem("change/action", `"action" is required`, `write the change as in {"action": "reassign", "owner": 3}`)
	}
	if !known {
		b.unknownAction("change/action", spec.Type)
		return
	}
	w.change = b.action("change", spec, b.checkProposed)
	if w.change == nil {
		return
	}
	if err := w.change.checkValues(nil); err != nil {
		b.Problem("change", err.Error(), "a rule has nobody to ask, so give the value or compute it")
	}
	if len(declared.Params) > 0 && !declared.Adds && len(spec.Set)+len(spec.Compute) == 0 && !slices.ContainsFunc(declared.Params, func(p blueprint.Param) bool { return !p.Optional }) {
		b.Problem("change", declared.Name+" is given no value, so it would change nothing", "give one, or compute it")
	}
	w.modified = b.timeOf(w.change.target, modifiedField)
}

// timeOf compiles a time of the record that an expression refers to. It is nil if there is no such record or time.
func (b *Builder) timeOf(record *query.Expr, name string) *query.Expr {
	entity := b.entityOf(record)
	if entity == nil {
		return nil
	}
	if field, has := entity.Field(name); !has || field.Type.Kind != blueprint.KindTime {
		return nil
	}
	return b.try("(" + record.Name + ")." + name)
}

// entityOf is nil unless an expression refers to one of the app's records.
func (b *Builder) entityOf(record *query.Expr) *blueprint.Entity {
	if record == nil || record.Type.Kind != blueprint.KindRef {
		return nil
	}
	entity, _ := b.Catalog.Stored(record.Type.Entity)
	return entity
}

// Observe adds the rows of one page to an observation. Rows that are not records are told apart by the page too, if one is given.
func (w *Watched) Observe(env Env, page view.Page, asked Question, seen *Observation) error {
	return env.Run.Attempt(func() error {
		c := &Context{Env: env}
		rows, err := env.Run.Rows(w.Query)
		if err != nil {
			return err
		}
		if w.Query.Entity() != "" {
			page = nil
		}
		keys, err := w.keys(c, rows, page)
		if err != nil {
			return err
		}
		created, err := timesOf(rows, w.created)
		if err != nil {
			return err
		}
		happened, err := timesOf(rows, w.happened)
		if err != nil {
			return err
		}
		described := []int32{}
		for i, key := range keys {
			if seen.Keys[key] || asked.AsItBegan && created != nil && created[i] > asked.Since.Unix() {
				continue
			}
			seen.Keys[key] = true
			if asked.Known[key] || happened != nil && happened[i] < asked.Since.Unix() {
				continue
			}
			seen.New = append(seen.New, key)
			if len(seen.New) <= asked.Describe {
				described = append(described, int32(i))
			}
		}
		more, err := w.describe(c, rows.Take(described), page)
		for i := range more {
			more[i].Key = keys[described[i]]
		}
		seen.Rows = append(seen.Rows, more...)
		return cmp.Or(err, w.noteTargets(c, rows, seen))
	})
}

func (w *Watched) keys(c *Context, rows *query.Rows, page view.Page) ([]RowKey, error) {
	parts := make([][]any, len(w.identity))
	for i, part := range w.identity {
		column, err := rows.Eval(part)
		if err != nil {
			return nil, err
		}
		utc := c.Reader // a key must outlast a change of the person's zone
		utc.Zone = time.UTC
		if parts[i], err = utc.Values(column); err != nil {
			return nil, err
		}
	}
	keys, hash, place := make([]RowKey, rows.Len()), fnv.New64a(), fmt.Sprint(map[string]int64(page))
	for row := range keys {
		text := []byte(place)
		for _, values := range parts {
			text = append(append(text, ','), value.Key(values[row])...)
		}
		hash.Reset()
		_, _ = hash.Write(text) // a hash never fails
		keys[row] = RowKey(hash.Sum64())
	}
	return keys, nil
}

// timesOf is nil for no expression.
func timesOf(rows *query.Rows, e *query.Expr) (table.Times, error) {
	if e == nil {
		return nil, nil
	}
	column, err := rows.Eval(e)
	times, _ := column.(table.Times)
	return times, err
}

func (w *Watched) describe(c *Context, rows *query.Rows, page view.Page) ([]WatchedRow, error) {
	described, err := w.naming.describe(c, rows, page)
	if err != nil || w.change == nil {
		return described, err
	}
	byRow, err := w.change.changesOn(c, rows, nil)
	for i, changes := range byRow {
		if changes != nil {
			described[i].Change, described[i].Then, described[i].Adds = &changes[0], changes[1:], w.change.declared.Adds
		}
	}
	return described, err
}

func (w *Watched) noteTargets(c *Context, rows *query.Rows, seen *Observation) error {
	if w.change == nil {
		return nil
	}
	for _, step := range w.change.then {
		records, err := c.Eval(rows, step.target)
		if err != nil {
			return err
		}
		for _, record := range records {
			seen.Then = append(seen.Then, blueprint.Change{Action: step.Type, Record: blueprint.IDOf(value.Wire(record))})
		}
	}
	records, err := c.Eval(rows, w.change.target)
	if err != nil {
		return err
	}
	modified, err := timesOf(rows, w.modified)
	for i, record := range records {
		stamp := ""
		if modified != nil {
			stamp = fmt.Sprint(modified[i])
		}
		seen.Targets[blueprint.IDOf(value.Wire(record))] = stamp
	}
	return err
}
