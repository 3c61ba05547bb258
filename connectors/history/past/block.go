package past

import (
	"math"
	"strings"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
)

// A block is the past of some tasks, by column, so that a query decodes only the fields that it reads. Each list is in order
// of task, and has a count for each task. A field's values are, for each task, its last one and then both sides of each change.
//
// A number that is missing is NaN, and one that is unknown is infinite. Every other value is a word: one of these two,
// or presentMark followed by its text or id.
const (
	missingWord = ""
	unknownWord = "?"
	presentMark = "="
)

// isNumeric says whether a field's values are stored as numbers.
func isNumeric(t blueprint.Type) bool {
	return t.Kind == blueprint.KindNumber || t.Kind == blueprint.KindTime || t.Kind == blueprint.KindBool
}

// blockWriter collects the columns of a block.
type blockWriter struct {
	numbers map[string]*[]float64
	words   map[string]*[]string
}

func newBlockWriter() blockWriter {
	return blockWriter{map[string]*[]float64{}, map[string]*[]string{}}
}

func columnOf[T any](columns map[string]*[]T, name string) *[]T {
	if columns[name] == nil {
		columns[name] = new([]T)
	}
	return columns[name]
}

func put[T any](column *[]T, values ...T) { *column = append(*column, values...) }

func (w blockWriter) number(name string, value int64) { put(columnOf(w.numbers, name), float64(value)) }

func (w blockWriter) word(name, value string) { put(columnOf(w.words, name), value) }

func (w blockWriter) id(name string, id blueprint.ID) {
	w.number(name, id.Number())
	w.word(name+" text", id.Text())
}

// encodeBlock writes the tasks of a log.
func encodeBlock(log *history.Log, kept []blueprint.Field) *cache.SegmentWriter {
	w := newBlockWriter()
	events := byTask(log.Events, func(e *history.Event) history.Key { return e.Task })
	spans := byTask(log.Watched, func(s *history.Span) history.Key { return s.Task })
	entries := byTask(log.Time, func(e *history.TimeEntry) history.Key { return e.Task })
	for _, t := range log.Tasks {
		w.task(t, events[t.Key])
		w.events(events[t.Key])
		w.spans(spans[t.Key])
		w.entries(entries[t.Key])
	}
	for _, f := range kept {
		w.field(f, log.Tasks, events)
	}
	return w.segment(len(log.Tasks))
}

func (w blockWriter) segment(rows int) *cache.SegmentWriter {
	segment := cache.NewSegmentWriter(rows)
	for name, values := range w.numbers {
		segment.Numbers(name, *values)
	}
	for name, values := range w.words {
		segment.Texts(name, *values)
	}
	return segment
}

func byTask[T any](items []T, key func(*T) history.Key) map[history.Key][]*T {
	grouped := map[history.Key][]*T{}
	for i := range items {
		grouped[key(&items[i])] = append(grouped[key(&items[i])], &items[i])
	}
	return grouped
}

// task writes when a task came and went. One that still exists went at 0.
func (w blockWriter) task(t history.Task, events []*history.Event) {
	created, since, deleted := t.Created, int64(0), int64(0)
	for _, e := range events {
		if created == 0 && e.Kind == history.Created {
			created = e.At
		}
		if t.Deleted {
			since, deleted = e.Since, e.At
		}
	}
	w.number("key", int64(t.Key))
	w.id("id", t.ID)
	w.number("created", created)
	w.number("deleted since", since)
	w.number("deleted", deleted)
}

func (w blockWriter) events(events []*history.Event) {
	w.number("events", int64(len(events)))
	for _, e := range events {
		w.number("event id", e.ID)
		w.number("event at", e.At)
		w.number("event window", e.At-e.Since)
		w.word("event kind", string(e.Kind))
		w.word("event field", e.Field)
		w.word("event project", idWord(e.Project))
		w.word("event by", idWord(e.By))
		w.word("event audience", e.Audience)
	}
}

func (w blockWriter) spans(spans []*history.Span) {
	w.number("spans", int64(len(spans)))
	for _, s := range spans {
		w.number("span from", s.From)
		w.number("span to", s.To)
		w.word("span fields", strings.Join(s.Fields, " "))
		w.word("span follows", s.Follows)
	}
}

func (w blockWriter) entries(entries []*history.TimeEntry) {
	w.number("entries", int64(len(entries)))
	for _, e := range entries {
		w.number("entry id", e.ID)
		w.number("entry at", e.At)
		w.word("entry user", idWord(e.User))
		put(columnOf(w.numbers, "entry hours"), e.Hours)
		put(columnOf(w.numbers, "entry exact"), history.BoolValue(e.Exact).Number)
	}
}

func (w blockWriter) field(f blueprint.Field, tasks []history.Task, events map[history.Key][]*history.Event) {
	counts, times, windows := columnOf(w.numbers, f.Name+" changes"), columnOf(w.numbers, f.Name+" at"), columnOf(w.numbers, f.Name+" window")
	var values []history.Value
	for _, t := range tasks {
		values = append(values, t.Values[f.Name])
		before := len(*times)
		for _, e := range events[t.Key] {
			if e.Field == f.Name {
				put(times, float64(e.At))
				put(windows, float64(e.At-e.Since))
				values = append(values, e.Before, e.After)
			}
		}
		put(counts, float64(len(*times)-before))
	}
	if isNumeric(f.Type) {
		numbers := columnOf(w.numbers, f.Name+" values")
		for _, v := range values {
			put(numbers, [...]float64{history.Unknown: math.Inf(1), history.Missing: math.NaN(), history.Present: v.Number}[v.State])
		}
		return
	}
	words := columnOf(w.words, f.Name+" values")
	for _, v := range values {
		put(words, wordOf(v, f.Type))
	}
}

func wordOf(v history.Value, t blueprint.Type) string {
	switch {
	case v.State == history.Unknown:
		return unknownWord
	case v.State == history.Missing:
		return missingWord
	case t.Kind == blueprint.KindRef:
		return idWord(v.ID())
	}
	return presentMark + v.Text
}

func idWord(id blueprint.ID) string {
	if id == (blueprint.ID{}) {
		return missingWord
	}
	return presentMark + id.String()
}
