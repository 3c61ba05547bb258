package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

func daysBetween(c call) table.Column {
	return difference(c.scratch.Numbers.Dirty(c.n), c.args[0].(table.Dates), c.args[1].(table.Dates), table.NoDate, 1)
}

func hoursBetween(c call) table.Column {
	return difference(c.scratch.Numbers.Dirty(c.n), c.args[0].(table.Times), c.args[1].(table.Times), table.NoTime, 3600)
}

func difference[S ~[]T, T int32 | int64](out table.Numbers, a, b S, missing T, unit float64) table.Numbers {
	maskA, maskB := mask(len(a)), mask(len(b))
	nanIfMissing := [2]float64{0, nan} // added instead of branching on which rows are missing
	parallel.Split(len(out), func(from, to int) {
		for i := from; i < to; i++ {
			x, y := a[i&maskA], b[i&maskB]
			out[i] = float64(y-x)/unit + nanIfMissing[(bit(x == missing)|bit(y == missing))&1]
		}
	})
	return out
}

// maxShift is more of any unit, hours included, than the calendar holds.
const maxShift = 1e8

func addHours(c call) table.Column {
	return table.Times(pairs(c.n, c.args[0].(table.Times), c.args[1].(table.Numbers), func(t int64, hours float64) int64 {
		if t == table.NoTime || !(math.Abs(hours) < maxShift) {
			return table.NoTime
		}
		t += int64(math.Round(hours * 3600))
		if c.Calendar.Day(t) == table.NoDate {
			return table.NoTime
		}
		return t
	}))
}

func adding(unit blueprint.Unit) []form {
	move := func(day int32, count float64) int32 {
		if day == table.NoDate || !(math.Abs(count) < maxShift) {
			return table.NoDate
		}
		return shift(day, int(count), unit)
	}
	return []form{{
		params: takes(moment, number), result: moment, cost: 8,
		prepare: func(n *Node) *Fault {
			if n.Type.Unit != unit && (n.Type.Unit != blueprint.LocalWeek || unit != blueprint.Week) { // a week moved by days is no longer a week
				n.Type.Unit = ""
			}
			return nil
		},
		run: func(c call) table.Column {
			counts := c.args[1].(table.Numbers)
			if days, ok := c.args[0].(table.Dates); ok {
				return table.Dates(pairs(c.n, days, counts, move))
			}
			return table.Times(pairs(c.n, c.args[0].(table.Times), counts, func(t int64, count float64) int64 {
				return c.Calendar.MoveTo(t, move(c.Calendar.Day(t), count))
			}))
		},
	}}
}

var timeFromText = &form{run: parseTimes}

func parseTimes(c call) table.Column {
	return table.Times(perWord(c.Machine, c.args[0].(table.Texts), table.NoTime, func(written string) int64 {
		parsed, _ := c.Calendar.ParseTime(strings.TrimSpace(written))
		return parsed
	}))
}

// stretched gives every argument a value for each row.
func (c call) stretched() []table.Column {
	args := make([]table.Column, len(c.args))
	for i, arg := range c.args {
		args[i] = c.Stretch(arg, c.n)
	}
	return args
}

func buildDate(c call) table.Column {
	args, out := c.stretched(), table.Dates(xslices.Repeat(table.NoDate, c.n))
	for row := range out {
		if anyMissing(args, row) {
			continue
		}
		month, day := time.Month(wholeAt(args[1], row)), wholeAt(args[2], row)
		if built := time.Date(wholeAt(args[0], row), month, day, 0, 0, 0, 0, time.UTC); built.Month() == month && built.Day() == day {
			out[row] = dayOfLocal(built.Unix())
		}
	}
	return out
}

var units = []string{string(blueprint.Day), string(blueprint.Week), string(blueprint.Month), string(blueprint.Quarter), string(blueprint.Year)}

func parseUnit(written string) (blueprint.Unit, bool) {
	written = strings.TrimSuffix(strings.ToLower(written), "s")
	return blueprint.Unit(written), slices.Contains(units, written)
}

func checkUnit(n *Node) *Fault {
	if written, ok := n.Args[3].Text(); ok {
		if _, ok := parseUnit(written); !ok {
			return &Fault{Message: fmt.Sprintf("%q is no unit", written), Hint: blueprint.Suggest(written, units)}
		}
	}
	return nil
}

// series lists dates. A missing argument, an unknown unit or a step below one gives missing.
func series(c call) table.Column {
	args := c.stretched()
	out, days := table.Lists{Offsets: make([]int32, c.n+1), Absent: make([]bool, c.n)}, table.Dates{}
	for row := range c.n {
		every, unit, ok := stepAt(args, row)
		out.Absent[row] = !ok
		for count := 0; ok; count++ {
			day := shift(args[0].(table.Dates)[row], count*every, unit)
			if day == table.NoDate || day > args[1].(table.Dates)[row] {
				c.Spend(4 * count)
				break
			}
			Limit(count+1, MaxSeries, "a series of dates has", "periods", "shorten the range, or take longer steps")
			days = append(days, day)
		}
		checkItems(len(days))
		out.Offsets[row+1] = int32(len(days))
	}
	out.Items = days
	return out
}

func stepAt(args []table.Column, row int) (every int, unit blueprint.Unit, ok bool) {
	if anyMissing(args, row) {
		return 0, "", false
	}
	every, unit, ok = 1, blueprint.Day, true
	if len(args) > 2 {
		every = wholeAt(args[2], row)
	}
	if len(args) > 3 {
		unit, ok = parseUnit(wordAt(args[3], row))
	}
	return every, unit, ok && every >= 1
}
