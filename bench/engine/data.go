package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// now is the clock of every query.
var now = time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC)

var stages = []string{"Backlog", "Ready", "In progress", "Review", "Done"}

// task is a row of the data. An owner or a time of 0 is missing. Ids count from 1.
type task struct {
	id, project, owner, stage int
	title                     string
	priority, score           int
	estimated, spent          float64
	open                      bool
	due, finished             int64
}

type subtask struct {
	id, task  int
	done      bool
	estimated float64
}

type dataset struct {
	projects, people int
	tasks            []task
	subtasks         []subtask
}

var (
	verbs  = strings.Fields("Fix Review Update Migrate Design Test Document Remove Investigate Prepare Translate Ship")
	topics = strings.Fields("Invoice invoice login search export dashboard onboarding checkout backup calendar API report " +
		"newsletter café Übersicht pricing permissions upload sitemap analytics payroll roadmap")
	objects = strings.Fields("page flow template errors settings layout emails timeout copy tests screen job")
	places  = []string{"for the spring release", "on mobile", "in production", "for enterprise customers", "before the audit", "", ""}
)

// generate makes the same data on every run: unique titles, times to the second, and a few busy projects and people.
func generate(tasks int) *dataset {
	random := rand.New(rand.NewPCG(1, uint64(tasks)))
	d := &dataset{projects: min(max(tasks/170, 30), 300), people: min(max(tasks/500, 20), 200)}
	for id := 1; id <= tasks; id++ {
		d.tasks = append(d.tasks, d.newTask(random, id))
		for range []int{0, 0, 0, 1, 2, 3}[random.IntN(6)] {
			d.subtasks = append(d.subtasks, subtask{id: len(d.subtasks) + 1, task: id, done: random.IntN(2) == 0, estimated: float64(random.IntN(16)) / 2})
		}
	}
	return d
}

func (d *dataset) newTask(random *rand.Rand, id int) task {
	const day = 24 * 60 * 60
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	skewed := func(n int) int { return 1 + int(float64(n)*math.Pow(random.Float64(), 2)) }
	t := task{
		id: id, project: skewed(d.projects), stage: random.IntN(len(stages) - 1), open: random.IntN(10) < 6,
		title:    strings.TrimSpace(fmt.Sprintf("%s %s %s #%d %s", pick(verbs), pick(topics), pick(objects), id, pick(places))),
		priority: random.IntN(4), score: []int{0, 1, 2, 3, 5, 8, 13}[random.IntN(7)],
		estimated: float64(random.IntN(80)) / 2, spent: float64(random.IntN(160)) / 4,
	}
	if random.IntN(100) < 85 {
		t.owner = skewed(d.people)
	}
	if random.IntN(100) < 70 {
		t.due = now.Unix() - 90*day + random.Int64N(180*day)
	}
	if !t.open {
		t.stage, t.finished = len(stages)-1, now.Unix()-random.Int64N(730*day)
	}
	return t
}

// taskRows gives the tasks as the SQL tables hold them, with each time in the form that a database prefers.
func (d *dataset) taskRows(timeValue func(int64) any) [][]any {
	rows := make([][]any, len(d.tasks))
	for i, t := range d.tasks {
		rows[i] = []any{t.id, t.title, t.project, nil, stages[t.stage], t.priority, t.score, t.estimated, t.spent, t.open, nil, nil}
		if t.owner != 0 {
			rows[i][3] = t.owner
		}
		if t.due != 0 {
			rows[i][10] = timeValue(t.due)
		}
		if t.finished != 0 {
			rows[i][11] = timeValue(t.finished)
		}
	}
	return rows
}

func (d *dataset) subtaskRows() [][]any {
	rows := make([][]any, len(d.subtasks))
	for i, s := range d.subtasks {
		rows[i] = []any{s.id, s.task, s.done, s.estimated}
	}
	return rows
}
