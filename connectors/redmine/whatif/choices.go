package whatif

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/engine/draft"
	"graft/internal/xslices"
)

var errNotAssignable = blueprint.Say("That person cannot be given tasks in this project.").Err()

// entities has the entity of each field that takes one of some records.
var entities = map[string]string{"owner": users, "version": versions, "category": categories, "tracker": trackers, "column": columns, "activity": activities}

// chosen finds the record that a parameter gives, by id or by name, for a field of a task in a project. None is a record that does not exist.
func (c change) chosen(param, field string, project draft.Record) (draft.Record, error) {
	if c.Args[param] == nil {
		return draft.Record{}, nil
	}
	entity := entities[field]
	c.NeedAll(entity)
	options := xslices.Filter(c.All(entity), func(option draft.Record) bool { return c.isOption(field, option, project) })
	found := xslices.Filter(options, func(option draft.Record) bool { return option.ID().Number() == c.Args[param] })
	if name, isName := c.Args[param].(string); isName {
		found = params.Called(options, func(option draft.Record) string { return option.Text("name") }, name)
	}
	if name, isName := c.Args[param].(string); isName && found == nil && field == "owner" {
		found = xslices.Filter(options, func(person draft.Record) bool {
			return params.HasWords(person.Text("name"), name) || params.Fold(person.Text("username")) == params.Fold(name)
		})
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case field == "owner":
		return draft.Record{}, errNotAssignable
	default:
		return draft.Record{}, draft.ErrNoSuchValue
	}
}

func (c change) isOption(field string, option, project draft.Record) bool {
	isTask := c.Kind.Entity == tasks
	switch field {
	case "owner":
		return slices.Contains(option.Refs("assignable_in"), project) || option.Bool("group") || isTask && option == c.record.Ref("creator")
	case "version":
		return option.Text("status") == "open" && slices.Contains(option.Refs("projects"), project)
	case "category":
		return option.Ref("project") == project
	default:
		return true
	}
}

// inOrder lists an entity's records by position.
func (c change) inOrder(entity string) []draft.Record {
	c.NeedAll(entity)
	return slices.SortedStableFunc(slices.Values(c.All(entity)), func(a, b draft.Record) int { return cmp.Compare(a.Number("position"), b.Number("position")) })
}

func first(records []draft.Record, matches func(draft.Record) bool) draft.Record {
	if i := slices.IndexFunc(records, matches); i >= 0 {
		return records[i]
	}
	return draft.Record{}
}

func (c change) priorityAt(position any) draft.Record {
	return first(c.inOrder(priorities), func(priority draft.Record) bool { return priority.Get("position") == position })
}

func (c change) usualPriority() any {
	return first(c.inOrder(priorities), func(priority draft.Record) bool { return priority.Bool("default") }).Get("position")
}

// otherTask finds the task that a parameter gives: by its number, or by its title among the open ones of the same project.
func (c change) otherTask(param string) (draft.Record, error) {
	id, isNumber := params.TaskNumber(c.Args[param])
	found := c.Find(tasks, blueprint.NumberID(id))
	if !isNumber {
		open := xslices.Filter(c.Referring(tasks, "project", c.record.Ref("project")), func(task draft.Record) bool { return task.Bool("open") })
		if called := params.Called(open, func(task draft.Record) string { return task.Text("title") }, c.Text(param)); len(called) == 1 {
			found = called[0]
		}
	}
	if !found.Exists() {
		c.needEveryTask()
	}
	if !found.Exists() || found == c.record {
		return draft.Record{}, draft.ErrNoSuchValue
	}
	return found, nil
}
