package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"graft/connectors/kanboard/rpc"
)

// detailsBlueprint reads every detail of every task. It counts them all, and those of the tasks that the simple client reads.
const detailsBlueprint = `{"version": 1, "title": "Details", "app": "kanboard",
  "queries": [
    {"id": "sizes", "from": "tasks", "compute": [
      {"as": "s", "expr": "size(subtasks.filter(x, x.title != ''))"}, {"as": "c", "expr": "size(comments.filter(x, x.text != ''))"},
      {"as": "l", "expr": "size(links.filter(x, x.label != ''))"}, {"as": "f", "expr": "size(custom)"}, {"as": "sampled", "expr": "id %% %d == 0"}]},
    {"id": "totals", "from": "sizes", "group": ["sampled"], "sort": ["-sampled"], "aggregate": [
      {"as": "tasks", "op": "count"}, {"as": "subtasks", "op": "sum", "field": "s"}, {"as": "comments", "op": "sum", "field": "c"},
      {"as": "links", "op": "sum", "field": "l"}, {"as": "custom", "op": "sum", "field": "f"}]}],
  "widgets": [{"id": "totals", "type": "table", "query": "totals", "columns": [
    {"field": "tasks"}, {"field": "subtasks"}, {"field": "comments"}, {"field": "links"}, {"field": "custom"}]}]}`

type detailCounts struct{ Tasks, Subtasks, Comments, Links, Custom int }

// details times reading all subtasks, comments, links and custom fields with a reader token.
func (b bench) details(ctx context.Context) error {
	started := time.Now()
	tasks, err := b.user.allTasks(ctx)
	if err != nil {
		return err
	}
	listing := time.Since(started)
	var want detailCounts
	for _, task := range tasks {
		if int(task.ID)%b.sample != 0 {
			continue
		}
		if err := b.user.countDetails(ctx, task, &want); err != nil {
			return err
		}
	}
	var table timings
	scale := float64(len(tasks)) / float64(want.Tasks)
	table.add(fmt.Sprintf("Simple client, timed on %d tasks", want.Tasks), listing+time.Duration(scale*float64(time.Since(started)-listing)))

	for range b.rounds {
		graft, err := b.install(reader)
		if err != nil {
			return err
		}
		view, took, err := graft.show(ctx, fmt.Sprintf(detailsBlueprint, b.sample))
		if err != nil {
			return err
		}
		var got [2]detailCounts // the sampled tasks, and the rest
		if err := view.rows("totals", &got); err != nil {
			return err
		}
		if got[0] != want || got[0].Tasks+got[1].Tasks != len(tasks) {
			return fmt.Errorf("the simple client counted %+v of %d tasks, and Graft %+v", want, len(tasks), got)
		}
		table.add("Graft, reader token, empty cache", took)
	}
	table.print(fmt.Sprintf("All details of %d tasks", len(tasks)))
	return nil
}

func (c client) allTasks(ctx context.Context) (all []record, err error) {
	var projects []record
	if err := c.call(ctx, "getMyProjects", nil, &projects); err != nil {
		return nil, err
	}
	for _, project := range projects {
		var tasks []record
		if err := c.call(ctx, "searchTasks", params{"project_id": project.ID, "query": ""}, &tasks); err != nil {
			return nil, err
		}
		all = append(all, tasks...)
	}
	return all, nil
}

func (c client) countDetails(ctx context.Context, task record, counts *detailCounts) error {
	var subtasks, comments, links []struct{}
	var custom rpc.Map
	of := params{"task_id": task.ID}
	err := errors.Join(c.call(ctx, "getAllSubtasks", of, &subtasks), c.call(ctx, "getAllComments", of, &comments),
		c.call(ctx, "getAllTaskLinks", of, &links), c.call(ctx, "getTaskMetadata", of, &custom))
	counts.Tasks++
	counts.Subtasks += len(subtasks)
	counts.Comments += len(comments)
	counts.Links += len(links)
	counts.Custom += len(custom)
	return err
}
