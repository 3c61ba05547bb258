package hermes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"syscall"

	"graft/internal/store/sqlite"
)

type backgroundJob struct {
	id, kind, title, state string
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
		oneOf([]string{"running", "lost", "completed", "error"}, "state", "State", "running; lost (its process is gone); or how it ended, such as completed or error.",
			func(j backgroundJob) string { return j.state }),
		conversationOf(func(j backgroundJob) *conversation { return j.conversation }),
		instant("started", "Started", "", func(j backgroundJob) epoch { return j.started }),
		instant("ended", "Ended", "", func(j backgroundJob) epoch { return j.ended }),
	},
}

const delegationsQuery = `
SELECT delegation_id, coalesce(task_json ->> 'goal', task_json ->> '$.goals[0]', delegation_id),
  iif(state = 'finalizing', 'running', state), ifnull(parent_session_id, ''), ifnull(owner_pid, 0),
  dispatched_at, ifnull(completed_at, 0)
FROM async_delegations`

type delegation struct {
	backgroundJob
	session string
	pid     int
}

func (h *home) readDelegations(ctx context.Context) error {
	delegations, err := sqlite.Collect(ctx, h.db, func(d *delegation) []any {
		return []any{&d.id, &d.title, &d.state, &d.session, &d.pid, &d.started, &d.ended}
	}, delegationsQuery)
	for _, d := range delegations {
		d.kind = "delegation"
		h.addBackgroundJob(d.backgroundJob, d.session, d.pid)
	}
	return err
}

type command struct {
	ID      string `json:"session_id"`
	Command string `json:"command"`
	PID     int    `json:"pid"`
	Scope   string `json:"pid_scope"`
	Started epoch  `json:"started_at"`
	Session string `json:"parent_session_id"`
	Key     string `json:"session_key"`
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
		h.addBackgroundJob(job, cmp.Or(c.Session, c.Key), c.PID)
	}
	return nil
}

func (h *home) addBackgroundJob(job backgroundJob, session string, pid int) {
	job.conversation = h.bySession[session]
	job.title = h.owner.reveal(job.conversation, job.title)
	if job.state == "running" && pid > 0 && !alive(pid) {
		job.state = "lost"
	}
	h.backgroundJobs = append(h.backgroundJobs, job)
}

// alive disturbs nothing: signal 0 only asks whether the process exists.
func alive(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing follows from a failure
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
