package widget

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/locale"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/internal/xslices"
)

// MaxSearchCharacters bounds what is typed into a search box.
const MaxSearchCharacters = 200

// emptyCell is what a cell with no value shows.
const emptyCell = "–"

// Search keeps the rows in which each word that the viewer typed is on screen, or would be on the row's page.
func (s *Sheet) Search(c *Context, rows *query.Rows) (*query.Rows, error) {
	text := strings.TrimSpace(c.State.Search)
	if text == "" {
		return rows, nil
	}
	if utf8.RuneCountInString(text) > MaxSearchCharacters {
		return nil, fmt.Errorf("a search holds at most %d characters", MaxSearchCharacters)
	}
	return rows.Search(withoutSeparators(text), len(s.Fields), func(i int) ([]table.Column, error) { return s.Fields[i].onScreen(c, rows) })
}

// withoutSeparators drops the comma after a word, which on screen stands between values and belongs to neither.
func withoutSeparators(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if bare := strings.TrimRight(word, ",،"); bare != "" {
			words[i] = bare
		}
	}
	return strings.Join(words, " ")
}

func (c *Context) searchLocale() *locale.Locale {
	return locale.For(cmp.Or(c.State.SearchLocale, c.Snapshot.Locale))
}

// onScreen gives the texts that a field puts on each row, in the viewer's language.
func (f *Field) onScreen(c *Context, rows *query.Rows) ([]table.Column, error) {
	values, err := rows.Eval(f.Expr)
	if err != nil {
		return nil, err
	}
	w := writer{c, c.searchLocale(), f}
	columns := append(w.texts(values), w.blanks(values))
	if f.namesakes != nil {
		labels, err := w.namesakes(values.(table.Refs))
		if err != nil {
			return nil, err
		}
		columns = append(columns, labels)
	}
	if f.alsoShows == nil {
		return columns, nil
	}
	more, err := f.alsoShows(c, rows)
	return append(columns, more...), err
}

// nameWith marks the field, among those shown, as one that names a group, a lane or a card. A missing value then reads "None".
func (s *Sheet) nameWith(name string) {
	if f, shown := s.field(name); shown {
		f.names = true
	}
}

// writer says how one field's values are written.
type writer struct {
	*Context
	locale *locale.Locale
	field  *Field
}

func (w writer) texts(values table.Column) []table.Column {
	switch v := values.(type) {
	case table.Bools:
		return []table.Column{either(v, w.locale.Words["Yes"], w.locale.Words["No"])}
	case table.Numbers:
		return []table.Column{expr.Written{Values: v, Write: func(n float64) string { return w.locale.Number(n, w.field.Format) }}}
	case table.Dates:
		return w.dates(v)
	case table.Times:
		return w.times(v)
	case table.Lists:
		return withinLists(v, w.texts(v.Items))
	case table.Maps:
		keys := v.Keys.Items.(table.Texts)
		keys.Words = xslices.Map(keys.Words, func(key string) string { return key + ":" })
		return withinLists(v.Keys, []table.Column{keys, v.Values})
	default:
		return []table.Column{values}
	}
}

// either gives one text where a truth is true, and another where it is false.
func either(truths table.Bools, ifTrue, ifFalse string) table.Texts {
	codes := [...]int32{table.True: 0, table.False: 1, table.Unknown: table.NoCode}
	return table.Texts{Words: []string{ifTrue, ifFalse}, Codes: xslices.Map(truths, func(truth table.Truth) int32 { return codes[truth] })}
}

// withinLists gives each row the texts of its list's items.
func withinLists(lists table.Lists, ofItems []table.Column) []table.Column {
	return xslices.Map(ofItems, func(items table.Column) table.Column { return table.Lists{Offsets: lists.Offsets, Items: items} })
}

func (w writer) blanks(values table.Column) table.Column {
	blank := expr.Absence(values)
	for row := range blank {
		switch v := values.(type) {
		case table.Texts:
			blank[row] = table.TruthOf(value.Word(v, row) == "")
		case table.Lists:
			blank[row] = table.TruthOf(v.Size(row) == 0)
		}
	}
	if w.field.names {
		return either(blank, w.locale.Words[w.field.Missing()], "")
	}
	return either(blank, emptyCell, "")
}

// namesakes gives the longer names of the records that share a name, working each out once.
func (w writer) namesakes(refs table.Refs) (table.Column, error) {
	codes, used := table.Renumber(refs.Rows, w.Snapshot.Tables[refs.Entity].Len)
	refs.Rows = used
	records, err := w.Values(refs)
	if err != nil {
		return nil, err
	}
	labels, err := w.field.namesakes.Labels(w.Reader, refs, records)
	if labels == nil {
		labels = make([]string, len(used))
	}
	return table.Take(table.Encode(labels), codes), err
}

// dates covers the day as it is shown, and as exports write it. A relative one has its date as a tooltip.
func (w writer) dates(days table.Dates) []table.Column {
	numbers := expr.DayNumbers(days)
	written := func(match expr.Match, write func(day int32) string) table.Column {
		return expr.Written{Values: numbers, Match: match, Write: func(day float64) string { return write(int32(day)) }}
	}
	unit := blueprint.Unit(w.field.Unit)
	columns := []table.Column{
		written(expr.WholeNumbers, func(day int32) string { return w.locale.Date(expr.Civil(day), unit) }),
		written(expr.NoShortNumbers, value.Date),
	}
	if w.field.Format == "relative" {
		today := w.today()
		columns = append(columns, written(expr.WholeNumbers, func(day int32) string { return w.locale.InDays(int(day - today)) }))
	}
	return columns
}

// times covers the day and the time of day apart, since each has few different values. A time of 00:00 is a bare date.
func (w writer) times(times table.Times) []table.Column {
	calendar, today := expr.Calendar{Zone: w.Zone}, w.today()
	days := calendar.Days(times, new(table.Scratch))
	clocks, fromNow := table.Missing(blueprint.Number, len(times)).(table.Numbers), table.Missing(blueprint.Number, len(times)).(table.Numbers)
	for row, day := range days {
		if day == table.NoDate {
			continue
		}
		at := time.Unix(times[row], 0).In(w.Zone)
		hour, minute, _ := at.Clock()
		if hour+minute > 0 || w.field.Format == "time" {
			clocks[row] = float64(60*hour + minute)
		}
		if hour+minute > 0 && day == today {
			fromNow[row] = float64(at.Sub(w.Now) / time.Minute)
		}
	}
	clock := expr.Written{Values: clocks, Match: expr.NoShortNumbers, Write: func(minutes float64) string { return w.locale.Clock(int(minutes)) }}
	switch w.field.Format {
	case "time":
		return []table.Column{clock}
	case "date":
		return w.dates(days)
	case "relative":
		soon := expr.Written{Values: fromNow, Match: expr.WholeNumbers, Write: func(minutes float64) string { return w.locale.InMinutes(int(minutes)) }}
		return append(w.dates(days), clock, soon)
	default:
		return append(w.dates(days), clock)
	}
}
