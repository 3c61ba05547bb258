// Package historytest is a made-up team whose whole past is known, for tests and benchmarks of history.
// It gives that past as a log, and its present as Kanboard's connector would.
package historytest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors/history"
)

// Day is in seconds.
const Day = 24 * 60 * 60

// Stages names the columns of every board. The last two count as done.
var Stages = []string{"Backlog", "Ready", "Doing", "Review", "Done", "Shipped"}

// The stages, by position from 0.
const (
	Backlog = iota
	Ready
	Doing
	Review
	Done
	Shipped
)

// Lanes is how many swimlanes every board has.
const Lanes = 3

// State is a task from some time on. An Owner or a Due of 0 is none. Ids count from 1, and Stage and Lane from 0.
type State struct {
	From                 int64
	Title                string
	Project, Stage, Lane int
	Owner, Score         int
	Due                  int64
	Closed               bool
	Tags                 []string
}

// Column is the id of the task's column.
func (s State) Column() int { return (s.Project-1)*len(Stages) + s.Stage + 1 }

// Swimlane is the id of its swimlane.
func (s State) Swimlane() int { return (s.Project-1)*Lanes + s.Lane + 1 }

// IsDone says whether it is closed or in a done column.
func (s State) IsDone() bool { return s.Closed || s.Stage >= Done }

// Task is every state that a task has had. Deleted is 0 while it exists.
type Task struct {
	ID      int
	States  []State
	Deleted int64
}

// Last is its latest state.
func (t *Task) Last() State { return t.States[len(t.States)-1] }

// Change adds a state.
func (t *Task) Change(at int64, change func(*State)) *Task {
	next := t.Last()
	next.From = at
	change(&next)
	t.States = append(t.States, next)
	return t
}

// Move changes its column.
func (t *Task) Move(at int64, stage int) *Task {
	return t.Change(at, func(s *State) { s.Stage = stage })
}

// At gives its state at a time, if it existed.
func (t *Task) At(time int64) (state State, existed bool) {
	for _, s := range t.States {
		if s.From <= time {
			state, existed = s, true
		}
	}
	return state, existed && (t.Deleted == 0 || time < t.Deleted)
}

// World is an installation.
type World struct {
	Now              time.Time
	Projects, People int
	Tasks            []*Task
	// Watched is when every project was recorded. Changes at other times leave no event.
	Watched [][2]int64
	// Lost lists the projects that the account cannot read, and Gone the ids that the present lacks, by entity.
	Lost []int
	Gone map[string][]int
}

// New is a world with no tasks, which has been recorded for some days.
func New(now time.Time, projects, days int) *World {
	return &World{Now: now, Projects: projects, People: 5, Watched: [][2]int64{{now.Unix() - int64(days)*Day, now.Unix()}}}
}

// Ago is a time, counted back from now.
func (w *World) Ago(days float64) int64 { return w.Now.Unix() - int64(days*Day) }

// Create adds a task to a project's backlog.
func (w *World) Create(at int64, project int) *Task {
	id := len(w.Tasks) + 1
	w.Tasks = append(w.Tasks, &Task{ID: id, States: []State{{From: at, Title: fmt.Sprint("Task ", id), Project: project, Tags: []string{}}}})
	return w.Tasks[id-1]
}

// Simulate adds tasks, evenly over some days, until they have had about so many changes. Most are finished and closed within weeks.
func (w *World) Simulate(seed uint64, days, events int) {
	random := rand.New(rand.NewPCG(seed, uint64(events)))
	for made := 0; made < events; {
		t := w.Create(w.Ago(float64(days)*(1-float64(made)/float64(events))), 1+random.IntN(w.Projects))
		for at := t.Last().From; !t.Last().Closed && t.Deleted == 0 && random.IntN(60) > 0; {
			if at += 1 + int64(random.ExpFloat64()*2*Day); at > w.Now.Unix() {
				break
			}
			w.edit(t, at, random)
		}
		made += len(w.eventsOf(t))
	}
}

func (w *World) edit(t *Task, at int64, random *rand.Rand) {
	roll := random.IntN(200)
	if roll == 0 {
		t.Deleted = at
		return
	}
	t.Change(at, func(s *State) {
		switch {
		case roll < 2:
			s.Project = s.Project%w.Projects + 1
		case roll < 4 || roll < 100 && s.Stage >= Done && roll%4 > 0 || roll < 100 && s.Stage == Shipped:
			s.Closed = true
		case roll < 100:
			s.Stage++
		case roll < 110:
			s.Stage = max(s.Stage-1, 0)
		case roll < 120:
			s.Lane = (s.Lane + 1) % Lanes
		case roll < 145:
			s.Owner = random.IntN(w.People + 1)
		case roll < 170:
			s.Due = at + random.Int64N(20*Day)
		case roll < 185:
			s.Score = random.IntN(9)
		case roll < 195:
			s.Tags = []string{"bug", "docs", "urgent"}[:random.IntN(4)]
		default:
			s.Title = fmt.Sprintf("Task %d, reworded", t.ID)
		}
	})
}

var fields = []string{"project", "title", "column", "swimlane", "owner", "score", "due", "open", "tags"}

func id(number int) blueprint.ID { return blueprint.NumberID(int64(number)) }

func (s State) author(people int) blueprint.ID { return id(1 + int(s.From)%people) }

func projectName(project int) string { return fmt.Sprint("Project ", project) }

// values runs beside fields.
func (s State) values() []history.Value {
	return []history.Value{
		history.RefValue(id(s.Project)), history.TextValue(s.Title), history.RefValue(id(s.Column())), history.RefValue(id(s.Swimlane())),
		history.RefValue(id(s.Owner)), history.NumberValue(float64(s.Score)), history.TimeValue(s.Due), history.BoolValue(!s.Closed), history.ListValue(s.Tags),
	}
}

func (w *World) eventsOf(t *Task) (events []history.Event) {
	add := func(s State, e history.Event) {
		e.Task, e.Project, e.Since, e.At, e.By = history.Key(t.ID), id(s.Project), s.From, s.From, s.author(w.People)
		if e.Kind == history.Created || e.Kind == history.Deleted || slices.ContainsFunc(w.Watched, func(times [2]int64) bool { return times[0] <= e.At && e.At <= times[1] }) {
			events = append(events, e)
		}
	}
	add(t.States[0], history.Event{Kind: history.Created})
	for i, s := range t.States[1:] {
		before, after := t.States[i].values(), s.values()
		for f, field := range fields {
			e := history.Event{Kind: history.Changed, Field: field, Before: before[f], After: after[f]}
			if field == "open" {
				e.Kind = map[bool]history.Kind{true: history.Closed, false: history.Reopened}[s.Closed]
			}
			if e.Before != e.After {
				add(s, e)
			}
		}
	}
	if t.Deleted != 0 {
		add(State{From: t.Deleted, Project: t.Last().Project}, history.Event{Kind: history.Deleted})
	}
	return events
}

// Log gives the past of some tasks, with the names and the times watched. kept lists the fields that those cover.
func (w *World) Log(tasks []*Task, kept []string) *history.Log {
	log := &history.Log{}
	for _, t := range tasks {
		values := map[string]history.Value{}
		for f, value := range t.Last().values() {
			values[fields[f]] = value
		}
		log.Tasks = append(log.Tasks, history.Task{Key: history.Key(t.ID), ID: id(t.ID), Created: t.States[0].From, Deleted: t.Deleted != 0, Values: values})
		log.Events = append(log.Events, w.eventsOf(t)...)
	}
	for entity, records := range w.named() {
		for _, r := range records {
			log.Names = append(log.Names, history.Name{Entity: entity, ID: id(r.id), Project: id(r.project), Name: r.name, Position: r.position})
		}
	}
	for project := 1; project <= w.Projects; project++ {
		for _, times := range w.Watched {
			if times[1] == w.Now.Unix() {
				times[1] = 1 << 50 // recording goes on
			}
			log.Watched = append(log.Watched, history.Span{Project: id(project), Fields: append([]string{history.Existence}, kept...), From: times[0], To: times[1]})
		}
	}
	return log
}

type record struct {
	id, project, position int
	name                  string
}

// named lists the records that tasks refer to, by entity.
func (w *World) named() map[string][]record {
	all := map[string][]record{}
	for person := 1; person <= w.People; person++ {
		all["users"] = append(all["users"], record{id: person, name: fmt.Sprint("Person ", person)})
	}
	for project := 1; project <= w.Projects; project++ {
		for stage, name := range Stages {
			all["columns"] = append(all["columns"], record{State{Project: project, Stage: stage}.Column(), project, stage + 1, name})
		}
		for lane := range Lanes {
			all["swimlanes"] = append(all["swimlanes"], record{State{Project: project, Lane: lane}.Swimlane(), project, lane + 1, fmt.Sprint("Lane ", lane+1)})
		}
	}
	return all
}
