package whatif

import (
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/draft"
	"graft/internal/xslices"
)

var finishUnknown = blueprint.Say("A done task that is moved keeps its finish time only if history knows that time.")

var priorityElsewhere = blueprint.Say("Kanboard resets a priority that the other project does not allow.")

// place is where on a board a task stands.
type place struct{ project, column, swimlane draft.Record }

// placeOf leaves out the swimlane unless it matters, since it takes a costlier read.
func (c change) placeOf(task draft.Record) place {
	at := place{project: task.Ref("project"), column: task.Ref("column")}
	if c.Has(tasks, "position", "swimlane") {
		at.swimlane = task.Ref("swimlane")
	}
	return at
}

// neighbours lists the open tasks in a place from the top, without one task.
func (c change) neighbours(at place, without draft.Record) []draft.Record {
	others := xslices.Filter(c.Referring(tasks, "column", at.column), func(task draft.Record) bool {
		return task != without && task.Bool("open") && task.Ref("swimlane") == at.swimlane
	})
	slices.SortStableFunc(others, byPosition)
	return others
}

func renumber(inOrder []draft.Record) {
	for i, task := range inOrder {
		task.Set("position", float64(i+1))
	}
}

func moveToColumn(param string) func(change) error {
	return func(c change) (err error) {
		to := c.placeOf(c.record)
		if to.column, err = c.part(param, columns, to.project); err == nil {
			c.move(to)
		}
		return err
	}
}

func moveToSwimlane(c change) (err error) {
	if !c.Has(tasks, "swimlane", "position", "moved", "modified") && !c.Has(projects, "modified") {
		return nil
	}
	c.Need(tasks, "swimlane")
	to := c.placeOf(c.record)
	if to.swimlane, err = c.part("swimlane", swimlanes, to.project); err == nil {
		c.move(to)
	}
	return err
}

// move is Kanboard's moveTaskPosition, to the end of another column or swimlane.
func (c change) move(to place) {
	task, from := c.record, c.placeOf(c.record)
	if to == from {
		return
	}
	if c.Has(tasks, "position") {
		renumber(c.neighbours(from, task))
		renumber(append(c.neighbours(to, task), task))
	}
	wasFinished := c.Has(tasks, "finished") && task.Get("finished") != nil
	c.put(task, to)
	if wasFinished && isDone(task) {
		c.CannotForesee(finishUnknown)
	}
	task.Set("moved", c.now())
	c.stamp(task)
	if to.column != from.column && task.Bool("recurring") {
		all := c.partsOf(columns, to.project)
		trigger := task.Text("repeat_trigger")
		if trigger == "leave_first_column" && from.column == first(all) || trigger == "enter_last_column" && slices.Index(all, to.column) == len(all)-1 {
			c.recur(task)
		}
	}
}

// put sets where a task stands, and all that follows from that.
func (c change) put(task draft.Record, at place) {
	task.Set("project", at.project)
	task.Set("column", at.column)
	task.Set("swimlane", at.swimlane)
	task.Derive("stage", func() any { return at.column.Get("stage") })
	c.updateState(task)
}

// updateState works out what follows from a task's column and from whether it is open.
func (c change) updateState(task draft.Record) {
	task.Derive("current", func() any { return task.Bool("open") && task.Ref("project").Bool("active") })
	task.Derive("done", func() any { return isDone(task) })
	task.Derive("finished", func() any {
		if !isDone(task) {
			return nil
		}
		if since := task.Get("finished"); since != nil { // history knows that it stayed done
			return since
		}
		return c.now()
	})
	c.updateLinksTo(task)
}

func isDone(task draft.Record) bool { return !task.Bool("open") || task.Ref("column").Bool("done") }

func reorder(c change) error {
	if !c.Has(tasks, "position") && !c.Has(projects, "modified") {
		return nil
	}
	c.Need(tasks, "position")
	task := c.record
	others := c.neighbours(c.placeOf(task), task)
	position, _ := c.values["position"].(float64)
	at := int(math.Min(math.Max(position, 1), float64(len(others)+1))) - 1
	for offset, param := range []string{"before", "after"} {
		id, isGiven := c.values[param].(int64)
		if !isGiven {
			continue
		}
		beside := slices.Index(others, c.Find(tasks, blueprint.NumberID(id)))
		if beside < 0 {
			return draft.ErrNoSuchValue
		}
		at = beside + offset
	}
	inOrder := slices.Insert(others, at, task)
	if !slices.Equal(inOrder, c.neighbours(c.placeOf(task), draft.Record{})) {
		renumber(inOrder)
		c.stampProject(task)
	}
	return nil
}

func closeTask(c change) error {
	task := c.record
	if !task.Bool("open") {
		return nil
	}
	c.finishSubtasks(task)
	c.setOpen(task, false)
	c.stamp(task)
	if task.Bool("recurring") && task.Text("repeat_trigger") == "close" {
		c.recur(task)
	}
	return nil
}

func reopenTask(c change) error {
	if !c.record.Bool("open") {
		c.setOpen(c.record, true)
		c.stamp(c.record)
	}
	return nil
}

func (c change) setOpen(task draft.Record, open bool) {
	task.Set("open", open)
	task.Set("closed", nil)
	if !open {
		task.Set("closed", c.now())
	}
	c.ShowCard(task, open)
	c.updateState(task)
}

// arrival is what a task has once it is moved or copied to a project.
type arrival struct {
	place
	category, owner draft.Record
}

// arrivalOf takes what the change gives, and otherwise what the project has of the same name as the task has now.
func (c change) arrivalOf(task draft.Record) (to arrival, err error) {
	to.project = task.Ref("project")
	if c.given("project") {
		c.NeedBeyondPage()
		to.project = c.chosen("project", projects, func() []draft.Record { return c.All(projects) })
	}
	if !to.project.Exists() {
		return to, draft.ErrNoSuchValue
	}
	if to.project != task.Ref("project") && c.Has(tasks, "priority") {
		c.CannotForesee(priorityElsewhere)
	}
	if to.column, err = c.carried(task, "column", columns, to.project); err != nil {
		return to, err
	}
	if c.Has(tasks, "swimlane", "position") {
		if to.swimlane, err = c.carried(task, "swimlane", swimlanes, to.project); err != nil {
			return to, err
		}
	}
	if c.Has(tasks, "category") {
		if to.category, err = c.carried(task, "category", categories, to.project); err != nil {
			return to, err
		}
	}
	if c.given("owner") {
		to.owner, err = c.owner(to.project)
	} else if c.readsOwners() && isAssignable(task.Ref("owner"), to.project) {
		to.owner = task.Ref("owner")
	}
	return to, err
}

func (c change) carried(task draft.Record, field, entity string, project draft.Record) (draft.Record, error) {
	if c.given(field) {
		return c.part(field, entity, project)
	}
	all, now := c.partsOf(entity, project), task.Ref(field)
	if slices.Contains(all, now) {
		return now, nil
	}
	namesakes := xslices.Filter(all, func(part draft.Record) bool { return now.Exists() && part.Text("name") == now.Text("name") })
	if len(namesakes) > 0 || entity == categories {
		return first(namesakes), nil
	}
	return first(all), nil
}

func moveToProject(c change) error {
	task := c.record
	to, err := c.arrivalOf(task)
	if err != nil || to.project == task.Ref("project") {
		return err
	}
	defer c.updatePeople(task)()
	task.Derive("position", func() any {
		return float64(len(xslices.Filter(c.Referring(tasks, "column", to.column), func(other draft.Record) bool { return other.Bool("open") })) + 1)
	})
	task.Set("open", true)
	task.Set("closed", nil)
	task.Set("category", to.category)
	task.Set("owner", to.owner)
	c.ShowCard(task, true) // the page's scope decides which board
	wasFinished := c.Has(tasks, "finished") && task.Get("finished") != nil
	c.put(task, to.place)
	if c.Has(tasks, "finished") && !wasFinished && isDone(task) { // Kanboard does not count this as a move
		task.Set("finished", task.Get("moved"))
	}
	c.stampProject(task)
	return nil
}
