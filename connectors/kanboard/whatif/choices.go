package whatif

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/edit"
	"graft/connectors/params"
	"graft/engine/draft"
	"graft/internal/xslices"
)

var errNotAssignable = blueprint.Say("That person cannot be given tasks in this project.").Err()

// owner finds the person that the parameter owner names. Nobody is a record that does not exist.
func (c change) owner(project draft.Record) (draft.Record, error) {
	if c.values["owner"] == nil || !c.readsOwners() {
		return draft.Record{}, nil
	}
	person := c.chosen("owner", users, func() []draft.Record { return c.members(project) })
	// A form offers only those who can, and a drag only those whom the view lists. So no view need read the members for this.
	if !person.Exists() || c.Lists(users) && !isAssignable(person, project) {
		return draft.Record{}, errNotAssignable
	}
	return person, nil
}

func (c change) readsOwners() bool {
	return c.Has(tasks, "owner") || c.Has(subtasks, "owner") || c.Has(users, "projects") || c.Has(links, "owner_name")
}

func (c change) members(project draft.Record) []draft.Record {
	return xslices.Filter(c.All(users), func(person draft.Record) bool { return isAssignable(person, project) })
}

func isAssignable(person, project draft.Record) bool {
	return slices.Contains(person.Refs("assignable_in"), project)
}

// part finds the column, swimlane or category of a project that a parameter names.
func (c change) part(param, entity string, project draft.Record) (draft.Record, error) {
	if c.values[param] == nil {
		return draft.Record{}, nil
	}
	found := c.chosen(param, entity, func() []draft.Record { return c.partsOf(entity, project) })
	if found.Ref("project") != project || entity == swimlanes && c.Lists(swimlanes) && !found.Bool("active") {
		return draft.Record{}, draft.ErrNoSuchValue
	}
	return found, nil
}

// partsOf lists a project's columns, active swimlanes or categories, in their order.
func (c change) partsOf(entity string, project draft.Record) []draft.Record {
	c.NeedAll(entity)
	parts := c.Referring(entity, "project", project)
	if entity == categories {
		return parts
	}
	if entity == swimlanes {
		parts = xslices.Filter(parts, func(lane draft.Record) bool { return lane.Bool("active") })
	}
	slices.SortStableFunc(parts, byPosition)
	return parts
}

func byPosition(a, b draft.Record) int {
	return cmp.Compare(a.Number("position"), b.Number("position"))
}

// chosen finds the record that a parameter gives by id, or by name among some options.
func (c change) chosen(param, entity string, options func() []draft.Record) draft.Record {
	if id, isID := c.values[param].(int64); isID {
		found := c.Find(entity, blueprint.NumberID(id))
		if !found.Exists() {
			c.NeedAll(entity)
		}
		return found
	}
	c.NeedAll(entity)
	called := params.Called(options(), func(option draft.Record) string { return option.Text("name") }, c.text(param))
	if len(called) != 1 {
		return draft.Record{}
	}
	return called[0]
}

// word gives a colour or a status.
func (c change) word(param string) (string, error) {
	word, known := edit.Word(param, c.text(param))
	if !known {
		return "", draft.ErrNoSuchValue
	}
	return word, nil
}

func first(records []draft.Record) draft.Record {
	if len(records) == 0 {
		return draft.Record{}
	}
	return records[0]
}
