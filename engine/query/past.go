package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// The names that the catalog's expressions read the clock by. In a record of the past, they are fields.
const (
	nowName   = "now"
	todayName = "today"
)

// isPast says whether an entity is that of records as they stood at some time.
func (c *Compiler) isPast(entity string) bool {
	return c.catalog.History != nil && c.catalog.History.Past.Name == entity
}

// InPast says whether the rows are records as they stood at an earlier time.
func (c *Compiler) InPast(q *Query) bool { return q != nil && c.isPast(q.Entity()) }

// timeless says whether a field of a past record is the same at any time, so that a reference can read it.
func timeless(history *blueprint.History, name string) bool {
	return name == "id" || name == history.Past.Naming || name == history.Past.Link || name == history.Present
}

// pastShape gives the fields of a record at some time, which is what now means in those that are derived.
func (c *Compiler) pastShape() *Query {
	if c.past != nil {
		return c.past
	}
	past := &c.catalog.History.Past
	q := &Query{records: past.Name, needs: c.shape(past.Name).needs}
	c.past = q
	for _, declared := range past.Fields {
		f := c.catalogField(q, past, declared)
		f.known = nil
		q.fields = append(q.fields, f)
	}
	q.fields = append(q.fields, c.shape(past.Name).field(Self),
		&field{Field: Field{Name: nowName, Type: blueprint.Time}, hidden: true}, &field{Field: Field{Name: todayName, Type: blueprint.Date}, hidden: true})
	for _, f := range q.fields {
		q.field(f.Name) // nothing may be left to compile once goroutines share the shape
	}
	return q
}

// asItStood compiles the key at: the table of an entity's records at a time.
func (c *Compiler) asItStood(path string, spec blueprint.Query, from *Query) *Query {
	history := c.catalog.History
	if history == nil {
		c.problems.Add(path+"/at", "no history is kept of this app", "leave at out")
		return nil
	}
	entity, _ := c.catalog.Entity(spec.From)
	if from != c.entities[scopedName{spec.From, c.scopeOf(spec), c.onlyCards}] || from.Entity() != history.Of {
		c.problems.Add(path+"/at", fmt.Sprintf("at reads %s as they stood, and %q is not those", history.Of, spec.From),
			fmt.Sprintf("put at on the query that reads %s, or compare a time field in where", history.Of))
		return nil
	}
	b := &builder{Compiler: c, path: path, spec: spec}
	at := b.typed("at", b.dated("at", c.Rowless(), spec.At), "a date or a time", expr.IsMoment)
	if at == nil {
		return nil
	}
	shape := c.pastShape()
	q := &Query{needs: needRecords(shape.records).with(at.value.needs)}
	q.fields = slices.DeleteFunc(slices.Clone(shape.fields), func(f *field) bool { return f.Name == nowName || f.Name == todayName })
	member := c.membership(q, entity, c.scopeOf(spec))
	q.lineage = lineage{pageKeys: from.lineage.pageKeys, lost: c.notKept(), covers: []coverage{{at: at, member: member}}}
	q.input = func(r *Run) *relation {
		time := r.timeOf(at)
		rows, sure := r.past().At(time)
		r.machine.Spend(4 * len(rows))
		r.doubtUnless(sure, inexactRows)
		return r.where(r.pastRecords(rows, table.Times{time}), member.parts(r.input.Page))
	}
	return q
}

// notKept has a hint for each field of the present that the past lacks.
func (c *Compiler) notKept() map[string]string {
	history, hints := c.catalog.History, map[string]string{}
	for _, name := range c.shape(history.Of).names() {
		if _, kept := history.Past.Field(name); !kept {
			hints[name] = fmt.Sprintf("history does not keep %s; it keeps %s. For today's value, read %s.%s",
				name, strings.Join(history.Kept, ", "), history.Present, name)
		}
	}
	return hints
}

// timeOf evaluates at. A date is its first second, and nothing chosen is now.
func (r *Run) timeOf(at *Expr) int64 {
	if time := r.machine.Convert(r.value(at), blueprint.Time).(table.Times)[0]; time != table.NoTime {
		return time
	}
	return records{r}.Shared(nowName).(table.Times)[0]
}

// past gives nothing for a time that has not come.
func (r *Run) past() table.Past {
	if r.input.Snapshot.Past == nil {
		r.absent(table.FieldName{Entity: r.program.catalog.History.Past.Name})
	}
	return untilNow{r.input.Snapshot.Past, r.input.Now.Unix()}
}

// untilNow ends a past whose last values would otherwise hold for ever.
type untilNow struct {
	table.Past
	now int64
}

func (p untilNow) At(time int64) ([]int32, bool) {
	if time > p.now {
		return nil, true
	}
	return p.Past.At(time)
}

func (p untilNow) Values(field string, rows []int32, times table.Times) (table.Column, bool) {
	if len(times) == 0 || slices.Max(times) <= p.now {
		return p.Past.Values(field, rows, times)
	}
	times = slices.Clone(times)
	for i, time := range times {
		if time > p.now {
			times[i] = table.NoTime
		}
	}
	values, _ := p.Past.Values(field, rows, times)
	return values, false
}

// pastRecords gives records of the past, at one time for all or at a time for each.
func (r *Run) pastRecords(rows []int32, times table.Times) *relation {
	history, shape := r.program.catalog.History, r.program.past
	rel := &relation{picked: table.All(len(rows))}
	timesOf := func(positions table.Selection) table.Times {
		if len(times) == 1 {
			return times
		}
		return r.machine.Select(times, positions).(table.Times)
	}
	read := func(name string, positions table.Selection) table.Column {
		picked := table.Only(rows).Narrow(positions).Rows()
		switch name {
		case Self:
			return table.Refs{Entity: history.Past.Name, Rows: picked}
		case tieField:
			return table.Dates(picked)
		case nowName:
			return r.machine.Stretch(timesOf(positions), len(picked))
		case todayName:
			return r.machine.Stretch(r.machine.Convert(timesOf(positions), blueprint.Date), len(picked))
		}
		f := shape.field(name)
		if f.derived != nil {
			return r.machine.Convert(r.machine.Eval(f.derived.node, rel, positions), f.Type)
		}
		if timeless(history, name) && !slices.Contains(history.Kept, name) {
			return r.machine.Take(r.column(f.Origin), picked)
		}
		r.machine.Spend(8 * len(picked))
		values, sure := r.past().Values(name, picked, timesOf(positions))
		r.doubtUnless(sure, unknownValues)
		return values
	}
	fields := map[string]func(table.Selection) table.Column{}
	rel.column = func(name string, positions table.Selection) table.Column {
		if fields[name] == nil {
			fields[name] = r.remembering(func(positions table.Selection) table.Column { return read(name, positions) })
		}
		return fields[name](positions)
	}
	return rel
}

// Was gives a field of records, of the present or of the past, at some times.
func (r records) Was(refs table.Refs, name string, times table.Times) table.Column {
	rows := refs.Rows
	if refs.Entity == r.program.catalog.History.Of {
		rows = r.past().Of(rows)
	}
	return r.pastRecords(rows, times).whole(name)
}

func (s scope) RecordOf(name string) (*expr.Node, *expr.Fault) {
	history, origin := s.c.catalog.History, s.row.field(name).Origin
	if history == nil {
		return nil, &expr.Fault{Message: "no history is kept of this app"}
	}
	entity := s.row.Entity()
	if entity != history.Of && !s.c.isPast(entity) || origin != (table.FieldName{Entity: entity, Field: name}) {
		return nil, &expr.Fault{
			Message: fmt.Sprintf("was reads a field of %s, and this %s is not one", history.Of, name),
			Hint:    fmt.Sprintf("use it before grouping, on the field itself, as in was(%[1]s, time) or was(%[2]s.%[1]s, time)", history.Place, history.Present),
		}
	}
	if _, kept := history.Past.Field(name); !kept {
		return nil, &expr.Fault{Message: "history does not keep " + name, Hint: "it keeps " + strings.Join(history.Kept, ", ")}
	}
	self, _ := s.Lookup(Self)
	return expr.NameOf(Self, self), nil
}

// lookingBack is what a call of was needs.
func (c *Compiler) lookingBack(call *expr.Node) needs {
	name, _ := call.Args[1].Text()
	shape := c.pastShape()
	return needRecords(shape.records).with(shape.field(name).needs)
}
