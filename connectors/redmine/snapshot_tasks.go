package redmine

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/engine/table"
	"graft/internal/xslices"
)

type issue = *mirror.Issue

func (b *builder) addTasks() {
	directory := &b.kept.Directory
	s := newSheet(b, Tasks, b.issues, func(i issue) int64 { return i.ID })
	s.text("title", func(i issue) string { return i.Title })
	s.text("description", func(i issue) string { return i.Description })
	s.text("url", func(i issue) string { return b.TaskURL(i.ID) })
	s.number("priority", func(i issue) float64 { return priorityOf(directory, i.Priority.ID) })
	s.oneOf("priority_name", xslices.Map(directory.Priorities, func(p rest.Enumeration) string { return p.Name }), func(i issue) string {
		return nameIn(directory.Priorities, i.Priority.ID, func(p rest.Enumeration) rest.Ref { return p.Ref })
	})
	s.number("score", func(i issue) float64 { return scoreOf(b.kept, i) })
	s.number("progress", func(i issue) float64 { return i.Progress / 100 })
	s.number("estimated", func(i issue) float64 { return hoursOf(i.Estimated) })
	s.number("spent", func(i issue) float64 {
		if i.SpentHidden {
			return math.NaN()
		}
		return hoursOf(i.Spent)
	})

	s.day("due", func(i issue) rest.Date { return i.Due })
	s.day("started", func(i issue) rest.Date { return i.Start })
	s.instant("created", func(i issue) int64 { return i.Created })
	s.instant("modified", func(i issue) int64 { return i.Modified })
	s.instant("moved", b.movedAt)
	s.instant("closed", closedAt)
	s.instant("finished", b.finishedAt)

	s.truth("open", func(i issue) bool { return !i.Closed })
	s.truth("done", b.isDone)
	s.truth("private", func(i issue) bool { return i.Private })

	s.ref("project", Projects, func(i issue) int64 { return i.Project })
	s.namedRef("column", Columns, func(i issue) rest.Ref { return i.Status })
	s.oneOf("stage", b.stages(), func(i issue) string {
		return nameIn(directory.Statuses, i.Status.ID, func(s rest.Status) rest.Ref { return s.Ref })
	})
	s.namedRef("tracker", Trackers, func(i issue) rest.Ref { return i.Tracker })
	s.namedRef("version", Versions, func(i issue) rest.Ref { return i.Version })
	s.namedRef("category", Categories, func(i issue) rest.Ref { return i.Category })
	s.namedRef("creator", Users, func(i issue) rest.Ref { return i.Author })
	s.namedRef("owner", Users, func(i issue) rest.Ref { return i.Owner })
	s.custom(func(i issue) []rest.CustomField { return i.Custom })

	children := map[int64][]int64{}
	for _, child := range b.issues {
		children[child.Parent] = append(children[child.Parent], child.ID)
	}
	s.ref("parent", Tasks, func(i issue) int64 { return i.Parent })
	s.refList("subtasks", Tasks, func(i issue) []int64 { return children[i.ID] })
	b.addLinks(s)
	b.addComments(s)
}

func nameIn[T any](list []T, id int64, ref func(T) rest.Ref) string {
	if at := slices.IndexFunc(list, func(item T) bool { return ref(item).ID == id }); at >= 0 {
		return ref(list[at]).Name
	}
	return ""
}

func (b *builder) stages() []string {
	return xslices.Map(b.kept.Directory.Statuses, func(s rest.Status) string { return s.Name })
}

func priorityOf(directory *mirror.Directory, id int64) float64 {
	return positionOf(directory.Priorities, func(p rest.Enumeration) bool { return p.ID == id })
}

// hoursOf drops the binary error of Redmine's own sums, and of the single-precision column that it has on MySQL.
func hoursOf(hours float64) float64 { return math.Round(hours*1e6) / 1e6 }

// scoreOf is missing where the item of a key/value list could not be read.
func scoreOf(kept *mirror.Copy, i issue) float64 {
	at := slices.IndexFunc(i.Custom, rest.CustomField.HoldsPoints)
	if at < 0 {
		return 0
	}
	return pointsIn(kept, i.Custom[at].ID, i.Custom[at].Value[0])
}

func pointsIn(kept *mirror.Copy, field int64, value string) float64 {
	text, known := kept.PointsText(field, value)
	if !known {
		return math.NaN()
	}
	return numberIn(text)
}

// numberIn is 0 for a text that is no finite number.
func numberIn(text string) float64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0
	}
	return number
}

func (b *builder) isDone(i issue) bool { return i.Closed || b.done[i.Status.ID] }

// closedAt allows for Redmine keeping the time when an issue is reopened, and for an import that gave none.
func closedAt(i issue) int64 {
	if !i.Closed {
		return 0
	}
	return cmp.Or(i.ClosedAt, i.Modified)
}

// move is a change of status.
type move struct{ at, from int64 }

func (b *builder) movesOf(i issue) (moves []move) {
	for _, journal := range b.journalsOf(i) {
		for _, change := range journal.Changes {
			if change.Property == "attr" && change.Name == "status_id" {
				moves = append(moves, move{journal.At, int64(numberIn(change.Old))})
			}
		}
	}
	return moves
}

func (b *builder) journalsOf(i issue) []mirror.Journal {
	if journals := b.kept.Journals.Get(i.ID); journals != nil {
		return journals.Entries
	}
	return nil
}

func (b *builder) movedAt(i issue) int64 {
	if moves := b.movesOf(i); len(moves) > 0 {
		return moves[len(moves)-1].at
	}
	return i.Created
}

// finishedAt needs the journals only where the owner counts an open status as done.
func (b *builder) finishedAt(i issue) int64 {
	if !b.isDone(i) || !b.wants.Journals {
		return closedAt(i)
	}
	for _, move := range slices.Backward(b.movesOf(i)) {
		if !b.done[move.from] {
			return move.at
		}
	}
	if len(b.movesOf(i)) == 0 {
		return cmp.Or(closedAt(i), i.Created)
	}
	return i.Created
}

// link is a relation, seen from one end.
type link struct {
	id, task int64
	other    issue
	label    string
	delay    float64
}

func (b *builder) addLinks(tasks sheet[issue]) {
	var links []link
	ofTask := map[int64][]int64{}
	for relation := range b.kept.Relations.All() {
		rows := [2]int32{b.row(Tasks, relation.From), b.row(Tasks, relation.To)}
		if rows[0] == table.NoRow || rows[1] == table.NoRow {
			continue
		}
		for end, row := range rows {
			l := link{2*relation.ID + int64(end), b.issues[row].ID, b.issues[rows[1-end]], rest.KindOfRelation(relation.Type).Labels[end], math.NaN()}
			if relation.Type == "precedes" {
				l.delay = relation.Delay
			}
			links, ofTask[l.task] = append(links, l), append(ofTask[l.task], l.id)
		}
	}
	s := newSheet(b, Links, links, func(l link) int64 { return l.id })
	s.ref("task", Tasks, func(l link) int64 { return l.task })
	s.ref("other", Tasks, func(l link) int64 { return l.other.ID })
	s.number("other_id", func(l link) float64 { return float64(l.other.ID) })
	s.number("delay", func(l link) float64 { return l.delay })
	s.text("label", func(l link) string { return l.label })
	s.text("title", func(l link) string { return l.other.Title })
	s.text("url", func(l link) string { return b.TaskURL(l.other.ID) })
	tasks.refList("links", Links, func(i issue) []int64 { return ofTask[i.ID] })
}

// comment is a journal that has a note.
type comment struct {
	mirror.Journal
	task int64
}

func (b *builder) commentsOf(i issue) (comments []comment) {
	for _, journal := range b.journalsOf(i) {
		if journal.Note != "" && (!journal.Private || !b.forOthers) {
			comments = append(comments, comment{journal, i.ID})
		}
	}
	return comments
}

func (b *builder) addComments(tasks sheet[issue]) {
	tasks.number("comment_count", func(i issue) float64 { return float64(len(b.commentsOf(i))) })
	var comments []comment
	if b.fields.has(Comments) {
		var lists table.Lists
		lists, comments = flatten(b.issues, b.commentsOf)
		lists.Items = b.refs(Comments, xslices.Map(comments, func(c comment) int64 { return c.ID }))
		lists.Unread = xslices.Map(b.issues, func(i issue) bool { return b.kept.Journals.Get(i.ID) == nil })
		if !slices.Contains(lists.Unread, true) {
			lists.Unread = nil
		}
		b.tables[Tasks].Columns[Comments] = lists
		slices.SortFunc(comments, func(x, y comment) int { return cmp.Compare(x.ID, y.ID) })
	}
	s := newSheet(b, Comments, comments, func(c comment) int64 { return c.ID })
	s.ref("task", Tasks, func(c comment) int64 { return c.task })
	s.text("text", func(c comment) string { return c.Note })
	s.text("url", func(c comment) string { return b.TaskURL(c.task) + "#change-" + strconv.FormatInt(c.ID, 10) })
	s.namedRef("author", Users, func(c comment) rest.Ref { return c.By })
	s.instant("created", func(c comment) int64 { return c.At })
	s.truth("private", func(c comment) bool { return c.Private })
	s.column("mentions", func() table.Column {
		lists, logins := flatten(comments, func(c comment) []string { return rest.Mentions(c.Note) })
		lists.Items = table.Encode(logins)
		return lists
	})
}

func (b *builder) addTimeEntries() {
	if !b.fields.has(TimeEntries) {
		return
	}
	type entry = *mirror.TimeEntry
	directory := &b.kept.Directory
	s := newSheet(b, TimeEntries, b.kept.TimeEntries.Where(func(e entry) bool { return directory.Project(e.Project) != nil }), func(e entry) int64 { return e.ID })
	s.ref("project", Projects, func(e entry) int64 { return e.Project })
	s.ref("task", Tasks, func(e entry) int64 { return e.Issue })
	s.number("task_id", func(e entry) float64 { return cmp.Or(float64(e.Issue), math.NaN()) })
	s.text("title", func(e entry) string {
		if row := b.row(Tasks, e.Issue); row != table.NoRow {
			return b.issues[row].Title
		}
		return directory.Project(e.Project).Name
	})
	s.text("url", func(e entry) string {
		if b.row(Tasks, e.Issue) != table.NoRow {
			return b.TaskURL(e.Issue)
		}
		return b.ProjectURL(e.Project) + "/time_entries"
	})
	s.namedRef("user", Users, func(e entry) rest.Ref { return e.User })
	s.namedRef("activity", Activities, func(e entry) rest.Ref { return e.Activity })
	s.day("at", func(e entry) rest.Date { return e.Day })
	s.number("hours", b.entryHours())
	s.text("comment", func(e entry) string { return e.Comment })
	s.instant("created", func(e entry) int64 { return e.Created })
}
