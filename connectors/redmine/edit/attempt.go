package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"graft/connectors/network"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
	"graft/review"
)

// attempt is one order being carried out while Graft's other writers wait.
type attempt struct {
	*session
	writer *Writer
	order  review.Order
	action action
	on     rest.Issue
	before review.Values
	// lockVersion is the issue's from before its values were read. It is "" if Redmine did not tell it.
	lockVersion string
	// created is the id of the record that Redmine's answer named.
	created int64
	release func()
}

func (w *Writer) attempt(ctx context.Context, order review.Order) (*attempt, error) {
	action, known := actions[order.Change.Action]
	if !known {
		return nil, refuse("This version of Graft has no action “{action}”.", "action", order.Change.Action)
	}
	return &attempt{session: w.session(ctx), writer: w, order: order, action: action}, nil
}

// Begin implements review.App.
func (w *Writer) Begin(ctx context.Context, order review.Order) (review.Attempt, error) {
	a, err := w.attempt(ctx, order)
	if err != nil {
		return nil, err
	}
	if a.release, err = w.lock.Acquire(ctx); err != nil {
		return nil, err
	}
	if err := a.prepare(); err != nil {
		a.End()
		return nil, err
	}
	return a, nil
}

// prepare reads the issue's lock_version first and its values after. If Redmine then takes the write,
// nobody has saved the issue since those values were read.
func (a *attempt) prepare() (err error) {
	a.me()
	var form rest.Form
	if _, id := recordOf(a.order); a.action.request == nil && a.err == nil {
		if form, err = a.Client().IssueForm(a.ctx, id); err != nil {
			return err
		}
	}
	if a.before, err = a.read(); err != nil {
		return err
	}
	a.lockVersion = form[rest.LockVersion].Value
	if a.action.request == nil {
		a.answers[a.formQuestion(a.on)] = form
	}
	return a.failure(a.recheck())
}

// recheck refuses what Redmine would now leave out without a word. It says no to the rest itself.
func (a *attempt) recheck() *review.Refusal {
	if a.before.Has(a.order.Target) {
		return nil
	}
	if !a.permitted(a.on, a.action) {
		return notPermitted(a.on)
	}
	if status, sets := a.order.Target["column"]; sets {
		return a.checkWorkflow(a.on.ID, status)
	}
	return cmp.Or(a.checkWritable(a.on, a.order.Target), a.checkPrivateNote(a.on, a.order.Target))
}

// failure is the error to return. A refusal that rests on a failed read is not one.
func (s *session) failure(refusal *review.Refusal) error {
	if s.err == nil && refusal != nil {
		return refusal
	}
	return s.err
}

// read gives the values of the order's record.
func (a *attempt) read() (review.Values, error) {
	var refusal *review.Refusal
	if a.on, refusal = a.locate(recordOf(a.order)); refusal != nil {
		return nil, a.failure(refusal)
	}
	values := a.held(a.on, a.order.Change)
	if a.action.matches != nil {
		values[keyMatches] = strings.Join(xslices.Map(a.action.matches(a), formatInt), " ")
	}
	return values, a.err
}

// Values implements review.Attempt.
func (a *attempt) Values() review.Values { return a.before }

// Since implements review.Attempt.
func (a *attempt) Since(was review.Values) []review.Edit {
	edits := a.edits(a.on, merged(a.before, was), a.before)
	for _, key := range []string{keyDuplicates, keyFollowers} {
		if setsAny(was, key) {
			edits = append(edits, review.Edit{Field: "links", Label: "Links", Before: a.show(a.on, key, was[key]), After: a.show(a.on, key, a.before[key])})
		}
	}
	return edits
}

// apiFields writes values as Redmine takes them, with the description whose digest they may hold.
func (a *attempt) apiFields(values review.Values, description string) map[string]any {
	fields := map[string]any{}
	for _, f := range shownFields {
		if value, sets := values[f.key]; sets {
			fields[f.api] = value
		}
	}
	if setsAny(values, "description") {
		fields["description"] = description
	}
	for id, value := range withPrefix(values, keyCustom) {
		custom := map[string]any{"id": id, "value": value}
		if field, _ := a.customOf(a.order); field.Multiple {
			custom["value"] = strings.Split(value, "\n")
		}
		fields["custom_fields"] = []any{custom}
	}
	return fields
}

// request sends the changed fields and nothing else, unless the action has a request of its own.
func (a *attempt) request() request {
	if a.action.request != nil {
		return a.action.request(a)
	}
	fields := a.apiFields(a.order.Target, a.order.Foreseen[keyText])
	if a.lockVersion != "" {
		fields["lock_version"] = a.lockVersion
	}
	return request{http.MethodPut, fmt.Sprintf("issues/%d.json", a.on.ID), map[string]any{"issue": fields}}
}

// Send implements review.Attempt.
func (a *attempt) Send(ctx context.Context) review.Reply {
	r := a.request()
	var body any
	if r.body != nil {
		body = r.body
	}
	var answer map[string]struct{ ID int64 }
	err := a.Client().Send(ctx, r.method, r.path, body, &answer)
	failure, _ := errors.AsType[*rest.Error](err)
	switch {
	case err == nil:
		a.created = cmp.Or(answer["issue"].ID, answer["time_entry"].ID)
		return review.Reply{Verdict: review.Accepted}
	case errors.Is(err, network.ErrNotSent):
		return review.Reply{Verdict: review.NotSent, Detail: err.Error()}
	case errors.Is(err, rest.ErrInvalid) && len(failure.Reasons) > 0:
		return review.Reply{Verdict: review.Refused, Detail: strings.Join(failure.Reasons, "; ")}
	case errors.Is(err, rest.ErrInvalid) && a.action.request == nil:
		return review.Reply{Verdict: review.Refused, Detail: "Someone else saved the task at that very moment, so Redmine kept their change and not this one."}
	case errors.Is(err, rest.ErrInvalid), errors.Is(err, rest.ErrForbidden), errors.Is(err, rest.ErrNotFound), errors.Is(err, rest.ErrRefused):
		return review.Reply{Verdict: review.Refused, Detail: err.Error()}
	default:
		return review.Reply{Verdict: review.Unknown, Detail: err.Error()}
	}
}

// Observe implements review.App.
func (w *Writer) Observe(ctx context.Context, order review.Order, before review.Values) (*review.Observation, error) {
	a, err := w.attempt(ctx, order)
	if err != nil {
		return nil, err
	}
	defer a.markWritten()
	a.before = before
	a.me()
	return a.Observe(ctx)
}

// Observe implements review.Attempt.
func (a *attempt) Observe(ctx context.Context) (*review.Observation, error) {
	a.ctx = ctx
	maps.DeleteFunc(a.answers, func(question string, _ any) bool { return isAboutIssues(question) })
	after, err := a.read()
	if err != nil {
		return nil, err
	}
	expected := merged(a.before)
	for key, value := range merged(a.order.Foreseen, a.order.Target) {
		if after[key] == value {
			expected[key] = value
		}
	}
	seen := &review.Observation{Holds: after.Has(a.order.Target), Values: after, Others: a.edits(a.on, expected, after)}
	if a.action.matches != nil {
		a.findMade(seen)
	} else if seen.Holds && a.action.undo != nil {
		seen.Inverse = new(a.action.undo(a.session, a.order, a.before))
	}
	return seen, a.err
}

// findMade takes the record that Redmine's answer names, and failing that a new one that is like the order.
func (a *attempt) findMade(seen *review.Observation) {
	old := strings.Fields(a.before[keyMatches])
	fresh := find(strings.Fields(seen.Values[keyMatches]), func(id string) bool { return !slices.Contains(old, id) })
	if id := cmp.Or(a.created, toInt(fresh)); id != 0 {
		seen.Holds, a.created = true, id
		a.action.made(a, id, seen)
	}
}

// End implements review.Attempt. Even with nothing sent, the cache may be why the record was found changed.
func (a *attempt) End() {
	a.markWritten()
	a.release()
}

// markWritten names the issues that may have changed with no new updated_on. The next read finds the others by that.
// It has no failure worth reporting, since the cache is read again within a minute in any case.
func (a *attempt) markWritten() {
	end, _ := targetEnd(a.order.Target)
	issues := []int64{a.on.ID, end.other, a.on.Parent.ID, toInt(a.before["parent"])}
	if key, id := recordOf(a.order); key == "task" {
		issues = append(issues, id)
	}
	_ = a.Written(slices.Compact(slices.Sorted(slices.Values(xslices.Filter(issues, func(id int64) bool { return id != 0 }))))...)
}
