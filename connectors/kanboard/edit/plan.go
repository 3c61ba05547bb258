package edit

import (
	"maps"
	"slices"

	"graft/blueprint"
	"graft/review"
)

// draft is a change being worked out.
type draft struct {
	*board
	request
	place
	// now is what the record will hold when this change's turn comes.
	now    review.Values
	target review.Values
	// guards are further keys of the record's values that the review depends on.
	guards      []string
	description review.Description
}

// place is where a change is made. A change to a project has no task, and only one to a subtask has that.
type place struct {
	in   *project
	on   *task
	step *subtask
}

func (d *draft) projectID() int64 { return int64(d.in.ID) }

func (d *draft) warn(template string, pairs ...string) {
	d.description.Effects = append(d.description.Effects, review.Say(template, pairs...))
}

func (d *draft) undoNote(template string, pairs ...string) {
	d.description.UndoNote = new(review.Say(template, pairs...))
}

// locate finds the record that a key, such as task, and an id name.
func (b *board) locate(key string, id int64) (place, *review.Refusal) {
	var at place
	switch key {
	case "project":
		if at.in = b.project(id); at.in == nil {
			return at, projectGone(id)
		}
		return at, nil
	case "subtask":
		if at.step = find[*subtask](b, subtaskQuestion(id)); at.step == nil {
			return at, subtaskGone(id)
		}
		id = int64(at.step.Task)
	}
	if at.on = b.task(id); at.on == nil {
		return at, taskGone(id)
	}
	if at.in = b.project(int64(at.on.Project)); at.in == nil {
		return at, taskGone(id)
	}
	return at, nil
}

// plan works out one change. planned holds, by subject, what the proposal's earlier changes set.
func (b *board) plan(r request, planned map[string]review.Values) review.Plan {
	at, refusal := b.locate(r.kind.Key, r.Record.Number())
	if refusal != nil {
		return review.Plan{Refusal: about(r.kind.Key, refusal)}
	}
	d := &draft{board: b, request: r, place: at, target: review.Values{}}
	d.description = review.Description{Label: r.kind.Label, Subject: b.describe(at)}
	subject, held := b.holdings(at, actions[r.Action].needs)
	d.now = merged(held, planned[subject])
	if refusal := d.aim(); refusal != nil {
		return review.Plan{Description: d.description, Refusal: refusal}
	}
	order := review.Order{Change: r.Change, Subject: subject, Basis: d.basis(held), Target: d.target}
	d.explain(order)
	return review.Plan{Description: d.description, Order: order}
}

// holdings gives the identity and the values of the record at a place.
func (b *board) holdings(at place, need detail) (subject string, values review.Values) {
	if at.on == nil {
		return "project " + whole(at.in.ID), review.Values{"project": whole(at.in.ID), keyName + "project": string(at.in.Name)}
	}
	return at.on.subject(), b.values(at.on, need)
}

func (b *board) describe(at place) review.Subject {
	switch {
	case at.on == nil:
		return review.Subject{ID: blueprint.NumberID(int64(at.in.ID)), Title: string(at.in.Name)}
	case at.step != nil:
		return review.Subject{ID: blueprint.NumberID(int64(at.step.ID)), Title: string(at.step.Title), Within: string(at.on.Title), URL: b.account.TaskURL(int64(at.on.ID))}
	default:
		return review.Subject{ID: blueprint.NumberID(int64(at.on.ID)), Title: string(at.on.Title), Within: string(at.in.Name), URL: b.account.TaskURL(int64(at.on.ID))}
	}
}

// aim fills in the target, leaving out what the record would hold anyway.
func (d *draft) aim() *review.Refusal {
	if !d.mayEdit(d.projectID()) {
		return about(d.kind.Key, refuse("Not permitted: you can only view the project “{project}”.", "project", string(d.in.Name)))
	}
	if refusal := actions[d.Action].aim(d); refusal != nil {
		return refusal
	}
	maps.DeleteFunc(d.target, func(key, value string) bool { return d.now[key] == value })
	if len(d.target) == 0 {
		return &review.Refusal{Unchanged: true, Reason: review.Say("Nothing would change: “{title}” is already as asked.", "title", d.description.Subject.Title)}
	}
	return nil
}

// basis is what must still hold when the change is sent.
func (d *draft) basis(held review.Values) review.Values {
	basis := d.names(d.projectID(), d.target, held)
	for _, key := range slices.Concat(fingerprint, d.guards, slices.Collect(maps.Keys(d.target))) {
		basis[key] = held[key]
	}
	return basis
}

// explain tells the owner what the change does and whether it can be taken back.
func (d *draft) explain(order review.Order) {
	d.description.Edits = d.edits(d.projectID(), slices.Collect(maps.Keys(d.target)), d.now, d.target)
	action := actions[d.Action]
	if action.explain != nil {
		action.explain(d)
	}
	d.warnOfLimits(d.now, merged(d.now, d.target))
	if !d.in.Active {
		d.warn("The project is archived.")
	}
	if action.undo == nil {
		return
	}
	if why := d.obstacleToUndo(order); why != "" {
		d.undoNote("The earlier value could not be put back: {reason}", "reason", why)
		return
	}
	d.description.Undoable = true
}

// obstacleToUndo plans the inverse change, and says why it would be refused.
func (d *draft) obstacleToUndo(order review.Order) string {
	inverse, problems := parse(d.account.Catalog(), actions[d.Action].undo(order, d.now), d.zone())
	if len(problems) > 0 {
		return problems[0].Message
	}
	back := &draft{board: d.board, request: inverse, place: d.place, now: merged(d.now, d.target), target: review.Values{}}
	if refusal := actions[inverse.Action].aim(back); refusal != nil {
		return refusal.Reason.Text
	}
	return ""
}
