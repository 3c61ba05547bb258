package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"graft/connectors/params"
	"graft/internal/xslices"
	"graft/review"
)

// maxNamed is how many valid values a refusal lists.
const maxNamed = 20

// picker is a field that takes one of a project's options. Kanboard checks none but the owner:
// it takes a column of another project, and the card then vanishes from the board.
type picker struct {
	options func(b *backend, project int64) []option
	// missing says that {value} is not among {options}.
	missing string
}

var pickers = map[string]picker{
	"project":  {(*backend).projectOptions, "You are not a member of a project {value}. Yours are: {options}."},
	"owner":    {(*backend).members, "{value} cannot be given tasks in this project. Those who can: {options}."},
	"column":   {(*backend).columnOptions, "This project has no column {value}. It has: {options}."},
	"swimlane": {listed("getActiveSwimlanes"), "The swimlane {value} does not exist in this project, or is disabled. It has: {options}."},
	"category": {listed("getAllCategories"), "This project has no category {value}. It has: {options}."},
	"color":    {fixed(colors), "There is no colour {value}. There are: {options}."},
	"status":   {fixed(statuses), "There is no status {value}. There are: {options}."},
	"label":    {(*backend).linkOptions, "There is no kind of link {value}. There are: {options}."},

	"repeat_unit":    {fixed(repeatUnits), "{value} is not one of these: {options}."},
	"repeat_from":    {fixed(repeatBases), "{value} is not one of these: {options}."},
	"repeat_trigger": {fixed(repeatTriggers), "{value} is not one of these: {options}."},
}

func fixed(options []option) func(*backend, int64) []option {
	return func(*backend, int64) []option { return options }
}

var colors = []option{
	{value: "yellow", name: "Yellow"}, {value: "blue", name: "Blue"}, {value: "green", name: "Green"}, {value: "purple", name: "Purple"},
	{value: "red", name: "Red"}, {value: "orange", name: "Orange"}, {value: "grey", name: "Grey"}, {value: "brown", name: "Brown"},
	{value: "deep_orange", name: "Deep orange"}, {value: "dark_grey", name: "Dark grey"}, {value: "pink", name: "Pink"}, {value: "teal", name: "Teal"},
	{value: "cyan", name: "Cyan"}, {value: "lime", name: "Lime"}, {value: "light_green", name: "Light green"}, {value: "amber", name: "Amber"},
}

// statuses are in the order of Kanboard's numbers for them.
var statuses = []option{{value: "todo", name: "To do"}, {value: "in_progress", name: "In progress"}, {value: "done", name: "Done"}}

const subtaskDone = 2

// So are the choices of a recurring task.
var (
	repeatUnits    = []option{{value: "day", name: "Days"}, {value: "month", name: "Months"}, {value: "year", name: "Years"}}
	repeatBases    = []option{{value: "due", name: "Its due date"}, {value: "trigger", name: "The day that it recurs"}}
	repeatTriggers = []option{{value: "leave_first_column", name: "Leaving the first column"}, {value: "enter_last_column", name: "Entering the last column"}, {value: "close", name: "Closing"}}
)

// pick finds the option that given stands for: nil for none, an id, or text that is a name or else a value.
func (b *backend) pick(key string, project int64, given any) (string, *review.Refusal) {
	if given == nil {
		return none, nil
	}
	text, isText := given.(string)
	shown := "“" + text + "”"
	var matches []option
	if isText {
		matches = b.called(key, project, text)
	} else {
		text = fmt.Sprint(given)
		shown = "#" + text
	}
	if len(matches) > 1 {
		return "", refuse("More than one is called {value}. Choose by id: {options}.", "value", shown, "options", enumerate(matches))
	}
	if len(matches) == 1 {
		return matches[0].value, nil
	}
	options := pickers[key].options(b, project)
	if found, ok := byValue(options, strings.TrimPrefix(fold(text), "#")); ok {
		return found.value, nil
	}
	return "", refuse(pickers[key].missing, "value", shown, "options", enumerate(options))
}

// pickTask finds the task that given stands for: an id, "#12" with any title after it, or the title of one of a project's open tasks.
func (b *backend) pickTask(project int64, given any) (*task, *review.Refusal) {
	id, isNumber := params.TaskNumber(given)
	if !isNumber {
		text := given.(string)
		matches := byName(b.taskOptions(project), text)
		if len(matches) == 0 {
			return nil, refuse("This project has no open task called “{title}”. Give the task's number, as in #12.", "title", quoted(text))
		}
		if len(matches) > 1 {
			return nil, refuse("More than one is called {value}. Choose by id: {options}.", "value", "“"+quoted(text)+"”", "options", enumerate(matches))
		}
		id = toInt(matches[0].value)
	}
	if id > maxWhole || b.task(id) == nil {
		return nil, taskGone(id)
	}
	return b.task(id), nil
}

func (b *backend) taskOptions(project int64) []option {
	return xslices.Map(b.openTasks(project), func(t *task) option { return option{value: formatInt(t.ID), name: string(t.Title)} })
}

// recheck says whether the values that an order sets can still be used in its project.
func (b *backend) recheck(project int64, order review.Order) *review.Refusal {
	if refusal := b.checkReferences(project, order); refusal != nil {
		return refusal
	}
	if priority, sets := fieldsOf(order.Target)["priority"]; sets {
		return b.checkPriority(project, toInt(priority))
	}
	return nil
}

func (b *backend) checkPriority(project, priority int64) *review.Refusal {
	p := b.project(project)
	if p == nil {
		return projectGone(project)
	}
	if low, high := p.priorities(); priority < low || priority > high {
		return refuse("Priorities in this project go from {low} to {high}.", "low", formatInt(low), "high", formatInt(high))
	}
	return nil
}

// enumerate lists options as a proposal would write them.
func enumerate(options []option) string {
	names := xslices.Map(options[:min(len(options), maxNamed)], func(o option) string {
		if toInt(o.value) == 0 {
			return o.value
		}
		if o.username != "" && o.username != o.name {
			return o.name + " (" + o.username + ", #" + o.value + ")"
		}
		return o.name + " (#" + o.value + ")"
	})
	if len(options) > maxNamed {
		names = append(names, "…")
	}
	if len(names) == 0 {
		return "–"
	}
	return strings.Join(names, ", ")
}

// Kanboard's API gives one answer for a record that is gone, in another's project, or under a custom role.

func taskGone(id int64) *review.Refusal {
	return refuse("Not permitted: task #{id} is gone, or you are not a member of its project, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

func subtaskGone(id int64) *review.Refusal {
	return refuse("Not permitted: subtask #{id} is gone, or you are not a member of its project, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

func linkGone(id int64) *review.Refusal {
	return refuse("Not permitted: link #{id} is gone, or you are not a member of its project, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

func projectGone(id int64) *review.Refusal {
	return refuse("Not permitted: project #{id} is gone, or you are not a member of it, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

// maxSearched is how many projects are searched for a task that reveals whose a user name is.
const maxSearched = 24

func asWritten(name string) string { return name }

// closest lists the options that have a name, in the first of the forms in which any has it.
func closest(options []option, name string, forms ...func(string) string) []option {
	for _, form := range forms {
		if found := xslices.Filter(options, func(o option) bool { return form(o.name) == form(name) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func byName(options []option, name string) []option { return closest(options, name, fold) }

// called lists the options of a picker that a name may stand for.
func (b *backend) called(key string, project int64, name string) []option {
	if key == "owner" {
		return b.membersCalled(project, name)
	}
	return params.Called(pickers[key].options(b, project), func(o option) string { return o.name }, name)
}

// membersCalled takes a user name or a full name, and failing those some words of a name, such as a first name.
func (b *backend) membersCalled(project int64, name string) []option {
	b.seekUsername(name, project)
	if len(byName(b.members(project), name)) == 0 {
		b.seekUsernameElsewhere(name)
	}
	members := b.members(project)
	if found := xslices.Filter(members, func(o option) bool { return fold(o.name) == fold(name) || fold(o.username) == fold(name) }); len(found) > 0 {
		return found
	}
	if found := closest(members, name, params.WithoutAccents); len(found) > 0 {
		return found
	}
	return xslices.Filter(members, func(o option) bool { return params.HasWords(o.name, name) })
}

// seekUsername learns whose user name this is. Kanboard tells an ordinary user only through the tasks that a person owns.
func (b *backend) seekUsername(name string, project int64) {
	b.loadUsers()
	if b.knowsUsername(name) || b.me().isAdmin() || strings.Contains(name, `"`) {
		return
	}
	q := searchIn(project, `assignee:"`+norm.NFC.String(strings.TrimSpace(name))+`"`)
	for _, t := range find[[]*task](b, q) {
		b.usernames[int64(t.Owner)] = string(t.OwnerUsername)
	}
}

func (b *backend) seekUsernameElsewhere(name string) {
	if b.knowsUsername(name) {
		return
	}
	projects := b.myProjects()
	for _, project := range projects[:min(len(projects), maxSearched)] {
		b.seekUsername(name, project)
	}
}

func (b *backend) knowsUsername(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(b.usernames)), func(username string) bool { return fold(username) == fold(name) })
}

// loadUsers learns the user names that Kanboard gives outright: one's own, or everyone's to an administrator.
func (b *backend) loadUsers() {
	me := b.me()
	b.usernames[int64(me.ID)] = string(me.Username)
	everyone := lookup{method: "getAllUsers"}
	if _, asked := b.answers[everyone]; asked || !me.isAdmin() {
		return
	}
	for _, u := range get[[]user](b, everyone) {
		b.usernames[int64(u.ID)] = string(u.Username)
	}
}
