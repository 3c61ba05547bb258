package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"graft/connectors/kanboard/rpc"
)

// watchedBlueprint reads the tasks and tags of all projects, and the details of one task, which it writes as a line.
const watchedBlueprint = `{"version": 1, "title": "Watched", "app": "kanboard",
  "queries": [
    {"id": "tagged", "from": "open_tasks", "where": "'watched' in tags || title == 'Watched'"},
    {"id": "rows", "from": "tagged", "compute": [{"as": "line", "expr":
      "'score ' + text(score) + '; tags ' + text(tags) + '; comments ' + text(comments.map(c, c.text)) + '; subtasks ' + text(subtasks.map(s, s.title)) + '; custom ' + ('k' in custom ? custom['k'] : '')"}]}],
  "widgets": [{"id": "all", "type": "table", "query": "rows", "columns": [{"field": "line"}]}]}`

const longestWait = 15 * time.Minute

// edit is a change, and a text that then appears in the watched line. With no text, the line goes.
type edit struct {
	name, method string
	params       params
	shows        string
}

// freshness times how long a colleague's edits take to show in an open view of all projects.
func (b bench) freshness(ctx context.Context) error {
	return b.withColleague(ctx, func(c colleague) error {
		var projects []record
		if err := b.user.call(ctx, "getMyProjects", nil, &projects); err != nil {
			return err
		}
		fmt.Printf("| Change, among %d projects | Token | Shown after |\n|---|---|--:|\n", len(projects))
		for _, mode := range b.modes {
			if err := b.timeEdits(ctx, mode, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// timeEdits makes each edit right after the read that showed the one before, which is the worst moment.
func (b bench) timeEdits(ctx context.Context, mode mode, c colleague) error {
	task, err := c.addTask(ctx, "Watched")
	if err != nil {
		return err
	}
	var comment rpc.Int
	if err := c.call(ctx, "createComment", params{"task_id": task, "user_id": c.id, "content": "first"}, &comment); err != nil {
		return err
	}
	graft, err := b.install(mode)
	if err != nil {
		return err
	}
	view, err := graft.open(ctx, watchedBlueprint)
	if err != nil {
		return err
	}
	defer view.Stop()
	for _, e := range []edit{
		{"A field", "updateTask", params{"id": task, "score": 7}, "score 7"},
		{"A tag", "setTaskTags", params{"project_id": c.project, "task_id": task, "tags": []string{"watched"}}, "tags watched"},
		{"A new comment", "createComment", params{"task_id": task, "user_id": c.id, "content": "second"}, "second"},
		{"An edited comment", "updateComment", params{"id": comment, "content": "edited"}, "edited"},
		{"A subtask", "createSubtask", params{"task_id": task, "title": "step"}, "subtasks step"},
		{"A custom field", "saveTaskMetadata", params{"task_id": task, "values": params{"k": "set"}}, "custom set"},
		{"A deletion", "removeTask", params{"task_id": task}, ""},
	} {
		if err := c.call(ctx, e.method, e.params, nil); err != nil {
			return err
		}
		took, err := view.until(ctx, e)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %.0f s |\n", e.name, mode, took.Seconds())
	}
	return nil
}

func (v openView) until(ctx context.Context, e edit) (time.Duration, error) {
	started := time.Now()
	for time.Since(started) < longestWait {
		rows, err := v.poll(ctx)
		gone := !strings.Contains(rows, "score")
		if err != nil || e.shows == "" && gone || e.shows != "" && strings.Contains(rows, e.shows) {
			return time.Since(started), err
		}
	}
	return 0, fmt.Errorf("%s did not show within %v", e.name, longestWait)
}
