package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/internal/xslices"
)

// maxSuggested is how many tasks are suggested for a link: the newest of the project.
const maxSuggested = 1000

// words are the parameters whose options are the same in every project, and are Graft's own English.
var words = []string{"color", "status", "repeat_unit", "repeat_from", "repeat_trigger"}

// Choices lists the values of a listed parameter that are valid for every one of the records.
// Across projects, a column, swimlane or category is chosen by its name. Tags to remove are those on any of the records.
func (w *Writer) Choices(ctx context.Context, action, param string, records []blueprint.ID) ([]blueprint.Choice, error) {
	kind, known := w.account.Catalog().Action(action)
	if !known || !slices.ContainsFunc(kind.Params, func(p blueprint.Param) bool { return p.Name == param && p.HasChoices() }) {
		return nil, fmt.Errorf("the action %.60q lists no choices for %.60q", action, param)
	}
	if slices.Contains(words, param) {
		return xslices.Map(pickers[param].options(nil, 0), func(o option) blueprint.Choice {
			return blueprint.Choice{Value: o.value, Label: o.name, Word: true}
		}), nil
	}
	b := w.backend(ctx, w.account.Client())
	tasks, projects := b.editable(kind.Key, xslices.Map(records, blueprint.ID.Number))
	if len(projects) == 0 && b.err == nil {
		return nil, fmt.Errorf("you may not change any %s of those chosen", kind.Key)
	}
	choices := b.choices(param, tasks, projects)
	if b.err != nil {
		return nil, b.err
	}
	return choices, nil
}

// editable keeps the records that the user may change. The others would be left out of a review anyway.
func (b *backend) editable(key string, records []int64) (tasks []*task, projects []int64) {
	b.loadRecords(map[string][]int64{key: records})
	for _, id := range records {
		if at, refusal := b.locate(key, id); refusal == nil && b.mayEdit(int64(at.inProject.ID)) {
			tasks, projects = append(tasks, at.onTask), append(projects, int64(at.inProject.ID))
		}
	}
	return tasks, slices.Compact(slices.Sorted(slices.Values(projects)))
}

func (b *backend) choices(param string, tasks []*task, projects []int64) []blueprint.Choice {
	switch {
	case len(projects) == 0:
		return nil
	case param == "description" && len(tasks) == 1:
		return []blueprint.Choice{{Value: string(tasks[0].Description)}}
	case param == "description":
		return nil
	case param == "other":
		return b.taskSuggestions(projects[0])
	case param == "project":
		options := b.projectOptions(0)
		return xslices.Map(options, byID(func(o option) string { return label(options, o.value) }))
	case param == "label":
		return xslices.Map(b.linkOptions(0), byItsName)
	case param == "tag":
		return b.tagChoices(tasks)
	case param == "priority":
		return xslices.Map(b.common(projects, (*backend).priorityOptions, sameValue), byID(func(o option) string { return o.name }))
	case param == "owner":
		return xslices.Map(b.common(projects, (*backend).members, sameValue), byID(func(o option) string { return b.person(projects[0], toInt(o.value)) }))
	case param == "stage":
		return xslices.Map(b.common(projects, (*backend).columnOptions, sameName), byItsName)
	case len(projects) > 1:
		return xslices.Map(b.common(projects, pickers[param].options, sameName), byItsName)
	default:
		options := pickers[param].options(b, projects[0])
		return xslices.Map(options, byID(func(o option) string { return label(options, o.value) }))
	}
}

// common lists the first project's options that every project has.
func (b *backend) common(projects []int64, options func(*backend, int64) []option, has func([]option, option) bool) []option {
	shared := options(b, projects[0])
	for _, project := range projects {
		own := options(b, project)
		shared = slices.DeleteFunc(shared, func(o option) bool { return !has(own, o) })
	}
	return shared
}

func sameValue(options []option, wanted option) bool {
	_, found := byValue(options, wanted.value)
	return found
}

func sameName(options []option, wanted option) bool { return len(byName(options, wanted.name)) == 1 }

func byID(label func(option) string) func(option) blueprint.Choice {
	return func(o option) blueprint.Choice { return blueprint.Choice{Value: toInt(o.value), Label: label(o)} }
}

func byItsName(o option) blueprint.Choice { return blueprint.Choice{Value: o.name, Label: o.name} }

// taskSuggestions are written as pickTask reads them.
func (b *backend) taskSuggestions(project int64) []blueprint.Choice {
	options := b.taskOptions(project)
	slices.SortFunc(options, func(a, b option) int { return cmp.Compare(toInt(b.value), toInt(a.value)) })
	return xslices.Map(options[:min(len(options), maxSuggested)], byID(func(o option) string { return "#" + o.value + " " + quoted(o.name) }))
}

func (b *backend) tagChoices(tasks []*task) []blueprint.Choice {
	b.loadTags(tasks)
	var tags []option
	for _, t := range tasks {
		tags = append(tags, tagOptions(b.tagsOf(t))...)
	}
	slices.SortStableFunc(tags, func(a, b option) int { return strings.Compare(fold(a.name), fold(b.name)) })
	return xslices.Map(slices.CompactFunc(tags, func(a, b option) bool { return fold(a.name) == fold(b.name) }), byItsName)
}
