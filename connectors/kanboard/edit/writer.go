// Package edit plans, sends and reads back changes to Kanboard, checking what Kanboard itself does not.
package edit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/params"
	"graft/internal/xslices"
	"graft/review"
)

// Account is what a Writer needs of the connector.
type Account interface {
	Catalog() *blueprint.Catalog
	Client() *rpc.Client
	TaskURL(id int64) string
	// Username is empty unless the cache has met it: Kanboard's lists of members give only names.
	Username(user int64) string
	// Written tells the cache that a task in these projects may just have changed.
	Written(task int64, projects ...int64) error
	// ViewOnly tells the cache that the user turned out to have no right to change a project.
	ViewOnly(project int64) error
}

// Writer is Kanboard as a review ledger sees it. It keeps nothing between calls.
type Writer struct{ account Account }

var (
	_ review.App      = (*Writer)(nil)
	_ review.Arranger = (*Writer)(nil)
)

// New returns the writer of an account.
func New(account Account) *Writer { return &Writer{account: account} }

// Authenticate implements connectors.Writer.
func (w *Writer) Authenticate(ctx context.Context) error {
	return w.account.Client().Read(ctx, rpc.Call{Method: "getMe"})
}

// Plan implements review.App.
func (w *Writer) Plan(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	return w.planAll(ctx, changes, false)
}

// Arrange implements review.Arranger. A checklist becomes a change for each subtask, and a column is put in order with the fewest moves.
func (w *Writer) Arrange(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	return w.planAll(ctx, changes, true)
}

func (w *Writer) planAll(ctx context.Context, changes []blueprint.Change, arrange bool) (*review.PlanResult, error) {
	b := w.backend(ctx, w.account.Client())
	zone := b.zone()
	if b.err != nil {
		return nil, b.err
	}
	parsed, err := Rules.ParseAll(w.account.Catalog(), changes, arrange, zone)
	if err != nil {
		return nil, err
	}
	requests := xslices.Map(parsed, func(r params.Request) request { return request{Request: r} })
	b.preload(requests)
	answer := &review.PlanResult{Zone: zone.String()}
	for len(requests) > 0 {
		next, rest := requests[:1], requests[1:]
		if arrange && requests[0].Action == "reorder" {
			next, rest = takeReorders(requests)
			next = b.fewestMoves(next)
		}
		for _, r := range next {
			plan := b.plan(r)
			plan.From = r.From
			answer.Plans = append(answer.Plans, plan)
		}
		requests = rest
	}
	answer.Projects = b.projectsToldOf(answer.Plans)
	if b.err != nil {
		return nil, b.err
	}
	for project := range b.viewOnly {
		_ = w.account.ViewOnly(project) // otherwise its buttons go when its members are next read
	}
	return answer, nil
}

// draft is a change being worked out.
type draft struct {
	*backend
	request
	location
	// now is what the record will hold after the proposal's earlier changes.
	now    review.Values
	target review.Values
	// foreseen is what Kanboard will set beside the target.
	foreseen review.Values
	// guards are further keys of the record's values that the review depends on, and others the other tasks that it does.
	guards []string
	others []*task
	// linkEnds are the two ends of the link that it adds or removes.
	linkEnds    []linkEnd
	description review.Description
}

// location is where a change is made. A change to a project has no task, and only one to a subtask or a link has that.
type location struct {
	inProject *project
	onTask    *task
	onSubtask *subtask
	onLink    *linkRecord
}

func (d *draft) projectID() int64 { return int64(d.inProject.ID) }

func (d *draft) warn(template string, pairs ...string) {
	d.description.Effects = append(d.description.Effects, review.Say(template, pairs...))
}

func (d *draft) undoNote(template string, pairs ...string) {
	d.description.UndoNote = new(review.Say(template, pairs...))
}

// locate finds the record that a key, such as task, and an id name.
func (b *backend) locate(key string, id int64) (location, *review.Refusal) {
	var at location
	switch key {
	case "project":
		at.inProject = b.project(id)
		if at.inProject == nil {
			return at, projectGone(id)
		}
		return at, nil
	case "subtask":
		at.onSubtask = find[*subtask](b, subtaskLookup(id))
		if at.onSubtask == nil {
			return at, subtaskGone(id)
		}
		id = int64(at.onSubtask.Task)
	case "link":
		at.onLink = find[*linkRecord](b, linkLookup(id))
		if at.onLink == nil {
			return at, linkGone(id)
		}
		id = int64(at.onLink.Task)
	}
	at.onTask = b.task(id)
	if at.onTask == nil {
		return at, taskGone(id)
	}
	at.inProject = b.project(int64(at.onTask.Project))
	if at.inProject == nil {
		return at, taskGone(id)
	}
	return at, nil
}

// plan works out one change, as if those planned before it had been made.
func (b *backend) plan(r request) review.Plan {
	at, refusal := b.locate(r.Kind.Key, r.Record.Number())
	if refusal != nil {
		return review.Plan{Refusal: atParam(r.Kind.Key, refusal)}
	}
	subject, held := b.currentValues(at, actions[r.Action].needs)
	d := b.newDraft(r, at, merged(held, b.planned[subject]))
	if refusal := d.setTarget(); refusal != nil {
		return review.Plan{Description: d.description, Refusal: refusal}
	}
	order := review.Order{Change: r.Change, Subject: subject, Basis: d.basis(held), Target: d.target, Foreseen: d.foreseen}
	b.planned[subject] = merged(b.planned[subject], merged(d.foreseen, d.target))
	d.moveCard()
	d.explain(order)
	return review.Plan{Description: d.description, Order: order}
}

// newDraft begins a change to a record that will hold the values now, perhaps in another project than it is in.
func (b *backend) newDraft(r request, at location, now review.Values) *draft {
	at.inProject = cmp.Or(b.project(toInt(now["project"])), at.inProject)
	return &draft{backend: b, request: r, location: at, now: now, target: review.Values{}, foreseen: review.Values{},
		description: review.Description{Label: r.Kind.Label, Subject: b.describe(at)}}
}

// currentValues gives the identity and the values of the record at a location.
func (b *backend) currentValues(at location, need detail) (subject string, values review.Values) {
	if at.onTask != nil {
		return at.onTask.subject(), b.values(at.onTask, need)
	}
	values = review.Values{"project": formatInt(at.inProject.ID), keyName + "project": string(at.inProject.Name)}
	if need == withFiles {
		maps.Copy(values, b.fileValues(int64(at.inProject.ID)))
	}
	return "project " + formatInt(at.inProject.ID), values
}

func (b *backend) describe(at location) review.Subject {
	switch {
	case at.onTask == nil:
		return review.Subject{ID: blueprint.NumberID(int64(at.inProject.ID)), Title: string(at.inProject.Name)}
	case at.onSubtask != nil:
		return review.Subject{ID: blueprint.NumberID(int64(at.onSubtask.ID)), Title: string(at.onSubtask.Title), Within: string(at.onTask.Title), URL: b.account.TaskURL(int64(at.onTask.ID))}
	default:
		return review.Subject{ID: blueprint.NumberID(int64(at.onTask.ID)), Title: string(at.onTask.Title), Within: string(at.inProject.Name), URL: b.account.TaskURL(int64(at.onTask.ID))}
	}
}

// setTarget fills in the target, leaving out what the record would hold anyway.
func (d *draft) setTarget() *review.Refusal {
	if refusal := d.checkEditable(d.inProject); refusal != nil {
		return atParam(d.Kind.Key, refusal)
	}
	action := actions[d.Action]
	if refusal := action.setTarget(d); refusal != nil {
		return refusal
	}
	maps.DeleteFunc(d.target, func(key, value string) bool { return !action.repeats && d.now[key] == value })
	if len(d.target) == 0 {
		return &review.Refusal{Unchanged: true, Reason: review.Say("Nothing would change: “{title}” is already as asked.", "title", d.description.Subject.Title)}
	}
	return nil
}

func (b *backend) checkEditable(p *project) *review.Refusal {
	if !b.mayEdit(int64(p.ID)) {
		b.viewOnly[int64(p.ID)] = true
		return refuse("Not permitted: you can only view the project “{project}”.", "project", string(p.Name))
	}
	return nil
}

// basis is what must still hold when the change is sent.
func (d *draft) basis(held review.Values) review.Values {
	basis := d.names(projectIn(fieldsOf(d.target), d.projectID()), d.target, held)
	keys := slices.Concat(fingerprint, d.guards)
	if !actions[d.Action].repeats {
		keys = slices.AppendSeq(keys, maps.Keys(d.target))
	}
	for _, key := range keys {
		basis[key] = held[key]
	}
	for _, other := range d.others {
		basis[otherKey(int64(other.ID))] = other.identity()
	}
	return basis
}

// projectIn is the project that some values name, if they name one.
func projectIn(values review.Values, otherwise int64) int64 {
	return cmp.Or(toInt(values["project"]), otherwise)
}

// explain tells the owner what the change does and whether it can be taken back.
func (d *draft) explain(order review.Order) {
	d.description.Edits = d.edits(d.projectID(), slices.Collect(maps.Keys(d.target)), d.now, d.target)
	action := actions[d.Action]
	if action.explain != nil {
		action.explain(d)
	}
	d.warnOfLimits(d.now, merged(d.now, d.target))
	if !d.inProject.Active {
		d.warn("The project is archived.")
	}
	if action.undo == nil {
		d.description.Undoable = action.made != nil && action.made.undo != nil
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
	undo := actions[d.Action].undo(order, d.now)
	undo.Undoing = true
	inverse, problems := Rules.Parse(d.account.Catalog(), "", undo, d.zone())
	if len(problems) > 0 {
		return problems[0].Message
	}
	back := d.newDraft(request{Request: inverse}, d.location, merged(d.now, merged(d.foreseen, d.target)))
	if refusal := actions[inverse.Action].setTarget(back); refusal != nil {
		return refusal.Reason.Text
	}
	return ""
}

// preload reads in bulk what planning the requests would otherwise ask for one call at a time.
func (b *backend) preload(requests []request) {
	records := map[string][]int64{}
	for _, r := range requests {
		records[r.Kind.Key] = append(records[r.Kind.Key], r.Record.Number())
	}
	b.loadRecords(records)
	needing := map[detail][]*task{}
	for _, r := range requests {
		if at, refusal := b.locate(r.Kind.Key, r.Record.Number()); refusal == nil && at.onTask != nil {
			need := actions[r.Action].needs
			needing[need] = append(needing[need], at.onTask)
		}
	}
	b.loadTags(needing[withTags])
	b.askEach("getTaskMetadata", needing[withCustom])
	b.askEach("getAllTaskLinks", needing[withLinks])
	uncounted := slices.DeleteFunc(needing[withProgress], func(t *task) bool { return t.Subtasks != nil })
	b.askEach("getAllSubtasks", append(uncounted, needing[withSubtasks]...))
}

// loadRecords reads records, given by the key that names their kind, and the tasks and projects that they are in.
func (b *backend) loadRecords(records map[string][]int64) {
	tasks, projects := slices.Clone(records["task"]), slices.Clone(records["project"])
	b.askAll(xslices.Map(records["subtask"], subtaskLookup))
	for _, id := range records["subtask"] {
		if step := find[*subtask](b, subtaskLookup(id)); step != nil {
			tasks = append(tasks, int64(step.Task))
		}
	}
	b.askAll(xslices.Map(records["link"], linkLookup))
	for _, id := range records["link"] {
		if link := find[*linkRecord](b, linkLookup(id)); link != nil {
			tasks = append(tasks, int64(link.Task))
		}
	}
	b.loadTasks(tasks)
	for _, id := range tasks {
		if t := b.task(id); t != nil {
			projects = append(projects, int64(t.Project))
		}
	}
	b.loadProjects(projects)
}
