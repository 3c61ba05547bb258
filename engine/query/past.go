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
		return r.where(r.pastRecords(rows, table.Times{time}, true), member.parts(r.input.Page))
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

func (p untilNow) Values(field string, rows []int32, times table.Times) (table.Column, []table.Lack) {
	if len(times) == 0 || slices.Max(times) <= p.now {
		return p.Past.Values(field, rows, times)
	}
	known := slices.Clone(times)
	for i, time := range times {
		if time > p.now {
			known[i] = table.NoTime
		}
	}
	values, lacks := p.Past.Values(field, rows, known)
	for i := range lacks {
		if times[min(i, len(times)-1)] > p.now {
			lacks[i] = table.NotKnown
		}
	}
	return values, lacks
}

// pastRecords is records of the past, at one time for all or at a time for each.
type pastRecords struct {
	*Run
	rows   []int32
	times  table.Times
	fields map[string]func(table.Selection) table.Column
	// lacking has the kept fields that were read, and that some record lacked.
	lacking map[string]bool
	// listed says that the records are a query's rows. One whose name is not known then goes by its last.
	listed bool
}

func (r *Run) pastRecords(rows []int32, times table.Times, listed bool) *relation {
	p := &pastRecords{r, rows, times, map[string]func(table.Selection) table.Column{}, map[string]bool{}, listed}
	return &relation{picked: table.All(len(rows)), column: p.Column}
}

func (p *pastRecords) Column(name string, positions table.Selection) table.Column {
	if p.fields[name] == nil {
		p.fields[name] = p.remembering(func(positions table.Selection) table.Column { return p.read(name, positions) })
	}
	return p.fields[name](positions)
}

func (p *pastRecords) pick(positions table.Selection) ([]int32, table.Times) {
	rows := table.Only(p.rows).Narrow(positions).Rows()
	if len(p.times) == 1 {
		return rows, p.times
	}
	return rows, p.machine.Select(p.times, positions).(table.Times)
}

func (p *pastRecords) read(name string, positions table.Selection) table.Column {
	history := p.program.catalog.History
	rows, times := p.pick(positions)
	switch name {
	case Self:
		return table.Refs{Entity: history.Past.Name, Rows: rows}
	case tieField:
		return table.Dates(rows)
	case nowName:
		return p.machine.Stretch(times, len(rows))
	case todayName:
		return p.machine.Stretch(p.machine.Convert(times, blueprint.Date), len(rows))
	}
	f := p.program.past.field(name)
	if f.derived != nil {
		return p.derive(f, positions)
	}
	if timeless(history, name) && !slices.Contains(history.Kept, name) {
		return p.machine.Take(p.column(f.Origin), rows)
	}
	p.machine.Spend(8 * len(rows))
	values, lacks := p.past().Values(name, rows, times)
	if len(rows) == 0 {
		return values
	}
	p.doubts.fields |= fieldBit(slices.Index(p.program.past.fields, f))
	if !slices.ContainsFunc(lacks, func(lack table.Lack) bool { return lack != table.NoLack }) {
		return values
	}
	p.lacking[name] = true
	p.doubtUnless(slices.Max(lacks) != table.NotKnown, unknownValues)
	if !p.listed || name != history.Past.Naming {
		return values
	}
	picks := table.Sequence(len(rows))
	for i, lack := range lacks {
		if lack != table.NoLack {
			picks[i] += int32(len(rows))
		}
	}
	return p.machine.Take(p.machine.Concat(values, p.machine.Take(p.column(f.Origin), rows)), picks)
}

// derive gives no value where one that it is worked out from is lacking: a task whose due date is not known is not on time.
func (p *pastRecords) derive(f *field, positions table.Selection) table.Column {
	values := p.machine.Convert(p.machine.Eval(f.derived.node, p, positions), f.Type)
	for _, source := range f.needs.fields {
		if source.Entity != f.Origin.Entity || !p.lacking[source.Field] {
			continue
		}
		rows, times := p.pick(positions)
		_, lacks := p.past().Values(source.Field, rows, times)
		kept := table.Sequence(len(rows))
		for row, lack := range lacks {
			if lack != table.NoLack {
				kept[row] = table.NoRow
			}
		}
		values = p.machine.Take(values, kept)
	}
	return values
}

// Was gives a field of records, of the present or of the past, at some times.
func (r records) Was(refs table.Refs, name string, times table.Times) table.Column {
	rows := refs.Rows
	if refs.Entity == r.program.catalog.History.Of {
		rows = r.past().Of(rows)
	}
	return r.pastRecords(rows, times, false).whole(name)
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
