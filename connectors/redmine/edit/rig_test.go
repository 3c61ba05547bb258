package edit_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/redmine"
	"graft/connectors/redmine/rest"
	standin "graft/fixtures/redmine"
	"graft/internal/testkit/faulttest"
	"graft/internal/testkit/storetest"
	"graft/review"
)

type object = map[string]any

// rig is a ledger on a Redmine, in a project that the user manages.
type rig struct {
	*testing.T
	// server is nil on a real Redmine.
	server *standin.Server
	home   string
	db     *sql.DB
	client *rest.Client
	writer connectors.Writer
	ledger *review.Ledger
	// project has categories and two open versions. Its first tracker has a custom field for points and one called Customer.
	project rest.Project
}

// onEither runs on the real Redmine when the environment names one, with the key of someone who manages a project.
func onEither(t *testing.T) *rig {
	address := os.Getenv("GRAFT_TEST_REDMINE_URL")
	if address == "" {
		return onStandin(t, "sean")
	}
	return newRig(t, nil, redmine.Options{Account: redmine.Account{URL: address, Token: os.Getenv("GRAFT_TEST_REDMINE_TOKEN")}})
}

func onStandin(t *testing.T, login string) *rig {
	server := standin.New(standin.Options{Data: standin.Team})
	return newRig(t, server, redmine.Options{Account: redmine.Account{URL: "https://redmine.test", Token: standin.KeyOf(login)}, Transport: server})
}

func newRig(t *testing.T, server *standin.Server, options redmine.Options) *rig {
	r := &rig{T: t, server: server}
	r.home, r.db = storetest.Home(t)
	source := open(r.db, r.home, options)
	r.client, r.writer = source.Client(), source.App().Writer
	r.ledger = faulttest.Ledger(r.db, r.home, r.writer)
	if err := r.ledger.SetWait(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	memberships := must(r.client.CurrentUser(t.Context())).Memberships
	managed := slices.IndexFunc(memberships, func(m rest.Membership) bool { return m.Roles[0].Name == "Manager" })
	var answer struct{ Project rest.Project }
	r.get(fmt.Sprintf("projects/%d.json?include=trackers,issue_categories,time_entry_activities", memberships[max(managed, 0)].Project.ID), &answer)
	r.project = answer.Project
	return r
}

func open(db *sql.DB, home string, options redmine.Options) *redmine.Connector {
	options.DB, options.CacheDir, options.LockDir, options.Account.Zone = db, filepath.Join(home, "cache"), filepath.Join(home, "locks"), "Pacific/Auckland"
	return must(redmine.Open(options))
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (r *rig) get(address string, result any) {
	r.Helper()
	parsed := must(url.Parse(address))
	if err := r.client.Get(r.Context(), parsed.Path, parsed.Query(), result); err != nil {
		r.Fatal(address, err)
	}
}

// send changes Redmine behind the ledger's back, and gives the id of what that created.
func (r *rig) send(method, path, name string, fields object) int64 {
	r.Helper()
	var answer map[string]rest.Ref
	if err := r.client.Send(r.Context(), method, path, object{name: fields}, &answer); err != nil {
		r.Fatal(path, err)
	}
	return answer[name].ID
}

func (r *rig) addIssue(pairs ...any) int64 {
	r.Helper()
	fields := change("", 0, slices.Concat([]any{"project_id", r.project.ID, "subject", "Try it", "start_date", "2027-03-01", "due_date", "2027-03-10"}, pairs)...).Values
	return r.send(http.MethodPost, "issues.json", "issue", fields)
}

func (r *rig) update(id int64, pairs ...any) {
	r.Helper()
	r.send(http.MethodPut, fmt.Sprintf("issues/%d.json", id), "issue", change("", 0, pairs...).Values)
}

func (r *rig) relate(from int64, kind string, to int64) int64 {
	r.Helper()
	return r.send(http.MethodPost, fmt.Sprintf("issues/%d/relations.json", from), "relation", object{"issue_to_id": to, "relation_type": kind})
}

func (r *rig) issue(id int64) rest.Issue {
	return must(r.client.Issue(r.Context(), id, "relations", "journals", "children"))
}

// everything reads all that Redmine holds of an issue, but for its stamps.
func (r *rig) everything(id int64) map[string]string {
	i := r.issue(id)
	all := map[string]string{
		"title": i.Subject, "description": i.Description, "tracker": i.Tracker.Name, "status": i.Status.Name, "priority": i.Priority.Name, "owner": i.AssignedTo.Name,
		"category": i.Category.Name, "version": i.Version.Name, "start": string(i.StartDate), "due": string(i.DueDate), "done": fmt.Sprint(i.DoneRatio),
	}
	if i.Parent.ID != 0 {
		all["parent"] = r.issue(i.Parent.ID).Subject
	}
	if i.EstimatedHours != nil {
		all["estimate"] = fmt.Sprint(*i.EstimatedHours)
	}
	for _, field := range i.CustomFields {
		if field.HoldsPoints() {
			field.Name = "Points"
		}
		all[field.Name] = strings.Join(slices.Sorted(slices.Values(field.Value)), "+")
	}
	for _, relation := range i.Relations {
		all["links"] += fmt.Sprint(relation.Type, map[bool]string{true: " from it", false: " to it"}[relation.From == id])
	}
	for _, journal := range i.Journals {
		all["notes"] += journal.Notes + map[bool]string{true: " (private)"}[journal.Private]
	}
	for _, child := range i.Children {
		all["children"] += r.issue(child.ID).Subject
	}
	for _, e := range must(rest.List[rest.TimeEntry](r.Context(), r.client, "time_entries.json", "time_entries", url.Values{"issue_id": {fmt.Sprint(id)}})) {
		all["time"] += fmt.Sprint(e.Hours, " ", e.Activity.Name, " ", e.SpentOn, " ", e.Comments)
	}
	for key, value := range all {
		if value == "" {
			delete(all, key)
		}
	}
	return all
}

func change(action string, record int64, pairs ...any) blueprint.Change {
	values := object{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0].(string)] = pair[1]
	}
	return blueprint.Change{Action: action, Record: blueprint.NumberID(record), Values: values}
}

func (r *rig) try(changes ...blueprint.Change) (*review.Review, error) {
	return r.ledger.Propose(r.Context(), review.Proposal{By: review.Proposer{Kind: review.Agent}, Changes: changes})
}

func (r *rig) ok(got *review.Review, err error) *review.Review {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return got
}

// confirm applies a review, whose items must end in these states, or else all be applied.
func (r *rig) confirm(shown *review.Review, want ...review.State) *review.Review {
	r.Helper()
	r.ok(r.ledger.Confirm(r.Context(), shown.ID, shown.Digest, nil))
	done := r.ok(r.ledger.Apply(r.Context(), shown.ID, review.UntilDone))
	for i, item := range done.Items {
		if want == nil && item.State != review.Applied || want != nil && item.State != want[i] {
			r.Fatalf("%s is %s: %s", item.Action, item.State, told(item))
		}
	}
	return done
}

func (r *rig) apply(changes ...blueprint.Change) *review.Review {
	r.Helper()
	return r.confirmWhole(r.ok(r.try(changes...)))
}

func (r *rig) undo(done *review.Review) {
	r.Helper()
	r.confirmWhole(r.ok(r.ledger.Undo(r.Context(), done.ID, nil)))
}

func (r *rig) confirmWhole(shown *review.Review) *review.Review {
	r.Helper()
	if len(shown.Omitted) > 0 {
		r.Fatalf("the review omits %+v", shown.Omitted)
	}
	return r.confirm(shown)
}

// wantRefusal proposes a change, which must be refused in these words with nothing sent.
func (r *rig) wantRefusal(words string, c blueprint.Change) {
	r.Helper()
	_, err := r.try(c)
	if problems, ok := errors.AsType[blueprint.Problems](err); !ok || !strings.Contains(problems[0].String(), words) {
		r.Errorf("%s %v gave %v, want a problem saying %q", c.Action, c.Values, err, words)
	}
}

func (r *rig) wantTold(item review.Item, words ...string) {
	r.Helper()
	for _, part := range words {
		if !strings.Contains(told(item), part) {
			r.Errorf("the owner is not told %q in: %s", part, told(item))
		}
	}
}

// told is all that the owner reads of an item.
func told(item review.Item) string {
	var texts []string
	for kind, edits := range [][]review.Edit{item.Edits, item.Others, item.Changed} {
		for _, e := range edits {
			texts = append(texts, fmt.Sprintf("%s%s: %s → %s", []string{"", "also ", "changed "}[kind], strings.TrimSpace(e.Label+" "+e.Key), e.Before.Text, e.After.Text))
		}
	}
	for _, effect := range item.Effects {
		texts = append(texts, effect.Text)
	}
	for _, message := range []*review.Message{item.UndoNote, item.Outcome} {
		if message != nil {
			texts = append(texts, message.Text)
		}
	}
	return strings.Join(texts, " | ")
}

func TestMain(m *testing.M) {
	faulttest.Main(m, func(db *sql.DB, home, url string, timeout time.Duration) review.App {
		return open(db, home, redmine.Options{Account: redmine.Account{URL: url, Token: standin.KeyOf("sean")}, Timeout: timeout}).App().Writer
	})
}
