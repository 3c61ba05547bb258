package edit

import (
	"fmt"
	"strings"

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
	"owner":    {(*backend).members, "{value} cannot be given tasks in this project. Those who can: {options}."},
	"column":   {(*backend).columnOptions, "This project has no column {value}. It has: {options}."},
	"swimlane": {listed("getActiveSwimlanes"), "The swimlane {value} does not exist in this project, or is disabled. It has: {options}."},
	"category": {listed("getAllCategories"), "This project has no category {value}. It has: {options}."},
	"color":    {func(*backend, int64) []option { return colors }, "There is no colour {value}. There are: {options}."},
	"status":   {func(*backend, int64) []option { return statuses }, "There is no status {value}. There are: {options}."},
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

func refuse(template string, pairs ...string) *review.Refusal {
	return &review.Refusal{Reason: review.Say(template, pairs...)}
}

// atParam names the parameter at fault in a refusal, if there is one.
func atParam(param string, refusal *review.Refusal) *review.Refusal {
	if refusal != nil {
		refusal.Param = param
	}
	return refusal
}

// Kanboard's API gives one answer for a record that is gone, in another's project, or under a custom role.

func taskGone(id int64) *review.Refusal {
	return refuse("Not permitted: task #{id} is gone, or you are not a member of its project, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

func subtaskGone(id int64) *review.Refusal {
	return refuse("Not permitted: subtask #{id} is gone, or you are not a member of its project, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}

func projectGone(id int64) *review.Refusal {
	return refuse("Not permitted: project #{id} is gone, or you are not a member of it, or have a custom role there, which Kanboard's API refuses.", "id", formatInt(id))
}
