package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/review"
)

// shownField is a key of review.Values, or the start of some, that the owner is shown.
type shownField struct{ key, field, label string }

// shownFields are in the order of a review.
var shownFields = []shownField{
	{"title", "title", "Title"}, {"description", "description", "Description"}, {"project", "project", "Project"},
	{"open", "open", "Status"}, {"owner", "owner", "Owner"}, {"started", "started", "Start"}, {"due", "due", "Due"},
	{"column", "column", "Column"}, {"swimlane", "swimlane", "Swimlane"}, {"category", "category", "Category"},
	{"priority", "priority", "Priority"}, {"score", "score", "Points"}, {"color", "color", "Colour"},
	{"estimated", "estimated", "Hours estimated"}, {"spent", "spent", "Hours spent"},
	{"reference", "reference", "Reference"}, {"repeat_every", "repeat_every", "Repeats every"}, {"repeat_unit", "repeat_unit", "Repeat unit"},
	{"repeat_from", "repeat_from", "Repeats from"}, {"repeat_trigger", "repeat_trigger", "Repeats on"},
	{keyTag, "tags", "Tag"}, {keyCustom, "custom", "Custom field"}, {keySubtask, "status", "Subtask"},
	{keySubtaskOwner, "owner", "Owner"}, {keySubtaskEstimated, "estimated", "Hours estimated"}, {keySubtaskSpent, "spent", "Hours spent"},
	{keyLink, "links", "Link"}, {keyComment, "comments", "Comment"},
}

// edits describes the change of some keys, from one set of values to another. Each side is named in its own project, if it has one.
func (b *backend) edits(project int64, keys []string, before, after review.Values) []review.Edit {
	slices.Sort(keys)
	var edits []review.Edit
	for _, shown := range shownFields {
		for _, key := range keys {
			rest, matches := strings.CutPrefix(key, shown.key)
			if !matches || rest != "" && !strings.HasSuffix(shown.key, ":") {
				continue
			}
			edit := review.Edit{Field: shown.field, Label: shown.label,
				Before: b.show(projectIn(before, project), shown.key, rest, before[key]), After: b.show(projectIn(after, project), shown.key, rest, after[key])}
			switch shown.key {
			case keyCustom:
				edit.Key = rest
			case keySubtask, keySubtaskOwner, keySubtaskEstimated, keySubtaskSpent:
				edit.Key = cmp.Or(before[titleKey(rest)], after[titleKey(rest)])
			case keyLink:
				_, edit.Label = splitLink(rest)
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// show turns a value back into what a person reads. name is what follows a key's colon.
func (b *backend) show(project int64, key, name, value string) review.Value {
	if value == "" {
		return review.None()
	}
	switch key {
	case "owner", "column", "swimlane", "category", "project":
		return b.showRecord(project, key, toInt(value))
	case keySubtaskOwner:
		return b.showRecord(project, "owner", toInt(value))
	case keyLink:
		other, _ := splitLink(name)
		return showTask(other, b.titles[other])
	case "due", "started":
		if value == none {
			return review.None()
		}
		return review.Time(time.Unix(toInt(value), 0).In(b.zone()))
	case "priority", "score", "estimated", "spent", "repeat_every", keySubtaskEstimated, keySubtaskSpent:
		return review.Number(toFloat(value))
	case "open":
		return review.Word(map[string]string{"true": "Open", "false": "Closed"}[value])
	case "color", "repeat_unit", "repeat_from", "repeat_trigger":
		word, _ := byValue(pickers[key].options(b, project), value)
		return review.Word(cmp.Or(word.name, value))
	case keySubtask:
		return review.Word(statusOf(value).name)
	case keyTag:
		return review.Text(name)
	case keyCustom:
		return review.Text(strings.TrimPrefix(value, present))
	default:
		return review.Text(value)
	}
}

func showTask(id int64, title string) review.Value {
	return review.Ref(blueprint.NumberID(id), "#"+formatInt(id)+" “"+title+"”")
}

func (b *backend) showRecord(project int64, key string, id int64) review.Value {
	if id == 0 {
		return review.None()
	}
	var name string
	switch key {
	case "owner":
		name = b.person(project, id)
	case "project":
		if p := b.project(id); p != nil {
			name = string(p.Name)
		}
	default:
		name = label(pickers[key].options(b, project), formatInt(id))
	}
	if name == "" && key == "swimlane" { // it may be disabled
		name = label(listed("getAllSwimlanes")(b, project), formatInt(id))
	}
	return review.Ref(blueprint.NumberID(id), cmp.Or(name, "#"+formatInt(id)))
}

// label names an option, with its id if another has the same name.
func label(options []option, value string) string {
	found, ok := byValue(options, value)
	if ok && len(byName(options, found.name)) > 1 {
		return found.name + " (#" + value + ")"
	}
	return found.name
}

func statusOf(number string) option { return optionAt(statuses, toInt(number)) }

// optionAt and indexOf are for options that are in the order of Kanboard's numbers for them.
func optionAt(options []option, n int64) option {
	if n >= 0 && n < int64(len(options)) {
		return options[n]
	}
	return option{value: formatInt(n), name: formatInt(n)}
}

func indexOf(options []option, value string) int {
	return slices.IndexFunc(options, func(o option) bool { return o.value == value })
}

// toFloat reads what decimal wrote.
func toFloat(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
