package hermes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"graft/internal/store/sqlite"
)

// maxResult is the most characters shown of a result that reached nobody. It is more than an excerpt, since no chat has it.
const maxResult = 1000

type backgroundJob struct {
	id, kind, title, state string
	delivery, result       string
	conversation           *conversation
	started, ended         epoch
}

var backgroundJobs = entity[backgroundJob]{
	name: "background_jobs", naming: "title", brief: []string{"title", "kind", "state", "started"},
	doc: "Tasks delegated to subagents, and commands left running.",
	fields: []field[backgroundJob]{
		text("id", "ID", "", func(j backgroundJob) string { return j.id }),
		text("title", "Job", "The goal or the command.", func(j backgroundJob) string { return j.title }),
		oneOf([]string{"delegation", "command"}, "kind", "Kind", "delegation or command.", func(j backgroundJob) string { return j.kind }),
		oneOf([]string{"running", "lost", "completed", "error", "interrupted", "stalled", "unknown"}, "state", "State",
			"running; lost (its process is gone); or how it ended, such as completed or error.", func(j backgroundJob) string { return j.state }),
		oneOf([]string{"delivered", "pending", "dropped"}, "delivery", "Delivery",
			"Whether an ended delegation's result reached its conversation: delivered, pending, or dropped (Hermes gave up).",
			func(j backgroundJob) string { return j.delivery }),
		text("result", "Result", "The start of a result or error that was not delivered.", func(j backgroundJob) string { return j.result }),
		conversationOf(func(j backgroundJob) *conversation { return j.conversation }),
		instant("started", "Started", "", func(j backgroundJob) epoch { return j.started }),
		instant("ended", "Ended", "", func(j backgroundJob) epoch { return j.ended }),
	},
}

// launch is who started a job, where, and in which process.
type launch struct {
	session, key, user string
	process
}

// A batch has a result for each of its tasks.
const delegationsQuery = `
SELECT delegation_id, coalesce(task_json ->> 'goal', task_json ->> '$.goals[0]', delegation_id),
  iif(live, 'running', state), iif(live, '', delivery_state),
  iif(live OR delivery_state = 'delivered', '', coalesce(nullif(result_json ->> 'summary', ''),
    (SELECT group_concat(coalesce(nullif(value ->> 'summary', ''), value ->> 'error'), ' · ') FROM json_each(result_json, '$.results')),
    result_json ->> 'error', '')),
  ifnull(parent_session_id, ''), ifnull(origin_session, ''), ifnull(task_json ->> 'user_id', ''),
  ifnull(owner_pid, 0), ifnull(owner_started_at, 0), dispatched_at, ifnull(completed_at, 0)
FROM (SELECT *, state IN ('running', 'finalizing') AS live FROM async_delegations)`

type delegation struct {
	backgroundJob
	launch
}

func (h *home) readDelegations(ctx context.Context) error {
	delegations, err := sqlite.Collect(ctx, h.db, func(d *delegation) []any {
		return []any{&d.id, &d.title, &d.state, &d.delivery, &d.result, &d.session, &d.key, &d.user, &d.pid, &d.startTicks, &d.started, &d.ended}
	}, delegationsQuery)
	for _, d := range delegations {
		d.kind = "delegation"
		h.addBackgroundJob(d.backgroundJob, d.launch)
	}
	return err
}

type command struct {
	ID         string `json:"session_id"`
	Command    string `json:"command"`
	PID        int    `json:"pid"`
	Scope      string `json:"pid_scope"`
	StartTicks int64  `json:"host_start_time"`
	Started    epoch  `json:"started_at"`
	Session    string `json:"parent_session_id"`
	Key        string `json:"session_key"`
	User       string `json:"watcher_user_id"`
}

func (h *home) readCommands() error {
	var commands []command
	if err := h.readJSON("processes.json", &commands); err != nil {
		return err
	}
	if slices.ContainsFunc(commands, func(c command) bool { return c.ID == "" }) {
		return errors.New("a command has no session_id")
	}
	for _, c := range commands {
		if c.Scope == "sandbox" {
			c.PID = 0 // not a process of this machine
		}
		job := backgroundJob{id: c.ID, kind: "command", title: c.Command, state: "running", started: c.Started}
		h.addBackgroundJob(job, launch{c.Session, c.Key, c.User, process{c.PID, c.StartTicks}})
	}
	return nil
}

func (h *home) addBackgroundJob(job backgroundJob, from launch) {
	c := h.bySession[cmp.Or(from.session, from.key)]
	if c != nil && from.session == "" && job.started < c.since {
		c = nil // the chat's key has since passed to a new conversation
	}
	job.conversation = c
	mayRead := h.owner.mayRead(c) && (c == nil || from.user == "" || h.owner.holds(c.source, from.user))
	job.title, job.result = shown(mayRead, opening(job.title)), shown(mayRead, firstRunes(job.result, maxResult))
	if job.state == "running" && from.isGone() {
		job.state = "lost"
	}
	if job.state == "running" && c != nil {
		c.followedUp = true
	}
	h.backgroundJobs = append(h.backgroundJobs, job)
}
