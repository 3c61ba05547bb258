package query

import (
	"encoding/binary"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// coverage is the part of history that a query's rows come from: which projects, which fields and which times.
// It is worked out from the query's conditions, and is wider where those cannot be understood. It is a value.
type coverage struct {
	recorded *blueprint.Recorded // nil for the key at
	at       *Expr
	member   membership
	projects []*expr.Node // conditions that read only the project
	fields   []string     // the kept fields that the rows come from; none means all
	from, to []*expr.Node // dates or times that no row lies before, or after
}

// timing is how a date or a time stands to the rows of a coverage.
type timing int

const (
	untimed timing = iota
	during         // the rows happened in it
	atEnd          // the rows are how things stood at its end
)

var periodFunctions = []string{"convert", "day", "week", "local_week", "month", "quarter", "year"}

// timingOf finds a field that places rows in time, or the period that such a field lies in.
func timingOf(over *Query, n *expr.Node) timing {
	for slices.ContainsFunc(periodFunctions, n.Is) {
		n = n.Args[0]
	}
	if n.Kind != expr.Name || n.Shared() {
		return untimed
	}
	return over.field(n.Name).timing
}

// periodTiming is how the periods of a step stand to the rows, if the step goes by the rows' own time.
func periodTiming(of timing, start *Expr) timing {
	if start == nil || start.value.timing == untimed {
		return untimed
	}
	return of
}

// narrowCovers applies a change to a copy of each coverage of the rows.
func (b *builder) narrowCovers(narrow func(*coverage)) {
	b.q.lineage.covers = slices.Clone(b.q.lineage.covers)
	for i := range b.q.lineage.covers {
		narrow(&b.q.lineage.covers[i])
	}
}

// narrowBy learns from a condition that every row meets.
func (b *builder) narrowBy(condition []*expr.Node) {
	b.narrowCovers(func(c *coverage) {
		for _, part := range condition {
			if b.readsOnlyProject(part) {
				c.projects = append(slices.Clip(c.projects), part)
			}
			if c.recorded != nil {
				c.bound(b.q, part)
				c.fields = union(c.fields, b.keptFieldsIn(c.recorded, part))
			}
		}
	})
}

func (b *builder) readsOnlyProject(part *expr.Node) bool {
	project := b.catalog.History.Project
	other := func(name string) bool { return name != project || !b.isOwnProject(b.q.field(name)) }
	return !part.Shared() && !part.OnDemand && !reads(part, other)
}

// isOwnProject says whether a field is the project by which a row of history is known.
func (b *builder) isOwnProject(f *field) bool {
	entity, ok := b.catalog.Entity(f.Origin.Entity)
	return ok && f.Origin.Field == b.catalog.History.Project && (entity.Recorded != nil || b.isPast(entity.Name))
}

// bound learns from a comparison of the rows' time with one that all rows share.
func (c *coverage) bound(over *Query, part *expr.Node) {
	timed := func(n *expr.Node) bool {
		return timingOf(over, n) != untimed && (n.Type.Unit == "" || n.Type.Unit == blueprint.Day)
	}
	if len(part.Args) != 2 {
		return
	}
	limit := part.Args[1]
	lower, upper := part.Is(">") || part.Is(">="), part.Is("<") || part.Is("<=")
	if timed(limit) {
		limit, lower, upper = part.Args[0], upper, lower
	} else if !timed(part.Args[0]) {
		return
	}
	both := part.Is("==") || part.Is("within")
	if limit.Shared() && (lower || both) {
		c.from = append(slices.Clip(c.from), limit)
	}
	if limit.Shared() && (upper || both) {
		c.to = append(slices.Clip(c.to), limit)
	}
}

// keptFieldsIn gives the kept fields to whose changes a condition confines the rows, if it does.
func (b *builder) keptFieldsIn(recorded *blueprint.Recorded, part *expr.Node) (fields []string) {
	if part.Is("||") {
		for _, either := range part.Args {
			some := b.keptFieldsIn(recorded, either)
			if len(some) == 0 {
				return nil
			}
			fields = union(fields, some)
		}
		return fields
	}
	if part.Kind == expr.Name && !part.Shared() && recorded.Kinds[part.Name] != "" {
		return []string{recorded.Kinds[part.Name]}
	}
	if !part.Is("==") && !part.Is("in") || part.Args[0].Kind != expr.Name {
		return nil
	}
	part.Args[1].Walk(func(n *expr.Node) {
		text, isText := n.Text()
		switch name := part.Args[0].Name; {
		case isText && name == recorded.Field && slices.Contains(b.catalog.History.Kept, text):
			fields = append(fields, text)
		case isText && name == recorded.Kind && recorded.Kinds[text] != "":
			fields = append(fields, recorded.Kinds[text])
		}
	})
	return fields
}

// isOfOneRecord says whether the page narrows the rows to those of the record that it shows.
func (c coverage) isOfOneRecord(r *Run) bool {
	key := r.program.catalog.History.Present
	return r.input.Page[key] != 0 && c.member.within[key] != nil
}

// times gives the interval that the rows lie in.
func (c coverage) times(r *Run) table.Interval {
	if c.at != nil {
		time := r.timeOf(c.at)
		return table.Interval{From: time, To: time}
	}
	times := table.Interval{From: -table.Forever, To: r.input.Now.Unix()}
	if history := r.program.catalog.History; c.isOfOneRecord(r) {
		created, _ := r.past().Values(history.Created, r.past().Of(r.pageRecord(history.Present).Rows), table.Times{times.To})
		times.From = max(times.From, created.(table.Times)[0])
	}
	for _, limit := range c.from {
		times.From = max(times.From, r.extent(limit).From)
	}
	for _, limit := range c.to {
		times.To = min(times.To, r.extent(limit).To)
	}
	return times
}

// extent gives the seconds of a shared time, date or range of dates. What is missing is open.
func (r *Run) extent(shared *expr.Node) table.Interval {
	extent := table.Always
	value := r.machine.Eval(shared, nil, table.All(1))
	if lists, isRange := value.(table.Lists); isRange {
		value = lists.Items
	}
	if times, ok := value.(table.Times); ok && times[0] != table.NoTime {
		return table.Interval{From: times[0], To: times[0]}
	}
	days, _ := value.(table.Dates)
	if len(days) > 0 && days[0] != table.NoDate {
		extent.From = r.machine.Calendar.Start(days[0])
	}
	if len(days) > 0 && days[len(days)-1] != table.NoDate {
		extent.To = r.machine.Calendar.End(days[len(days)-1])
	}
	return extent
}

// projectsOf gives the projects that the rows can belong to.
func (c coverage) projectsOf(r *Run) table.Refs {
	history := r.program.catalog.History
	if c.isOfOneRecord(r) && r.input.Page[history.Project] != 0 {
		return r.pageRecord(history.Project)
	}
	project, _ := history.Past.Field(history.Project)
	all := table.Refs{Entity: project.Type.Entity, Rows: table.Sequence(r.table(project.Type.Entity).Len)}
	parts := slices.DeleteFunc(slices.Concat(c.member.parts(r.input.Page), c.projects), func(part *expr.Node) bool {
		return reads(part, func(name string) bool { return name != history.Project })
	})
	return r.where(r.materialised(all.Len(), map[string]table.Column{history.Project: all}), parts).whole(history.Project).(table.Refs)
}

// watchedFields lists the kept fields that must be known for the rows to be, and for what else is read of them.
func (c coverage) watchedFields(history *blueprint.History, read doubts) []string {
	switch {
	case c.recorded == nil:
		fields := []string{history.Place}
		for i, f := range history.Past.Fields {
			if read.fields&fieldBit(i) != 0 && !timeless(history, f.Name) {
				fields = union(fields, []string{f.Name})
			}
		}
		return fields
	case c.recorded.Watched != "":
		return []string{c.recorded.Watched}
	case len(c.fields) > 0:
		return c.fields
	}
	return []string{history.Place}
}

// fieldBit stands for a field of the past among doubts. Past 64 fields, some share one.
func fieldBit(position int) uint64 { return 1 << (position % 64) }

// knowledge is when the history of some projects is known.
type knowledge struct {
	some    table.Intervals           // that of at least one is
	unknown table.Intervals           // that of none is, or not that of one which already had records
	gaps    map[int32]table.Intervals // the second kind, by project
}

// knowledgeOf is asked the same for each figure and each widget, so the run remembers its answers.
func (r *Run) knowledgeOf(projects []int32, fields []string) knowledge {
	key, _ := binary.Append(fmt.Append(nil, fields), binary.LittleEndian, projects) // integers can always be written
	return entry(r.known, string(key)).get(r, func() knowledge { return r.workOutKnowledge(projects, fields) })
}

func (r *Run) workOutKnowledge(projects []int32, fields []string) knowledge {
	k, past := knowledge{gaps: make(map[int32]table.Intervals, len(projects))}, r.past()
	var some, unknown []table.Interval
	for _, project := range projects {
		watched := table.Intervals{table.Always}
		for _, field := range fields {
			times := past.Watched(project, field)
			r.machine.Spend(16 * (len(times) + 1))
			watched = watched.Shared(times)
		}
		k.gaps[project] = watched.Outside(table.Interval{From: past.Begun(project), To: table.Forever - 1})
		some, unknown = append(some, watched...), append(unknown, k.gaps[project]...)
	}
	k.some = table.Union(some...)
	k.unknown = table.Union(append(unknown, k.some.Outside(table.Always)...)...)
	if len(projects) == 0 { // then there are no rows at any time
		return knowledge{some: table.Intervals{table.Always}}
	}
	return k
}
