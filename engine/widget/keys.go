package widget

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// anyRow is the key of a row that nothing identifies.
const anyRow = "row"

var (
	repeatSuffix = regexp.MustCompile(`#\d+$`)
	keyPart      = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[^,]+`) // a quoted text may hold commas
)

// identity lists what tells a row from the others: its group's keys, its record, or a field named id.
func (b *Builder) identity(self *query.Expr) []*query.Expr {
	if b.Query == nil {
		return nil
	}
	var parts []*query.Expr
	for _, key := range b.Query.Keys() {
		parts = append(parts, b.try(key))
	}
	switch {
	case len(parts) > 0:
	case self != nil:
		parts = append(parts, self)
	case b.Query.Has("id"):
		parts = append(parts, b.try("id"))
	}
	return slices.DeleteFunc(parts, func(part *query.Expr) bool { return part == nil })
}

// Keys gives each row the key that outlasts changes to its values and its position.
// Rows that repeat one record share it.
func (s *Sheet) Keys(c *Context, rows *query.Rows) ([]string, error) {
	return s.keys(c.cellsOf(rows))
}

func (s *Sheet) keys(cells *cells) ([]string, error) {
	if len(s.identity) == 0 {
		return slices.Repeat([]string{anyRow}, cells.rows.Len()), nil
	}
	keys := make([]string, cells.rows.Len())
	for n, part := range s.identity {
		values, err := cells.keep(part)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			if n == 0 {
				keys[i] = value.Key(v)
			} else {
				keys[i] += "," + value.Key(v)
			}
		}
	}
	return keys, nil
}

// numberRepeats makes the keys of marks unique: 7, 7#2, 7#3.
func numberRepeats(marks []view.Mark) {
	seen := make(map[string]int, len(marks))
	for i := range marks {
		key := withoutRepeat(marks[i].Key)
		seen[key]++
		if seen[key] > 1 {
			key += "#" + strconv.Itoa(seen[key])
		}
		marks[i].Key = key
	}
}

func withoutRepeat(key string) string {
	if !strings.Contains(key, "#") {
		return key
	}
	return repeatSuffix.ReplaceAllString(key, "")
}

// pick keeps the rows that the keys of marks name, and lists the keys that name none.
func (s *Sheet) pick(c *Context, rows *query.Rows, markKeys []string) (*query.Rows, []string, error) {
	rows, err := s.ofRecordsIn(c, rows, markKeys)
	if err != nil {
		return nil, nil, err
	}
	keys, err := s.Keys(c, rows)
	if err != nil {
		return nil, nil, err
	}
	wanted, found := map[string]bool{}, map[string]bool{}
	for _, key := range markKeys {
		wanted[withoutRepeat(key)] = true
	}
	positions := []int32{}
	for i, key := range keys {
		if wanted[key] {
			positions, found[key] = append(positions, int32(i)), true
		}
	}
	lost := slices.DeleteFunc(slices.Clone(markKeys), func(key string) bool { return found[withoutRepeat(key)] })
	return rows.Take(positions), lost, nil
}

// ofRecordsIn keeps the rows whose own record leads one of the keys, which spares making a key for every row.
func (s *Sheet) ofRecordsIn(c *Context, rows *query.Rows, markKeys []string) (*query.Rows, error) {
	if s.self == nil || s.identity[0] != s.self {
		return rows, nil
	}
	column, err := rows.Eval(s.self)
	if err != nil {
		return nil, err
	}
	records, err := c.Run.Describe(column.(table.Refs))
	ids, numbered := records.IDs.(table.Numbers)
	if err != nil || !numbered {
		return rows, err
	}
	wanted := map[float64]bool{}
	for _, key := range markKeys {
		first, _, _ := strings.Cut(withoutRepeat(key), ",")
		id, _ := strconv.ParseFloat(first, 64)
		wanted[id] = true
	}
	return rowsWhere(rows, func(row int) bool { return wanted[ids[row]] || math.IsNaN(ids[row]) }), nil
}

// recordIn reads from a row's key the id of the record that an action would change, for naming a row that has gone.
// The row's own record comes first in a key, and those that the actions reach by a path come last.
func (s *Sheet) recordIn(key string, a *action) blueprint.ID {
	parts := keyPart.FindAllString(withoutRepeat(key), -1)
	at := 0
	if a.on != "" {
		at = len(parts) - len(s.paths) + slices.Index(s.paths, a.on)
	}
	if at < 0 || at >= len(parts) {
		return noRecord // no mark ever had this key
	}
	if text, err := strconv.Unquote(parts[at]); err == nil {
		return blueprint.TextID(text)
	}
	number, _ := strconv.ParseInt(parts[at], 10, 64)
	return blueprint.NumberID(number)
}
