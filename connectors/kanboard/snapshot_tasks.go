package kanboard

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Kanboard's codes for recurrence, in order from 0.
var repeatWords = map[string][]string{
	"repeat_unit":    {"day", "month", "year"},
	"repeat_from":    {"due", "trigger"},
	"repeat_trigger": {"leave_first_column", "enter_last_column", "close"},
}

const recurrencePending = 1

func (b *builder) addTasks() {
	b.tasks = b.mergedTasks()
	columns := b.plainColumns()
	maps.Copy(columns, b.stateColumns())
	maps.Copy(columns, b.recurrenceColumns())
	b.add(Tasks, b.tasks.ids, columns)
	b.addDetails()
}

func (b *builder) plainColumns() makers {
	t := b.tasks
	columns := makers{
		"url":     func() table.Column { return t.once("url", b.taskURLs) },
		"project": func() table.Column { return table.Refs{Entity: Projects, Rows: t.homes} },
		"stage":   func() table.Column { return table.Take(stagesOf(b.groupings[mirror.Columns]), b.columnRows()) },
	}
	for _, name := range []string{"title", "description", "reference", "color"} {
		columns[name] = func() table.Column { return t.texts(name) }
	}
	for _, name := range []string{"priority", "score", "estimated", "spent", "position",
		"subtask_count", "subtasks_done", "comment_count", "link_count", "external_link_count", "file_count"} {
		columns[name] = func() table.Column { return t.numbers(name) }
	}
	for _, name := range []string{"due", "started", "created", "modified", "moved"} {
		columns[name] = func() table.Column { return table.Times(xslices.Map(t.numbers(name), timeOf)) }
	}
	for _, name := range []string{"open", "milestone"} {
		columns[name] = func() table.Column {
			return boolColumn(t.numbers(name), func(flag float64) bool { return flag != 0 })()
		}
	}
	for name, entity := range map[string]string{"column": Columns, "swimlane": Swimlanes, "category": Categories, "owner": Users, "creator": Users} {
		columns[name] = func() table.Column { return b.refs(entity, t.numbers(name)) }
	}
	return columns
}

// urlBlock is the size of the strings that hold the tasks' addresses. There may be half a million,
// so they share strings. But a view that is kept keeps those of its rows, so they do not all share one.
const urlBlock = 4 << 10

func (b *builder) taskURLs() table.Column {
	prefix := strings.TrimSuffix(b.TaskURL(0), "0")
	var all strings.Builder
	var digits [20]byte
	words := xslices.Map(b.tasks.ids, func(id float64) string {
		if all.Len()+len(prefix)+len(digits) > all.Cap() {
			all = strings.Builder{}
			all.Grow(urlBlock)
		}
		start := all.Len()
		all.WriteString(prefix)
		all.Write(strconv.AppendInt(digits[:0], int64(id), 10))
		return all.String()[start:]
	})
	return table.Texts{Codes: table.Sequence(len(words)), Words: words}
}

func (b *builder) columnRows() []int32 {
	return xslices.Map(b.tasks.numbers("column"), finder(floats(b.groupings[mirror.Columns], func(p grouping) rpc.Int { return p.ID })))
}

func (b *builder) inDoneColumn() []bool {
	done := xslices.Map(b.groupings[mirror.Columns], func(p grouping) bool { return b.done.counts(p.project, p.Name) })
	return table.Gather(done, b.columnRows(), false)
}

func (b *builder) stateColumns() makers {
	t := b.tasks
	rows, open := table.Sequence(len(t.ids)), t.numbers("open")
	return makers{
		"current": boolColumn(rows, func(row int32) bool { return open[row] != 0 && bool(b.kept.Projects[t.homes[row]].Active) }),
		"done": func() table.Column {
			parked := b.inDoneColumn()
			return boolColumn(rows, func(row int32) bool { return open[row] == 0 || parked[row] })()
		},
		"closed": func() table.Column {
			closed := t.numbers("closed")
			return timeColumn(rows, func(row int32) float64 { return closed[row] * (1 - open[row]) })()
		},
		"finished": func() table.Column {
			parked, closed, moved := b.inDoneColumn(), t.numbers("closed"), t.numbers("moved")
			return timeColumn(rows, func(row int32) float64 { return finishedAt(open[row] != 0, parked[row], closed[row], moved[row]) })()
		},
		"deadline": func() table.Column {
			return table.Times(xslices.Map(t.numbers("due"), func(due float64) int64 { return deadlineOf(timeOf(due), b.zone) }))
		},
	}
}

// finishedAt is the earlier of entering a done column and being closed, or 0.
func finishedAt(open, inDoneColumn bool, closed, moved float64) float64 {
	switch {
	case inDoneColumn && moved != 0 && (open || closed == 0 || moved < closed):
		return moved
	case open:
		return 0
	default:
		return closed
	}
}

// deadlineOf is the last second at which a task is on time. Kanboard shows 00:00 as a bare date, so that lasts its whole day.
// So does 01:00 on a day whose clocks skip midnight, since that is what Kanboard stores for 00:00.
func deadlineOf(due int64, zone *time.Location) int64 {
	const quarterHour = 15 * 60 // every zone is a whole number of these from UTC
	if due == table.NoTime || due%quarterHour >= 60 {
		return due
	}
	calendar := expr.Calendar{Zone: zone}
	if !calendar.IsMidnight(due - due%60) {
		return due
	}
	return calendar.End(calendar.Day(due))
}

func (b *builder) recurrenceColumns() makers {
	// pending is a column's values for the tasks that will recur, and missing for the others.
	pending := func(name string) table.Numbers {
		status, values := b.tasks.numbers("recurring"), b.tasks.numbers(name)
		return xslices.Map(table.Sequence(len(values)), func(row int32) float64 {
			if status[row] != recurrencePending {
				return math.NaN()
			}
			return values[row]
		})
	}
	columns := makers{
		"repeat_every": func() table.Column { return pending("repeat_every") },
		"recurring": func() table.Column {
			return boolColumn(b.tasks.numbers("recurring"), func(status float64) bool { return status == recurrencePending })()
		},
	}
	for name, words := range repeatWords {
		columns[name] = func() table.Column {
			return table.Texts{Words: words, Codes: xslices.Map(pending(name), func(code float64) int32 {
				if code >= 0 && code < float64(len(words)) {
					return int32(code)
				}
				return table.NoCode
			})}
		}
	}
	return columns
}

// taskRows is the kept tasks of many projects as one table, in order of id.
type taskRows struct {
	taskSource
	picks   []int32 // each row's position among the segments' rows
	homes   []int32 // each row's project, as a position in the copy
	ids     table.Numbers
	decoded map[string]table.Column
}

// taskSource is all that taskRows depend on.
type taskSource struct {
	segments []*cache.Segment
	projects []int32 // beside segments, as positions in the copy
	closed   bool
}

// sourceOf puts the projects with the later stamps first. A moved task is in two projects until the one it left
// is read again; it belongs to the one with the later stamp, since a move sets the stamp of the project it leads to.
func sourceOf(kept *mirror.Copy, closed bool) taskSource {
	source, projects := taskSource{closed: closed}, table.Sequence(len(kept.Projects))
	slices.SortStableFunc(projects, func(x, y int32) int { return cmp.Compare(kept.Projects[y].TasksStamp, kept.Projects[x].TasksStamp) })
	for _, home := range projects {
		if tasks := kept.Projects[home].Tasks; tasks != nil {
			source.segments, source.projects = append(source.segments, tasks), append(source.projects, home)
		}
	}
	return source
}

// mergedTasks uses the last rows again if no task has changed, as for a second feature, or when details or roles have come.
func (b *builder) mergedTasks() taskRows {
	source, last := sourceOf(b.kept, b.wants.Closed), &b.lastTasks
	if b.wants.Only != 0 || len(source.segments) == 0 { // few enough to merge each time
		return mergeTasks(source)
	}
	if source.closed != last.closed || !slices.Equal(source.segments, last.segments) || !slices.Equal(source.projects, last.projects) {
		*last = mergeTasks(source)
	}
	return *last
}

func mergeTasks(source taskSource) taskRows {
	rows := taskRows{taskSource: source, decoded: map[string]table.Column{}}
	var homes []int32
	for i, tasks := range source.segments {
		homes = append(homes, xslices.Repeat(source.projects[i], tasks.Len)...)
	}
	ids, open := cache.Numbers("id", rows.segments...), cache.Numbers("open", rows.segments...)
	keys := make([]uint64, len(ids))
	for position, id := range ids {
		keys[position] = uint64(id)<<32 | uint64(position) // Kanboard's ids are 32-bit
	}
	slices.Sort(keys)
	rows.picks = make([]int32, 0, len(keys))
	for _, key := range slices.CompactFunc(keys, func(x, y uint64) bool { return x>>32 == y>>32 }) {
		if position := int32(uint32(key)); source.closed || open[position] != 0 {
			rows.picks = append(rows.picks, position)
		}
	}
	rows.ids, rows.homes = table.Gather(ids, rows.picks, 0), table.Gather(homes, rows.picks, table.NoRow)
	return rows
}

// once makes a column the first time that it is asked for. It is shared, so it must not be changed.
func (t taskRows) once(name string, makeColumn func() table.Column) table.Column {
	if t.decoded[name] == nil {
		t.decoded[name] = makeColumn()
	}
	return t.decoded[name]
}

// numbers is a column as Kanboard has it.
func (t taskRows) numbers(name string) table.Numbers {
	return t.once(name, func() table.Column {
		return table.Gather(cache.Numbers(name, t.segments...), t.picks, math.NaN())
	}).(table.Numbers)
}

func (t taskRows) texts(name string) table.Texts {
	return t.once(name, func() table.Column { return t.decodeTexts(name) }).(table.Texts)
}

// decodeTexts leaves out the words of tasks that are kept but not in the table.
func (t taskRows) decodeTexts(name string) table.Texts {
	all := cache.Texts(name, t.segments...)
	return table.Texts{Codes: table.Gather(all.Codes, t.picks, table.NoCode), Words: all.Words}.Compact()
}

// rowIn finds a task's row, unless another project has the better claim to it.
func (t taskRows) rowIn(home int, id float64) (row int32, ok bool) {
	row = rowOf(t.ids, id)
	return row, row != table.NoRow && t.homes[row] == int32(home)
}
