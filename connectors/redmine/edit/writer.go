// Package edit plans, sends and reads back changes to Redmine. Redmine accepts a change that the user may not make
// and leaves it out without a word, so each is checked before it is shown and read back after it is sent.
package edit

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/permit"
	"graft/connectors/redmine/rest"
	"graft/review"
)

// Account is what a Writer needs of the connector.
type Account interface {
	Catalog() *blueprint.Catalog
	Client() *rest.Client
	Zone() *time.Location
	TaskURL(id int64) string
	ProjectURL(id int64) string
	// Written tells the cache that these issues may just have changed.
	Written(issues ...int64) error
}

// Writer is Redmine as a review ledger sees it. It keeps nothing between calls.
type Writer struct {
	account Account
	lock    permit.Pool
	now     func() time.Time
}

var _ review.Arranger = (*Writer)(nil)

// New returns the writer of an account. All that write to one Redmine must name the same lock.
func New(account Account, lock string, now func() time.Time) *Writer {
	return &Writer{account: account, lock: permit.Pool{Path: lock, Size: 1}, now: now}
}

// Authenticate implements connectors.Writer.
func (w *Writer) Authenticate(ctx context.Context) error {
	_, err := w.account.Client().CurrentUser(ctx)
	return err
}

// Plan implements review.App.
func (w *Writer) Plan(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	return w.planAll(ctx, changes, false)
}

// Arrange implements review.Arranger. A list of sub-issues becomes a change for each.
func (w *Writer) Arrange(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	return w.planAll(ctx, changes, true)
}

func (w *Writer) planAll(ctx context.Context, changes []blueprint.Change, each bool) (*review.PlanResult, error) {
	zone := w.account.Zone()
	requests, err := Rules.ParseAll(w.account.Catalog(), changes, each, zone)
	if err != nil {
		return nil, err
	}
	p := &proposal{session: w.session(ctx), today: w.now().In(zone).Format(time.DateOnly), planned: map[int64]review.Values{}, dragged: map[int64][]string{}}
	p.me()
	p.preload(requests)
	result := &review.PlanResult{Zone: zone.String()}
	for _, r := range requests {
		result.Plans = append(result.Plans, p.plan(r))
	}
	if p.err != nil {
		return nil, p.err
	}
	result.Projects = slices.Compact(slices.Sorted(slices.Values(p.projects)))
	return result, nil
}

// proposal is some changes being worked out in turn.
type proposal struct {
	*session
	today string
	// planned has, by issue, the values that the changes so far will set.
	planned map[int64]review.Values
	// dragged has, by issue, the keys that Redmine itself will change on account of them.
	dragged map[int64][]string
	// projects are those that the plans tell of.
	projects []int64
}

func (p *proposal) preload(requests []params.Request) {
	var all, moving []int64
	for _, r := range requests {
		if r.Kind.Key == "task" {
			all = append(all, r.Record.Number())
		}
		if r.Kind.Key == "task" && actions[r.Action].setsStatus {
			moving = append(moving, r.Record.Number())
		}
	}
	p.loadIssues(all)
	p.loadDetails(moving)
}

// draft is one change being worked out.
type draft struct {
	*proposal
	params.Request
	// on is the issue that it is made to. For a change to a project, it has nothing but that project.
	on rest.Issue
	// now is what the issue will hold after the proposal's earlier changes, and target what this one sets.
	now, target review.Values
	// foreseen is what Redmine will set beside the target, and guards are further keys that the review depends on.
	foreseen    review.Values
	guards      []string
	description review.Description
}

func (d *draft) warn(template string, pairs ...string) {
	d.description.Effects = append(d.description.Effects, review.Say(template, pairs...))
}

func (d *draft) undoNote(template string, pairs ...string) {
	d.description.UndoNote = new(review.Say(template, pairs...))
}

// locate finds the issue that a key, such as link, and an id lead to.
func (s *session) locate(key string, id int64) (rest.Issue, *review.Refusal) {
	switch key {
	case "project":
		if project := s.project(id); project.ID != 0 {
			return rest.Issue{Project: project.Ref}, nil
		}
		return rest.Issue{}, refuse("Project #{id} is gone, or you may not see it.", "id", formatInt(id))
	case "link":
		issue, _ := s.link(id)
		if issue == 0 {
			return rest.Issue{}, refuse("Link #{id} is gone, or you may not see it.", "id", formatInt(id))
		}
		id = issue
	}
	if s.issue(id).ID == 0 {
		return rest.Issue{}, issueGone(id)
	}
	return s.issue(id), nil
}

func issueGone(id int64) *review.Refusal {
	return refuse("Task #{id} is gone, or you may not see it.", "id", formatInt(id))
}

// subjectOf names a record by its id. Where SQLite gives that to a new issue, the fingerprint tells the two apart.
func subjectOf(issue rest.Issue) string {
	if issue.ID == 0 {
		return "project " + formatInt(issue.Project.ID)
	}
	return "task " + formatInt(issue.ID)
}

// recordOf reads what subjectOf wrote.
func recordOf(order review.Order) (key string, id int64) {
	key, number, _ := strings.Cut(order.Subject, " ")
	return key, toInt(number)
}

func (s *session) describe(issue rest.Issue) review.Subject {
	if issue.ID == 0 {
		return review.Subject{ID: blueprint.NumberID(issue.Project.ID), Title: issue.Project.Name, URL: s.ProjectURL(issue.Project.ID)}
	}
	return review.Subject{ID: blueprint.NumberID(issue.ID), Title: issue.Subject, Within: issue.Project.Name, URL: s.TaskURL(issue.ID)}
}

// held gives the issue's values, with those that only the change's action needs.
func (s *session) held(issue rest.Issue, change blueprint.Change) review.Values {
	values := valuesOf(issue)
	if more := actions[change.Action].more; more != nil {
		maps.Copy(values, more(s, issue, change))
	}
	return values
}

// plan works out one change, as if those planned before it had been made.
func (p *proposal) plan(r params.Request) review.Plan {
	issue, refusal := p.locate(r.Kind.Key, r.Record.Number())
	if refusal != nil {
		return review.Plan{From: r.From, Refusal: params.At(r.Kind.Key, refusal)}
	}
	p.projects = append(p.projects, issue.Project.ID)
	held := p.held(issue, r.Change)
	d := p.newDraft(r, issue, merged(held, p.planned[issue.ID]))
	if refusal := d.aim(); refusal != nil {
		return review.Plan{From: r.From, Description: d.description, Refusal: refusal}
	}
	if refusal := d.check(); refusal != nil {
		return review.Plan{From: r.From, Description: d.description, Refusal: refusal}
	}
	action := actions[r.Action]
	d.description.Edits = d.edits(issue, d.now, merged(d.now, d.target))
	d.explainFields()
	if action.explain != nil {
		action.explain(d)
	}
	order := review.Order{Change: r.Change, Subject: subjectOf(issue), Basis: review.Values{}, Target: d.target, Foreseen: d.foreseen}
	for _, key := range slices.Concat(fingerprint, d.guards) {
		order.Basis[key] = held[key]
	}
	if action.matches == nil {
		for key := range d.target {
			order.Basis[key] = held[key]
		}
		d.foreseeUndo(order)
		p.planned[issue.ID] = merged(p.planned[issue.ID], d.foreseen, d.target)
	}
	return review.Plan{From: r.From, Description: d.description, Order: order}
}

func (p *proposal) newDraft(r params.Request, issue rest.Issue, now review.Values) *draft {
	return &draft{proposal: p, Request: r, on: issue, now: now, target: review.Values{}, foreseen: review.Values{},
		description: review.Description{Label: r.Kind.Label, Subject: p.describe(issue)}}
}

// aim fills in the target, leaving out what the issue would hold anyway.
func (d *draft) aim() *review.Refusal {
	action := actions[d.Action]
	if !d.permitted(d.on, action) {
		return params.At(d.Kind.Key, notPermitted(d.on))
	}
	if refusal := action.aim(d); refusal != nil {
		return refusal
	}
	maps.DeleteFunc(d.target, func(key, value string) bool { return d.now[key] == value })
	if len(d.target) == 0 {
		return &review.Refusal{Unchanged: true, Reason: review.Say("Nothing would change: “{title}” is already as asked.", "title", d.on.Subject)}
	}
	return nil
}

func (s *session) permitted(issue rest.Issue, action action) bool {
	if action.permissions != nil {
		return s.may(issue.Project.ID, action.permissions...)
	}
	return s.may(issue.Project.ID, "edit_issues") || issue.Author.ID == s.me().ID && s.may(issue.Project.ID, "edit_own_issues")
}

func notPermitted(issue rest.Issue) *review.Refusal {
	return refuse("Not permitted: the project “{project}” is closed, or your role there does not allow this.", "project", issue.Project.Name)
}

// foreseeUndo plans the inverse change, and tells the owner if it would be refused.
func (d *draft) foreseeUndo(order review.Order) {
	undo := actions[d.Action].undo
	if undo == nil {
		return
	}
	change := undo(d.session, order, d.now)
	change.Undoing = true
	inverse, problems := Rules.Parse(d.Catalog(), "", change, d.Zone())
	if len(problems) > 0 {
		d.undoNote("The earlier value could not be put back: {reason}", "reason", problems[0].Message)
		return
	}
	after := merged(d.now, d.foreseen, d.target)
	if refusal := actions[inverse.Action].aim(d.newDraft(inverse, d.on, after)); refusal != nil {
		d.undoNote("The earlier value could not be put back: {reason}", "reason", refusal.Reason.Text)
		return
	}
	d.description.Undoable = true
}
