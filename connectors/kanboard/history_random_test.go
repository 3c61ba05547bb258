package kanboard_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/engine"
	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/xslices"
)

var (
	historyEdits = flag.Int("history-edits", 300, "how many edits the tests of random history make")
	historySeed  = flag.Uint64("history-seed", 1, "their first seed")
	historySeeds = flag.Uint64("history-seeds", 2, "how many seeds the one on the stand-in tries")
)

// On the stand-in, a read is cut short at random, and the cache is sometimes deleted. Even seeds have a reader token.
func TestHistoryOfRandomEditsIsTrue(t *testing.T) {
	for seed := *historySeed; seed < *historySeed+*historySeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, sample.Cast)
			if seed%2 == 0 {
				w.options.Account.ReaderToken = standin.ApplicationToken
				w.reader = w.another()
			}
			m := newTeam(t, w.Target, seed, w.clock.Now)
			began := w.clock.Now().Unix()
			w.record(connectors.Anew)
			for stopped := 0; m.edits < *historyEdits; stopped-- {
				w.clock.Advance(oneOf[time.Duration](m, 0, 1, 300, 1000, 2500, 20_000) * time.Millisecond)
				m.edit()
				if stopped <= 0 && m.random.IntN(4) == 0 {
					w.clock.Advance(oneOf(m, time.Millisecond, time.Second))
					stopped = w.lookOrStop(m)
				}
			}
			w.clock.Advance(5 * time.Second)
			w.record(connectors.Anew)
			checkHistory(m, w.reader, began)
		})
	}
}

func (r reader) record(freshness connectors.Freshness) {
	r.t.Helper()
	if err := r.App().History.Refresh(r.t.Context(), connectors.Need{}, freshness); err != nil {
		r.t.Fatal(err)
	}
}

// lookOrStop does what some process of Graft's might. It says for how many edits none then runs.
func (w *world) lookOrStop(m *team) (stopped int) {
	switch roll := m.random.IntN(100); {
	case roll < 55:
		w.record(oneOf(m, connectors.Poll, connectors.Poll, connectors.Recent, connectors.Anew))
	case roll < 80:
		need := needOf(oneOf(m, releaseRoomFields, []string{"open_tasks", "open_tasks.tags"})...)
		if err := w.Sync(m.t.Context(), oneOf(m, need, inProject(need, m.projects[0].ID)), connectors.Anew); err != nil {
			m.t.Fatal(err)
		}
	case roll < 88:
		ctx, cancel := context.WithTimeout(m.t.Context(), time.Duration(m.random.IntN(4000))*time.Microsecond)
		_ = w.App().History.Refresh(ctx, connectors.Need{}, connectors.Anew)
		cancel()
	case roll < 92:
		if err := os.RemoveAll(w.options.CacheDir); err != nil {
			m.t.Fatal(err)
		}
	default:
		w.clock.Advance(oneOf(m, 0, time.Hour))
		w.reader = w.another()
		return oneOf(m, 10, 30, 150)
	}
	w.App().History.Wait()
	return 0
}

// On a real Kanboard, two of Graft's own processes run at once, and are stopped and killed at random.
func TestHistoryOfRandomEditsOnARealKanboard(t *testing.T) {
	k := kanboardtest.Real(t)
	r := newReader(t, k)
	program := filepath.Join(t.TempDir(), "graft")
	if out, err := exec.Command("go", "build", "-o", program, "graft/cmd/graft").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	m := newTeam(t, k, *historySeed, time.Now)
	began := time.Now().Unix()
	r.record(connectors.Anew)
	var running [2]*exec.Cmd
	ended := map[os.Signal]int{}
	end := func(i int) {
		if running[i] != nil {
			signal := oneOf(m, os.Kill, os.Kill, os.Signal(syscall.SIGTERM))
			_ = running[i].Process.Signal(signal) // it may have finished
			if running[i].Wait() != nil || signal != os.Kill {
				ended[signal]++
			}
			running[i] = nil
		}
	}
	defer func() { end(0); end(1) }()
	for stopped := 0; m.edits < *historyEdits; stopped-- {
		m.edit()
		switch roll, i := m.random.IntN(1000), m.random.IntN(2); {
		case stopped > 0:
		case roll < 4:
			end(0)
			end(1)
			stopped = oneOf(m, 30, 60, 200)
		case roll < 70:
			end(i)
			args := oneOf(m, []string{"tick", "--refresh"}, []string{"tick", "--refresh"}, []string{"serve", "--port", "0", "--pane-port", "0"})
			running[i] = exec.Command(program, args...)
			running[i].Env = append(os.Environ(), "GRAFT_HOME="+filepath.Dir(r.options.CacheDir),
				"GRAFT_KANBOARD_URL="+k.URL, "GRAFT_KANBOARD_USER="+k.User, "GRAFT_KANBOARD_TOKEN="+k.Token)
			if err := running[i].Start(); err != nil {
				t.Fatal(err)
			}
		}
	}
	end(0)
	end(1)
	time.Sleep(4 * time.Second)
	r.record(connectors.Anew)
	t.Logf("processes ended: %v", ended)
	checkHistory(m, r, began)
}

// historyCheck compares what is recorded with what the team did.
type historyCheck struct {
	*team
	log    *history.Log
	counts map[string]int
}

func checkHistory(m *team, r reader, began int64) {
	if err := store.CheckIntegrity(m.t.Context(), r.options.DB); err != nil {
		m.t.Fatal(err)
	}
	c := historyCheck{team: m, log: r.recorded(), counts: map[string]int{}}
	recorded := map[*trueTask]bool{}
	for _, task := range c.log.Tasks {
		i := slices.IndexFunc(m.all, func(t *trueTask) bool { return t.id == task.ID.Number() && t.created == task.Created })
		if i < 0 {
			if slices.ContainsFunc(m.projects, func(p *teamProject) bool { return p.ID == task.Values["project"].ID().Number() }) {
				m.t.Errorf("task %v was invented", task)
			}
			continue
		}
		recorded[m.all[i]] = true
		c.checkEvents(task, m.all[i])
		c.checkStates(task, m.all[i])
	}
	for _, t := range m.all {
		if !recorded[t] && t.last() != nil {
			m.t.Errorf("task %d is not recorded", t.id)
		} else if !recorded[t] {
			c.counts["tasks created and deleted between two reads"]++
		}
	}
	c.checkAt(r, recorded, began)
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		m.t.Logf("%8d %s", c.counts[name], name)
	}
	if c.counts["values known"] < c.counts["values asked for"]/2 || c.counts["exact events"] < c.counts["true events"]/2 {
		m.t.Error("too little is known for the test to show anything")
	}
}

func (r reader) recorded() *history.Log {
	r.t.Helper()
	r.App().History.Wait()
	log, err := history.Store{DB: r.options.DB, Site: r.App().Address}.Changed(r.t.Context(), 0)
	if err != nil {
		r.t.Fatal(err)
	}
	return log
}

// trueEvent is something that did happen. One recorded event at most may stand for it.
type trueEvent struct {
	trueState
	kind    history.Kind
	field   string
	before  history.Value
	claimed bool
}

func (t *trueTask) events() (events []trueEvent) {
	for i, state := range t.states {
		switch {
		case i == 0:
			events = append(events, trueEvent{trueState: state, kind: history.Created})
		case state.values == nil:
			events = append(events, trueEvent{trueState: state, kind: history.Deleted})
		default:
			for field, before := range t.states[i-1].values {
				if before != state.values[field] {
					events = append(events, trueEvent{trueState: state, field: field, before: before})
				}
			}
		}
	}
	for _, comment := range t.comments {
		events = append(events, trueEvent{trueState: comment, kind: history.Commented})
	}
	return events
}

func (c historyCheck) checkEvents(task history.Task, truth *trueTask) {
	happened := truth.events()
	c.counts["true events"] += len(happened)
	if task.Deleted != (truth.last() == nil) {
		c.t.Errorf("task %d: recorded as deleted is %v", truth.id, task.Deleted)
	}
	// The exact events go first, since one that is not could stand for several.
	for _, exact := range []bool{true, false} {
		for _, e := range c.log.Events {
			if e.Task != task.Key || e.Exact() != exact {
				continue
			}
			i := slices.IndexFunc(happened, func(h trueEvent) bool { return !h.claimed && h.fits(e) })
			if i < 0 {
				c.t.Errorf("task %d: this is invented or doubled: %+v\n%s", truth.id, e, truth.story(e.Field, e.At))
				continue
			}
			happened[i].claimed = true
			c.counts[map[bool]string{true: "exact events", false: "inexact events"}[exact]]++
			if exact && e.Before.State != history.Unknown && e.Before != happened[i].before {
				c.counts["exact events whose before is an earlier value"]++
			}
		}
	}
}

func (h trueEvent) fits(e history.Event) bool {
	sameChange := e.Field == h.field && (e.Field != "" || e.Kind == h.kind) && (e.Field == "" || e.Field == "description" || e.After == h.values[e.Field])
	return sameChange && h.from <= e.At && e.Since <= h.to && (e.By.Number() == 0 || e.By.Number() == h.by)
}

// story lists the edits around a time.
func (t *trueTask) story(field string, around int64) (story string) {
	next, _ := slices.BinarySearchFunc(t.states, around, func(state trueState, time int64) int { return int(state.to - time) })
	for _, state := range t.states[max(next-3, 0):min(next+4, len(t.states))] {
		story += fmt.Sprintf("\t%d..%d by %d in project %v: %v\n", state.from, state.to, state.by, state.values["project"].Number, state.values[field])
	}
	return story
}

// checkStates compares each field at the seconds around every change, true or recorded, and around the ends of what is called known.
func (c historyCheck) checkStates(task history.Task, truth *trueTask) {
	for field := range task.Values {
		changes, spans := changesOf(c.log, task.Key, field), spansOf(c.log, task.Key, field)
		var seconds []int64
		for _, state := range truth.states {
			seconds = append(seconds, state.from-1, state.to, state.to+1)
		}
		for _, e := range changes {
			seconds = append(seconds, e.At-1, e.At)
		}
		for _, span := range spans {
			seconds = append(seconds, span.From, span.To)
		}
		for _, second := range seconds {
			want, sure := truth.at(second)
			if !sure {
				continue
			}
			if want != nil {
				c.counts["values asked for"]++
			}
			if !isKnown(c.log, spans, field, second) {
				continue
			}
			c.counts["values known"]++
			got := task.Values[field]
			if next := slices.IndexFunc(changes, func(e history.Event) bool { return e.At > second }); next >= 0 {
				got = changes[next].Before
			}
			if got != want[field] {
				c.t.Errorf("task %d: %s at %d is recorded as %v, but was %v\n%s", truth.id, field, second, got, want[field], truth.story(field, second))
				break
			}
		}
	}
}

func changesOf(log *history.Log, task history.Key, field string) (changes []history.Event) {
	for _, e := range log.Events {
		if e.Task == task && e.Field == field {
			changes = append(changes, e)
		}
	}
	return changes
}

func spansOf(log *history.Log, task history.Key, field string) (spans []history.Span) {
	for _, span := range log.Watched {
		span.To = max(span.To, log.Head.Ends[span.Follows])
		if span.Task == task && slices.Contains(span.Fields, field) {
			spans = append(spans, span)
		}
	}
	return spans
}

func isKnown(log *history.Log, spans []history.Span, field string, second int64) bool {
	holds := func(span history.Span) bool { return span.From <= second && second <= span.To }
	i := slices.IndexFunc(spans, holds)
	return i >= 0 && !slices.ContainsFunc(log.Head.Unwatched, func(hole history.Span) bool {
		return holds(hole) && (hole.Fields == nil || hole.Project == spans[i].Project && slices.Contains(hole.Fields, field))
	})
}

// pastFields are those that checkAt compares.
var pastFields = []string{"title", "project", "column", "swimlane", "category", "owner", "due", "score", "priority", "color", "spent", "reference", "open", "tags"}

// checkAt asks the engine for the tasks at many times. Each value that it gives must be true, and so must the list of tasks unless it says otherwise.
func (c historyCheck) checkAt(r reader, recorded map[*trueTask]bool, began int64) {
	var times []int64
	for _, t := range c.all {
		for _, state := range t.states {
			times = append(times, state.from-1, state.to)
		}
	}
	slices.Sort(times)
	times = slices.DeleteFunc(slices.Compact(times), func(second int64) bool { return second < began })
	c.random.Shuffle(len(times), func(i, j int) { times[i], times[j] = times[j], times[i] })
	for _, second := range times[:min(len(times), c.edits/10)] {
		for _, field := range []string{"column", oneOf(c.team, pastFields...)} {
			c.checkAtOnce(r, recorded, second, field)
		}
	}
}

func (c historyCheck) checkAtOnce(r reader, recorded map[*trueTask]bool, second int64, field string) {
	rows, unknown := r.ask(c.now(), fmt.Sprintf(`"from": "tasks", "at": "add_hours('%s', 0)", "where": "project.id >= %d"`,
		time.Unix(second, 0).UTC().Format(time.RFC3339), c.projects[0].ID), "id", "created", field)
	c.counts["answers of at"]++
	if unknown == "" {
		c.counts["answers of at with nothing unknown"]++
	}
	for _, t := range c.all {
		want, sure := t.at(second)
		i := slices.IndexFunc(rows, func(row view.Row) bool {
			return row["id"] == float64(t.id) && valueOf(row["created"]) == history.TimeValue(t.created)
		})
		switch {
		case !sure || i < 0 && (want == nil || unknown != ""):
		case i < 0 && !recorded[t]:
			c.counts["answers of at that lack a task which came and went between two reads"]++
		case i < 0:
			c.t.Errorf("at %d lacks task %d, and does not say so\n%s", second, t.id, t.story(field, second))
		case unknown != "" && (rows[i][field] == nil || field == "title"): // a row whose title is not known is listed under its last
		case valueOf(rows[i][field]) != want[field]:
			c.t.Errorf("at %d gives task %d the %s %v, not %v\n%s", second, t.id, field, rows[i][field], want[field], t.story(field, second))
		default:
			c.counts["values that at gave"]++
		}
	}
}

func valueOf(cell any) history.Value {
	switch cell := cell.(type) {
	case view.Ref:
		return valueOf(cell.ID)
	case float64:
		return history.NumberValue(cell)
	case bool:
		return history.BoolValue(cell)
	case []any:
		return history.ListValue(xslices.Map(cell, func(tag any) string { return tag.(string) }))
	case string:
		if moment, err := time.Parse(time.RFC3339, cell); err == nil {
			return history.TimeValue(moment.Unix())
		}
		return history.TextValue(cell)
	default:
		return history.Value{State: history.Missing}
	}
}

// ask evaluates one query over what is kept. It also gives what the answer says is not known.
func (r reader) ask(now time.Time, query string, fields ...string) (rows []view.Row, unknown string) {
	r.t.Helper()
	columns, _ := json.Marshal(xslices.Map(fields, func(field string) blueprint.Column { return blueprint.Column{Field: field} }))
	doc, err := blueprint.Read(fmt.Appendf(nil, `{"version": 1, "title": "Test", "app": "kanboard", "queries": [{"id": "q", %s}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": %s}]}`, query, columns))
	if err != nil {
		r.t.Fatal(err)
	}
	plan, err := engine.Compile(doc, r.Catalog())
	if err != nil {
		r.t.Fatal(err)
	}
	need := connectors.Need{Fields: plan.Fields()}
	if err := r.App().Sync(r.t.Context(), need, connectors.Recent); err != nil {
		r.t.Fatal(err)
	}
	reading, err := r.App().Read(r.t.Context(), need)
	if err != nil {
		r.t.Fatal(err)
	}
	out, err := plan.Evaluate(r.t.Context(), engine.Input{Snapshot: reading.Snapshot, Now: now, Limit: -1})
	if err != nil || len(out.Errors) > 0 {
		r.t.Fatalf("%s: %v %v", query, err, out.Errors)
	}
	return out.View.Widgets[0].Rows, strings.Join(export.Unknown(out.View.Widgets[0]), " ")
}
