package past

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// eventRows is the events that the account may see, in order of time.
type eventRows struct {
	*builder
	picks, tasks, projects []int32 // picks are among all events
	fields                 table.Texts
	changes                []int32 // of all events: its place among the changes of its field
}

func (b *builder) addEvents() {
	a, at := b.archive, b.archive.times("event at")
	e := b.visibleEvents(at)
	picked := func(column func() table.Column) func() table.Column {
		return func() table.Column { return table.Take(column(), e.picks) }
	}
	columns := makers{
		"id":   picked(func() table.Column { return a.numbers("event id") }),
		"at":   picked(func() table.Column { return table.Times(at) }),
		"kind": picked(func() table.Column { return allowing(a.words("event kind"), kinds) }),
		"by":   func() table.Column { return b.directory(b.catalog.People).pickedRefs(a.words("event by"), e.picks) },
		"field": picked(func() table.Column {
			return allowing(withoutEmpty(e.fields), slices.Concat(b.catalog.History.Kept, b.catalog.History.Private))
		}),
		"exact": picked(func() table.Column {
			return table.Bools(xslices.Map(a.times("event window"), func(window int64) table.Truth { return table.TruthOf(window == 0) }))
		}),
		"earliest": picked(func() table.Column {
			earliest := a.times("event window")
			for i, window := range earliest {
				earliest[i] = at[i] - window
			}
			return table.Times(earliest)
		}),
		"backwards": func() table.Column { return e.truths(columnField, b.readBoard().backwards) },
		"slipped": func() table.Column {
			return e.truths(dueField, func(at int32) table.Truth { return slipped(a.timeline(dueField), at) })
		},
		"before_known": e.beforeKnown,
		"added":        func() table.Column { return e.tags(1, 0) },
		"removed":      func() table.Column { return e.tags(0, 1) },
	}
	for side, name := range sides {
		columns[name] = func() table.Column { return e.side(int32(side), blueprint.Text, a.kept, e.written) }
		for _, f := range a.kept {
			form := formOf(f, b.catalog.People)
			same := xslices.Filter(a.kept, func(other blueprint.Field) bool { return formOf(other, b.catalog.People) == form })
			columns[name+"_"+form] = func() table.Column { return e.side(int32(side), f.Type, same, e.typed) }
		}
	}
	b.add(Events, e.tasks, e.projects, columns)
	// What is known of the events depends on the fields that a condition picks, which can be any.
	for _, f := range a.kept {
		b.keep(f.Name)
	}
}

func (b *builder) visibleEvents(at []int64) *eventRows {
	a := b.archive
	e := &eventRows{builder: b, fields: a.words("event field"), changes: make([]int32, len(at))}
	counts := make([]int32, len(e.fields.Words))
	for i, code := range e.fields.Codes {
		e.changes[i] = counts[code]
		counts[code]++
	}
	projects, audiences := a.words("event project"), a.words("event audience")
	rows := table.Gather(b.projectRows(projects.Words), projects.Codes, table.NoRow)
	allowed := xslices.Map(audiences.Words, func(audience string) bool { return audience == "" || slices.Contains(b.audiences, audience) })
	visible := make([]int32, 0, len(at))
	owners := ownersOf(a.offsets("events"))
	for i, project := range rows {
		isLeftOut := b.past.leftOut != nil && b.past.leftOut[owners[i]]
		if project != table.NoRow && !isLeftOut && at[i] > b.past.began[project] && allowed[audiences.Codes[i]] {
			visible = append(visible, int32(i))
		}
	}
	e.picks = inOrder(visible, at)
	e.tasks, e.projects = table.Gather(owners, e.picks, table.NoRow), table.Gather(rows, e.picks, table.NoRow)
	return e
}

// ownersOf gives the task of each item, from the offsets of each task's items.
func ownersOf(offsets []int32) []int32 {
	return table.Lists{Offsets: offsets, Items: make(table.Bools, offsets[len(offsets)-1])}.Owners()
}

// inOrder sorts rows by their times. Those of one second keep their order.
func inOrder(rows []int32, times []int64) []int32 {
	return expr.SortByKeys(rows, xslices.Map(times, func(time int64) uint64 { return uint64(time + table.Forever) }))
}

var kinds = []string{
	string(history.Created), string(history.Changed), string(history.Closed), string(history.Reopened), string(history.Deleted), string(history.Commented),
}

// allowing adds the words that may occur later, so that a condition on one is not taken for a mistake.
func allowing(texts table.Texts, words []string) table.Texts {
	texts.Words = slices.Concat(texts.Words, xslices.Filter(words, func(word string) bool { return !slices.Contains(texts.Words, word) }))
	return texts
}

func withoutEmpty(words table.Texts) table.Texts {
	words.Words = xslices.Map(words.Words, func(word string) string {
		if word == "" {
			return missingWord
		}
		return presentMark + word
	})
	return textsOf(words)
}

// changesOf lists the rows that change a field, each with the position of the value before.
func (e *eventRows) changesOf(name string) (rows, befores []int32) {
	t, code := e.archive.timeline(name), int32(slices.Index(e.fields.Words, name))
	for row, pick := range e.picks {
		if t != nil && e.fields.Codes[pick] == code {
			rows, befores = append(rows, int32(row)), append(befores, t.before(e.tasks[row], e.changes[pick]))
		}
	}
	return rows, befores
}

// truths judges the changes of one field. It is false of any other event.
func (e *eventRows) truths(name string, judge func(before int32) table.Truth) table.Bools {
	truths := make(table.Bools, len(e.picks))
	rows, befores := e.changesOf(name)
	for i, row := range rows {
		truths[row] = judge(befores[i])
	}
	return truths
}

func (e *eventRows) beforeKnown() table.Column {
	known := table.Bools(xslices.Repeat(table.False, len(e.picks)))
	for _, f := range e.archive.kept {
		t := e.archive.timeline(f.Name)
		rows, befores := e.changesOf(f.Name)
		for i, row := range rows {
			known[row] = table.TruthOf(!t.isUnknown(befores[i]))
		}
	}
	return known
}

// side gives the values before (0) or after (1) the changes of some fields, in one form. It is missing for any other event.
func (e *eventRows) side(side int32, t blueprint.Type, fields []blueprint.Field, form func(*timeline, []int32) table.Column) table.Column {
	parts, picks, count := []table.Column{table.Empty(t)}, xslices.Repeat(table.NoRow, len(e.picks)), int32(0)
	for _, f := range fields {
		rows, positions := e.changesOf(f.Name)
		for i, row := range rows {
			picks[row], positions[i] = count, positions[i]+side
			count++
		}
		parts = append(parts, form(e.archive.timeline(f.Name), positions))
	}
	return table.Take(table.Concat(parts...), picks)
}

func (e *eventRows) typed(t *timeline, positions []int32) table.Column {
	return table.Take(e.values(t), positions)
}

// written gives values as a person would write them.
func (e *eventRows) written(t *timeline, positions []int32) table.Column {
	switch kind := t.field.Type; {
	case kind.Kind == blueprint.KindRef:
		refs := e.typed(t, positions).(table.Refs)
		entity, _ := e.catalog.Entity(refs.Entity)
		records := e.present.Tables[refs.Entity]
		if t.field.Name != projectField {
			records = e.directory(refs.Entity).table(e.isDone)
		}
		return table.Take(records.Columns[entity.Naming], refs.Rows)
	case kind.Kind == blueprint.KindList:
		return writtenAs(table.Gather(t.words.Codes, positions, 0), func(code int32) string { return strings.Join(itemsOf(t.words.Words[code]), ", ") })
	case isNumeric(kind):
		bits := xslices.Map(positions, func(position int32) uint64 { return math.Float64bits(t.numbers[position]) })
		return writtenAs(bits, func(bits uint64) string { return e.number(math.Float64frombits(bits), kind) })
	}
	return e.typed(t, positions)
}

// writtenAs writes each distinct value once. An empty text is missing.
func writtenAs[T comparable](values []T, write func(T) string) table.Texts {
	written := map[T]string{}
	return withoutEmpty(table.Encode(xslices.Map(values, func(value T) string {
		if _, found := written[value]; !found {
			written[value] = write(value)
		}
		return written[value]
	})))
}

func (e *eventRows) number(x float64, t blueprint.Type) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case t.Kind == blueprint.KindBool:
		return strconv.FormatBool(x != 0)
	case t.Kind == blueprint.KindTime:
		return strings.TrimSuffix(time.Unix(int64(x), 0).In(e.present.Zone).Format("2006-01-02 15:04"), " 00:00")
	}
	return decimal.Text(x)
}

// tags lists, for each change of tags, those on one side that the other lacks. Any other event has none.
func (e *eventRows) tags(side, other int32) table.Column {
	t := e.archive.timeline(tagsField)
	items := xslices.Map(t.words.Words, itemsOf)
	lists, picks := [][]string{{}}, make([]int32, len(e.picks))
	rows, befores := e.changesOf(tagsField)
	for i, row := range rows {
		these, those := items[t.words.Codes[befores[i]+side]], items[t.words.Codes[befores[i]+other]]
		if those == nil {
			these = nil
		}
		picks[row] = int32(len(lists))
		lists = append(lists, xslices.Filter(these, func(tag string) bool { return !slices.Contains(those, tag) }))
	}
	return table.Take(listsOf(lists), picks)
}
