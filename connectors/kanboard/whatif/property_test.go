package whatif_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/engine/view"
	"graft/fixtures/blueprints"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/xslices"
	"graft/review"
)

var (
	seed   = flag.Uint64("what-if-seed", 1, "the seed of the random changes")
	passes = flag.Int("what-if-passes", 1, "how often every action is made; above 1, every feature is compared after each review")
)

// changesPerReview is how many actions one draft holds.
const changesPerReview = 11

func TestAWhatIfEqualsTheViewAfterItsChanges(t *testing.T) {
	var clock atomic.Int64
	clock.Store(time.Date(2027, time.March, 10, 9, 0, 0, 0, time.UTC).UnixMilli()) // the sample follows the clock, and a seed must repeat
	now := func() time.Time { return time.UnixMilli(clock.Load()) }
	w := newWorld(t, kanboardtest.Standin(t, standin.Options{Now: now}), now)
	w.tick, w.where = func(d time.Duration) { clock.Add(d.Milliseconds()) }, "home.writable"
	w.run()
}

// A real Kanboard's clock runs on, so times and ages need only be near.
func TestAWhatIfEqualsTheViewOnARealKanboard(t *testing.T) {
	w := newWorld(t, kanboardtest.Real(t), time.Now)
	w.tick = func(time.Duration) {}
	w.near = []cmp.Option{cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 0.09 }), cmp.Comparer(func(a, b string) bool {
		x, isTime := time.Parse(time.RFC3339, a)
		y, _ := time.Parse(time.RFC3339, b)
		return a == b || isTime == nil && x.Sub(y).Abs() < 5*time.Minute
	})}
	w.run()
}

type world struct {
	*testing.T
	graft *setup.Graft
	now   func() time.Time
	tick  func(time.Duration)
	// where picks the records that may be changed.
	where      string
	near       []cmp.Option
	dice       *dice
	everything connectors.Need
}

func newWorld(t *testing.T, app *kanboardtest.Target, now func() time.Time) *world {
	first, second := seedProject(app, now()), seedProject(app, now())
	graft, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: setup.Accounts{"kanboard": {URL: app.URL, User: app.User, Token: app.Token, CAFile: app.CAFile, AuthHeader: app.AuthHeader}}, Now: now})
	w := &world{T: t, graft: graft, now: now, where: fmt.Sprintf("home.id in [%d, %d]", first, second)}
	w.check(err)
	t.Cleanup(func() { graft.Close() })
	w.check(graft.SetWait(t.Context(), 0))
	w.dice = &dice{Rand: rand.New(rand.NewPCG(*seed, 0)), now: now()}
	return w
}

// seedProject makes a project with subtasks, links, a closed task and tasks that recur.
func seedProject(app *kanboardtest.Target, now time.Time) int64 {
	type params = kanboardtest.Params
	p := app.NewProject()
	p.Manage("addSwimlane", params{"name": "Expedite"})
	p.Manage("createCategory", params{"name": "Bug"})
	var last int64
	for i := range 6 {
		task := p.AddTask(fmt.Sprint("Seeded ", i), params{"time_estimated": i, "date_due": now.AddDate(0, 0, i-2).Format(time.DateOnly) + " 17:00",
			"recurrence_status": i % 2, "recurrence_trigger": i / 2, "recurrence_factor": 2, "tags": []string{"urgent", "backend"}[:i%3]})
		app.Call("createSubtask", params{"task_id": task, "title": "Step", "time_estimated": 1.5})
		if i%2 == 1 {
			app.Call("createTaskLink", params{"task_id": task, "opposite_task_id": last, "link_id": 3})
		}
		if last = task; i == 4 {
			app.Call("closeTask", params{"task_id": task})
		}
	}
	return p.ID
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatalf("%v\n%#v", err, err)
	}
}

func (w *world) agent() service.Agent {
	if w.near != nil {
		return w.graft.Workspace.Agent()
	}
	return w.graft.Workspace.At(w.now().Truncate(time.Second)).Agent()
}

// run makes reviews until each action has been made often enough.
func (w *world) run() {
	catalog := kanboard.Catalog()
	whole, features := wholeProbes(catalog), w.features(catalog)
	for _, document := range whole {
		f, err := w.agent().Draft([]byte(document))
		w.check(err)
		w.everything.Fields = append(w.everything.Fields, f.Plan.Fields()...)
	}
	made := map[string]int{}
	for round := 0; ; round++ {
		due := xslices.Filter(catalog.Actions, func(a blueprint.ActionType) bool { return made[a.Name] < *passes && !a.Attaches })
		if len(due) == 0 {
			return
		}
		if round > 40**passes {
			w.Fatalf("no change was accepted for %s", due[0].Name)
		}
		opened := w.propose(catalog, due)
		if opened == nil {
			continue
		}
		shown := slices.Concat(whole, w.narrowProbes(catalog))
		for i, document := range features {
			if *passes > 1 || i%4 == round {
				shown = append(shown, document)
			}
		}
		if !w.compare(opened, shown) {
			continue
		}
		for _, item := range opened.Items {
			made[item.Action]++
		}
	}
}

// propose opens a review of random changes, most of them of the actions that are due. It gives nil if the app takes none.
func (w *world) propose(catalog *blueprint.Catalog, due []blueprint.ActionType) *service.ReviewStatus {
	w.tick(5 * time.Second)
	d := w.dice
	d.records = w.records()
	d.focus = []view.Row{oneOf(d, d.records["tasks"]...), oneOf(d, d.records["tasks"]...), d.records["tasks"][len(d.records["tasks"])-1-d.IntN(12)]}
	var changes []blueprint.Change
	for _, i := range d.Perm(len(due))[:min(len(due), changesPerReview)] {
		changes = append(changes, d.change(due[i]))
	}
	for len(changes) < changesPerReview+2 {
		changes = slices.Insert(changes, d.IntN(len(changes)+1), d.change(oneOf(d, catalog.Actions...)))
	}
	changes = xslices.Filter(changes, func(change blueprint.Change) bool {
		action, _ := catalog.Action(change.Action)
		return !action.Attaches && (len(change.Values) > 0 || !slices.Contains([]string{"set_dates", "reorder"}, change.Action))
	})
	var selected service.Selected
	selected.Changes = oneMoveOfDoneTasks(changes, d.records["tasks"])
	opened, err := w.agent().ProposeSelected(w.Context(), "", selected, "")
	if err != nil {
		w.Log(err)
	}
	return opened
}

// oneMoveOfDoneTasks keeps a done task from being taken up and finished again within one second.
// Kanboard's times cannot tell that from its staying done, so there is no right value of finished to compare.
func oneMoveOfDoneTasks(changes []blueprint.Change, tasks []view.Row) []blueprint.Change {
	moved := map[blueprint.ID]bool{}
	return xslices.Filter(changes, func(change blueprint.Change) bool {
		isDone := slices.ContainsFunc(tasks, func(task view.Row) bool { return task["id"] == change.Record.Value() && task["done"] == true })
		if !isDone || !slices.Contains([]string{"move_column", "move_stage", "move_project", "close", "reopen"}, change.Action) {
			return true
		}
		isFirst := !moved[change.Record]
		moved[change.Record] = true
		return isFirst
	})
}

func (w *world) records() records {
	all := records{}
	homes := map[string]string{"tasks": "project", "columns": "project", "swimlanes": "project", "categories": "project",
		"projects": "self", "subtasks": "task.project", "links": "task.project", "users": "null"}
	fields := map[string]string{"tasks": `"open", "column", "done"`, "subtasks": `"title"`, "links": `"title"`}
	for entity, home := range homes {
		steps, more := fmt.Sprintf(`"compute": [{"as": "home", "expr": %q}], "where": %q`, home, w.where), `, "home"`
		if entity == "users" {
			steps, more = `"where": "assignable"`, ""
		}
		if fields[entity] == "" {
			fields[entity] = `"name"`
		}
		query, err := w.agent().Query("", fmt.Appendf(nil, `{"queries": [{"id": "q", "from": %q, %s}], "fields": ["id", %s%s]}`, entity, steps, fields[entity], more))
		w.check(err)
		result, err := query.Run(w.Context(), service.ViewRequest{Limit: service.AllRows}, service.Refresh{})
		w.check(err)
		all[entity] = result.Rows.Rows
	}
	return all
}

// features gives the templates and the gallery. One that reads history is taken apart, so that its other widgets count.
func (w *world) features(catalog *blueprint.Catalog) (documents []string) {
	var all [][]byte
	for _, name := range slices.Sorted(maps.Keys(catalog.Templates)) {
		all = append(all, catalog.Templates[name])
	}
	paths, _ := fs.Glob(blueprints.Gallery, "gallery/*.json")
	for _, path := range paths {
		document, _ := blueprints.Gallery.ReadFile(path)
		all = append(all, document)
	}
	for _, document := range all {
		var spec blueprint.Blueprint
		w.check(json.Unmarshal(document, &spec))
		if spec.App != catalog.App {
			continue
		}
		// The review that holds the changes is gone once they are made.
		spec.Widgets = xslices.Filter(spec.Widgets, func(widget blueprint.Widget) bool { return widget.Type != "reviews" })
		if spec.Watches = nil; !w.readsHistory(spec) {
			documents = append(documents, string(spec.JSON()))
			continue
		}
		for _, widget := range spec.Widgets {
			if spec.Widgets = []blueprint.Widget{widget}; !w.readsHistory(spec) {
				documents = append(documents, string(spec.JSON()))
			}
		}
	}
	return documents
}

func (w *world) readsHistory(spec blueprint.Blueprint) bool {
	f, err := w.agent().Draft(spec.JSON())
	w.check(err)
	return f.Plan.ReadsHistory()
}

func probe(entity string, fields []string) string {
	columns := xslices.Map(fields, func(name string) string { return fmt.Sprintf(`{"field": %q}`, name) })
	more := ""
	if entity == "users" { // a former member is known by the tasks that are read, and a draft may read the closed ones
		more = `, {"id": "closed", "type": "list", "query": "tasks"}`
	}
	return fmt.Sprintf(`{"version": 1, "title": "%s: %.40s", "app": "kanboard", "widgets": [{"id": "all", "type": "table", "query": %[1]q, "columns": [%[3]s]}%s]}`,
		entity, strings.Join(fields, " "), strings.Join(columns, ", "), more)
}

func presentFields(catalog *blueprint.Catalog, name string) (fields []string) {
	entity, _ := catalog.Stored(name)
	for _, field := range entity.Fields {
		// Kanboard tells a user name only with that person's tasks, so no draft can know it beforehand.
		if !field.Hidden && !field.Recorded && entity.Recorded == nil && field.Name != "username" {
			fields = append(fields, field.Name)
		}
	}
	return fields
}

// wholeProbes show every field of every entity, so that one which is added later cannot be forgotten.
func wholeProbes(catalog *blueprint.Catalog) (documents []string) {
	for _, entity := range catalog.Entities {
		for fields := range slices.Chunk(presentFields(catalog, entity.Name), 30) {
			if entity.Subset == nil {
				documents = append(documents, probe(entity.Name, fields))
			}
		}
	}
	return documents
}

// narrowProbes each show one field, so that the draft has to ask for all else that it needs.
func (w *world) narrowProbes(catalog *blueprint.Catalog) (documents []string) {
	for range 10 * min(*passes, 3) {
		entity := oneOf(w.dice, "tasks", "open_tasks", "open_tasks", "open_tasks", "subtasks", "links", "users", "projects")
		documents = append(documents, probe(entity, []string{oneOf(w.dice, presentFields(catalog, entity)...)}))
	}
	return documents
}

// compare applies a review, and holds each feature to what was foreseen. It is false if not every change was made.
func (w *world) compare(opened *service.ReviewStatus, documents []string) bool {
	ctx, agent := w.Context(), w.agent()
	features := xslices.Map(documents, func(document string) *service.Feature {
		f, err := agent.Draft([]byte(document))
		w.check(err)
		return f
	})
	task := oneOf(w.dice, w.dice.focus...)
	requests := xslices.Map(features, func(*service.Feature) service.ViewRequest {
		request := service.ViewRequest{Limit: service.AllRows}
		if inProject := w.dice.IntN(3) == 0; inProject {
			request.Page = view.Page{"project": int64(idOf(task["home"]).(float64))}
		}
		return request
	})
	var foreseen []*service.ViewResult
	for i, f := range features {
		result, err := f.After(opened.Items).Show(ctx, requests[i], service.Refresh{})
		w.check(err)
		foreseen = append(foreseen, result)
	}
	applied := w.apply(opened)
	w.tick(time.Millisecond) // history takes two reads at one instant for the same read

	w.check(w.graft.Main().Sync(ctx, w.everything, connectors.Anew)) // Kanboard tells of no change to a link's other end
	if !applied {
		return false
	}
	for i, f := range features {
		actual, err := f.Show(ctx, requests[i], service.Refresh{})
		w.check(err)
		if draft := foreseen[i].Draft; !foreseen[i].Whole() || draft.LeftOut != nil {
			w.Errorf("%s: the draft is not whole: %+v", f.Title, draft)
		}
		made := strings.Contains(string(encoded(foreseen[i].Widgets)), newID)
		want, got := plain(actual.Widgets, made), plain(foreseen[i].Widgets, made)
		if reflect.DeepEqual(want, got) { // far quicker than a diff
			continue
		}
		if diff := cmp.Diff(want, got, w.near...); diff != "" {
			w.Errorf("%s on %v (-real +what-if):\n%.2000s", f.Title, requests[i].Page, strings.Join(differingLine.FindAllString(diff, -1), "\n"))
		}
	}
	if w.Failed() {
		w.Fatalf("after %s", encoded(xslices.Map(opened.Items, func(item review.Item) blueprint.Change { return item.Change })))
	}
	return true
}

// apply says whether every change was made. One can go stale through an earlier one's side effect.
func (w *world) apply(opened *service.ReviewStatus) bool {
	pending, err := w.graft.Review(w.Context(), opened.ID)
	w.check(err)
	_, err = w.graft.Confirm(w.Context(), opened.ID, pending.Digest, nil)
	w.check(err)
	done, err := w.graft.Apply(w.Context(), opened.ID, review.UntilDone)
	w.check(err)
	for _, item := range done.Items {
		if item.State != review.Applied {
			w.Logf("%v is %s: %+v %+v", item.Change, item.State, item.Outcome, item.Changed)
		}
	}
	return done.State == review.Applied
}

var differingLine = regexp.MustCompile(`(?m)^[-+].*`)

// newID is how the id of any record that a draft makes begins.
var newID = blueprint.NewRecordID(1, blueprint.Number).String()[:12]

func encoded(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// plain gives widgets as JSON values, without what tells a draft from the present.
// Where records were made, it leaves out all that follows from an id, which only Kanboard can choose.
func plain(widgets []view.Widget, made bool) (tree any) {
	dropped := []string{"difference", "was", "added", "labels"} // a draft that reads more can know of more namesakes
	if made {
		dropped = append(dropped, "id", "other_id", "key", "links", "link", "url", "targets", "cards", "seen")
	}
	_ = json.Unmarshal(encoded(widgets), &tree)
	var strip func(node any)
	strip = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				strip(item)
			}
		case map[string]any:
			for key, item := range node {
				_, isList := item.([]any)
				text, isText := item.(string)
				if key == "label" && strings.HasPrefix(text, "Alex Kim (") {
					delete(node, key)
				}
				if slices.Contains(dropped, key) && (key != "links" || !isList) || made && key == "rank" && isText { // a new row cannot be dragged
					delete(node, key)
				}
				strip(item)
			}
		}
	}
	strip(tree)
	return tree
}
