package edit_test

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/edit"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/store"
	"graft/internal/testkit/faulttest"
	"graft/review"
)

type (
	params = kanboardtest.Params
	value  = kanboardtest.Value
)

// rig is a ledger on a Kanboard, with a project of its own.
type rig struct {
	*testing.T
	k      *kanboardtest.Target
	p      *kanboardtest.Project
	home   string
	db     *sql.DB
	source *kanboard.Connector
	writer *edit.Writer
	ledger *review.Ledger
	// ahead is how far the ledger's clock runs before the real one.
	ahead time.Duration
}

// onEither runs on the real Kanboard when the environment names one.
func onEither(t *testing.T) *rig { return newRig(t, kanboardtest.New(t)) }

func onStandin(t *testing.T) *rig { return newRig(t, kanboardtest.Standin(t, standin.Options{})) }

func newRig(t *testing.T, k *kanboardtest.Target) *rig {
	t.Helper()
	r := &rig{T: t, k: k, p: k.NewProject(), home: t.TempDir()}
	r.db = must(store.Open(t.Context(), r.home))
	t.Cleanup(func() { r.db.Close() })
	r.connect(k.Client)
	return r
}

func (r *rig) connect(as *kanboardtest.Client) {
	r.source = open(r.db, r.home, kanboard.Account{URL: as.URL, User: as.User, Token: as.Token, CAFile: as.CAFile, AuthHeader: as.AuthHeader}, 0)
	r.Cleanup(r.source.App().History.Wait)
	r.writer = kanboard.NewWriter(r.source)
	r.ledger = faulttest.Ledger(r.db, r.home, r.writer)
	r.ledger.Now = func() time.Time { return time.Now().Add(r.ahead) }
	if err := r.ledger.SetWait(r.Context(), 0); err != nil {
		r.Fatal(err)
	}
}

func open(db *sql.DB, home string, account kanboard.Account, timeout time.Duration) *kanboard.Connector {
	return must(kanboard.Open(kanboard.Options{
		Account: account, DB: db, CacheDir: filepath.Join(home, "cache"), LockDir: filepath.Join(home, "locks"), Timeout: timeout,
	}))
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func change(action string, record int64, pairs ...any) blueprint.Change {
	values := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0].(string)] = pair[1]
	}
	return blueprint.Change{Action: action, Record: blueprint.NumberID(record), Values: values}
}

func (r *rig) try(changes ...blueprint.Change) (*review.Review, error) {
	return r.ledger.Propose(r.Context(), review.Proposal{By: review.Proposer{Kind: review.Agent}, Changes: changes})
}

func (r *rig) propose(changes ...blueprint.Change) *review.Review {
	r.Helper()
	return r.ok(r.try(changes...))
}

func (r *rig) ok(got *review.Review, err error) *review.Review {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return got
}

func (r *rig) confirm(shown *review.Review, keep ...int) *review.Review {
	r.Helper()
	r.ok(r.ledger.Confirm(r.Context(), shown.ID, shown.Digest, keep))
	return r.ok(r.ledger.Apply(r.Context(), shown.ID, review.UntilDone))
}

// apply proposes and confirms changes, which must all be applied.
func (r *rig) apply(changes ...blueprint.Change) *review.Review {
	r.Helper()
	done := r.confirm(r.propose(changes...))
	r.wantStates(done, slices.Repeat([]review.State{review.Applied}, len(changes))...)
	return done
}

func (r *rig) undo(done *review.Review) *review.Review {
	r.Helper()
	undone := r.confirm(r.ok(r.ledger.Undo(r.Context(), done.ID, nil)))
	if undone.State != review.Applied || len(undone.Omitted) > 0 {
		r.Fatalf("the undo is %s, omitting %+v: %s", undone.State, undone.Omitted, outcomes(undone))
	}
	return undone
}

func (r *rig) wantStates(got *review.Review, want ...review.State) {
	r.Helper()
	var states []review.State
	for _, item := range got.Items {
		states = append(states, item.State)
	}
	if !slices.Equal(states, want) {
		r.Fatalf("states are %v, want %v: %s; omitted %+v", states, want, outcomes(got), got.Omitted)
	}
}

func (r *rig) wantProblem(err error, path, words string) {
	r.Helper()
	problems, ok := errors.AsType[blueprint.Problems](err)
	if !ok || problems[0].Path != path || !strings.Contains(problems[0].String(), words) {
		r.Errorf("got %v, want a problem at %s saying %q", err, path, words)
	}
}

func (r *rig) wantText(got, want string) {
	r.Helper()
	if !strings.Contains(got, want) {
		r.Errorf("%q does not hold %q", got, want)
	}
}

func (r *rig) wantField(task int64, name string, want any) {
	r.Helper()
	if got := r.k.Task(task).Get(name).String(); got != fmt.Sprint(want) {
		r.Errorf("task %d has %s %s, want %v", task, name, got, want)
	}
}

// wantSent counts the writes that reached the stand-in since its log was reset.
func (r *rig) wantSent(want int) {
	r.Helper()
	if sent := r.k.Standin.WritesSent(); len(sent) != want {
		r.Errorf("the server received %d writes, want %d: %+v", len(sent), want, sent)
	}
}

func outcomes(got *review.Review) string {
	var texts []string
	for _, item := range got.Items {
		if item.Outcome != nil {
			texts = append(texts, item.Outcome.Text)
		}
	}
	return strings.Join(texts, " | ")
}

func effects(item review.Item) string {
	var texts []string
	for _, effect := range item.Effects {
		texts = append(texts, effect.Text)
	}
	return strings.Join(texts, " | ")
}

func written(edits []review.Edit) string {
	var texts []string
	for _, e := range edits {
		texts = append(texts, fmt.Sprintf("%s: %s → %s", strings.TrimSpace(e.Label+" "+e.Key), e.Before.Text, e.After.Text))
	}
	return strings.Join(texts, "; ")
}

// everything reads all that Kanboard holds of a task, but for the stamps and its place among its neighbours.
func (r *rig) everything(task int64) map[string]string {
	of := params{"task_id": task}
	all := r.k.Task(task).Map()
	for _, name := range []string{"date_modification", "date_moved", "date_completed", "position", "color"} {
		delete(all, name)
	}
	all["tags"] = strings.Join(slices.Sorted(maps.Values(r.k.Call("getTaskTags", of).Map())), ",")
	for name, value := range r.k.Call("getTaskMetadata", of).Map() {
		all["custom "+name] = value
	}
	for _, subtask := range r.k.Call("getAllSubtasks", of).List() {
		all["subtask "+subtask.Get("title").String()] = subtask.Get("status").String()
		all["subtasks"] += fmt.Sprintf("%s, %d, %v, %v;", subtask.Get("title"), subtask.Get("user_id").Int(), subtask.Get("time_estimated").Float(), subtask.Get("time_spent").Float())
	}
	for _, link := range r.k.Call("getAllTaskLinks", of).List() {
		all["link "+link.Get("label").String()] = link.Get("title").String()
	}
	for _, comment := range r.k.Call("getAllComments", of).List() {
		all["comments"] += comment.Get("comment").String()
	}
	return all
}

// automate sets up one of Kanboard's automatic actions in the rig's project.
func (r *rig) automate(event, name string, settings params) {
	r.p.Manage("createAction", params{"event_name": event, "action_name": `\Kanboard\Action\` + name, "params": settings})
}

func unix(zone, wall string) int64 {
	return must(time.ParseInLocation("2006-01-02 15:04", wall, must(time.LoadLocation(zone)))).Unix()
}
