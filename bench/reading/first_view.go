package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors/kanboard/rpc"
)

// warmRuns is how many new processes are timed on each fresh cache.
const warmRuns = 5

// answer is the release room's figures.
type answer struct {
	Open, Late, Unowned int
	LateByOwner         map[int64]int // 0 is nobody
}

// firstView times the simple client, then Graft on an empty home, then Graft on the cache that this left.
func (b bench) firstView(ctx context.Context) error {
	var zoneName string
	if err := b.user.call(ctx, "getTimezone", nil, &zoneName); err != nil {
		return err
	}
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return err
	}
	var table timings
	var want answer
	var projects int
	for range b.rounds {
		started := time.Now()
		want, projects, err = b.user.releaseRoom(ctx, b.now.In(zone))
		if err != nil {
			return err
		}
		table.add("Simple client", time.Since(started))
		for _, mode := range b.modes {
			if err := b.timeReleaseRoom(ctx, mode, want, &table); err != nil {
				return err
			}
		}
	}
	table.print(fmt.Sprintf("Release room: %d projects, %d open tasks", projects, want.Open))
	return nil
}

func (b bench) timeReleaseRoom(ctx context.Context, mode mode, want answer, table *timings) error {
	graft, err := b.install(mode)
	if err != nil {
		return err
	}
	return graft.timeEmptyAndFresh(ctx, releaseRoom, fmt.Sprintf("Graft, %s token", mode), want, table)
}

// timeEmptyAndFresh times a release room on an empty home, and then new processes on the cache that this left.
func (g install) timeEmptyAndFresh(ctx context.Context, blueprint, name string, want answer, table *timings) error {
	cache := "empty"
	for range 1 + warmRuns {
		took, err := g.timeAnswer(ctx, blueprint, want)
		if err != nil {
			return err
		}
		table.add(fmt.Sprintf("%s, %s cache", name, cache), took)
		cache = "fresh"
	}
	return nil
}

// timeAnswer fails unless a release room has the wanted figures.
func (g install) timeAnswer(ctx context.Context, blueprint string, want answer) (time.Duration, error) {
	view, took, err := g.show(ctx, blueprint)
	if err != nil {
		return 0, err
	}
	got, err := answerIn(view)
	if diff := cmp.Diff(want, got); err == nil && diff != "" {
		err = fmt.Errorf("the answers differ (-simple client +Graft):\n%s", diff)
	}
	return took, err
}

func answerIn(view shown) (answer, error) {
	var summary [1]struct{ Tasks, Late, Unowned int }
	var owners []struct {
		Tasks int
		Owner struct{ ID int64 }
	}
	err := errors.Join(view.rows("summary", &summary), view.rows("owners", &owners))
	figures := answer{Open: summary[0].Tasks, Late: summary[0].Late, Unowned: summary[0].Unowned, LateByOwner: map[int64]int{}}
	for _, row := range owners {
		figures.LateByOwner[row.Owner.ID] = row.Tasks
	}
	return figures, err
}

// record has the fields that the simple client reads of a project, a column or a task.
type record struct {
	ID     rpc.Int  `json:"id"`
	Title  rpc.Text `json:"title"`
	Owner  rpc.Int  `json:"owner_id"`
	Column rpc.Int  `json:"column_id"`
	Due    rpc.Int  `json:"date_due"`
}

// releaseRoom asks for each project's people, columns and open tasks in turn, and works the figures out by itself.
func (c client) releaseRoom(ctx context.Context, now time.Time) (figures answer, projectCount int, err error) {
	figures.LateByOwner = map[int64]int{}
	var projects []record
	if err := c.call(ctx, "getMyProjects", nil, &projects); err != nil {
		return figures, 0, err
	}
	for _, project := range projects {
		var columns, tasks []record
		in := params{"project_id": project.ID}
		err := errors.Join(c.call(ctx, "getAssignableUsers", in, nil), c.call(ctx, "getColumns", in, &columns), c.call(ctx, "getAllTasks", in, &tasks))
		if err != nil {
			return figures, 0, err
		}
		figures.count(tasks, columns, now)
	}
	return figures, len(projects), nil
}

func (a *answer) count(tasks, columns []record, now time.Time) {
	done := map[rpc.Int]bool{}
	for _, column := range columns {
		done[column.ID] = strings.EqualFold(string(column.Title), "Done")
	}
	for _, task := range tasks {
		a.Open++
		if task.Owner == 0 {
			a.Unowned++
		}
		due := time.Unix(int64(task.Due), 0).In(now.Location())
		if due.Hour() == 0 && due.Minute() == 0 {
			due = due.AddDate(0, 0, 1).Add(-time.Second)
		}
		if task.Due != 0 && !done[task.Column] && due.Before(now) {
			a.Late++
			a.LateByOwner[int64(task.Owner)]++
		}
	}
}
