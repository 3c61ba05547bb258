package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
)

// answer is the release room's figures.
type answer struct {
	Open, Late, Unowned int
	LateByOwner         map[int64]int // 0 is nobody
}

type obviousResult struct {
	answer   answer
	projects int
	took     time.Duration
}

type obviousTask struct {
	Owner  rpc.Int `json:"owner_id"`
	Column rpc.Int `json:"column_id"`
	Due    rpc.Int `json:"date_due"`
}

type named struct {
	ID    rpc.Int  `json:"id"`
	Title rpc.Text `json:"title"`
}

// obviousRead asks for each project's people, columns and open tasks in turn, and works the figures out by itself.
func (b bench) obviousRead(ctx context.Context) (obviousResult, error) {
	var zoneName string
	if err := b.call(ctx, "getTimezone", &zoneName); err != nil {
		return obviousResult{}, err
	}
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return obviousResult{}, err
	}
	started, figures := time.Now(), answer{LateByOwner: map[int64]int{}}
	var projects []named
	if err := b.call(ctx, "getMyProjects", &projects); err != nil {
		return obviousResult{}, err
	}
	for _, project := range projects {
		var columns []named
		var tasks []obviousTask
		if err := errors.Join(b.call(ctx, "getAssignableUsers", new(rpc.Map), project.ID),
			b.call(ctx, "getColumns", &columns, project.ID), b.call(ctx, "getAllTasks", &tasks, project.ID, 1)); err != nil {
			return obviousResult{}, err
		}
		figures.count(tasks, columns, b.now.In(zone))
	}
	return obviousResult{answer: figures, projects: len(projects), took: time.Since(started)}, nil
}

func (a *answer) count(tasks []obviousTask, columns []named, now time.Time) {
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

var obviousClient = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (b bench) call(ctx context.Context, method string, result any, params ...any) error {
	base, err := kanboard.BaseURL(b.account.URL)
	if err != nil {
		return err
	}
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base.JoinPath("jsonrpc.php").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(b.account.User, b.account.Token)
	response, err := obviousClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply := struct{ Result, Error any }{Result: result}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || reply.Error != nil {
		return errors.Join(fmt.Errorf("%s: HTTP %d, error %v", method, response.StatusCode, reply.Error), err)
	}
	return nil
}
