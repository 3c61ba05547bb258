package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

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

// overdueAfter allows for Hermes' scheduler, which looks for due jobs once a minute.
const overdueAfter = 5 * time.Minute

type scheduledJob struct {
	ID            string  `json:"id"`
	Name          string  `json:"name"`
	Schedule      string  `json:"schedule_display"`
	Enabled       *bool   `json:"enabled"`
	State         string  `json:"state"`
	Next          isoTime `json:"next_run_at"`
	Last          isoTime `json:"last_run_at"`
	Status        string  `json:"last_status"`
	Error         string  `json:"last_error"`
	DeliveryError string  `json:"last_delivery_error"`
	Origin        struct {
		Platform string `json:"platform"`
		User     string `json:"user_id"`
	} `json:"origin"`

	overdue bool
}

var scheduledJobs = entity[scheduledJob]{
	name: "scheduled_jobs", naming: "name", brief: []string{"name", "schedule", "state", "next_run"},
	doc: "Hermes' cron jobs.",
	fields: []field[scheduledJob]{
		text("id", "ID", "", func(j scheduledJob) string { return j.ID }),
		text("name", "Job", "", func(j scheduledJob) string { return j.Name }),
		text("schedule", "Schedule", "", func(j scheduledJob) string { return j.Schedule }),
		oneOf([]string{"scheduled", "paused", "completed", "error"}, "state", "State", "scheduled, paused, completed or error.", func(j scheduledJob) string { return j.State }),
		flag("active", "Active", "It is meant to run again.", scheduledJob.active),
		flag("failing", "Failing", "Its last run or delivery failed, and it is not paused.", scheduledJob.failing),
		flag("overdue", "Overdue", "Active, and more than five minutes past its time.", func(j scheduledJob) bool { return j.overdue }),
		instant("next_run", "Next run", "", func(j scheduledJob) epoch { return epoch(j.Next) }),
		instant("last_run", "Last run", "", func(j scheduledJob) epoch { return epoch(j.Last) }),
		text("error", "Error", "Why the last run or delivery failed.", func(j scheduledJob) string { return j.Error }),
	},
}

func (j scheduledJob) active() bool {
	return (j.Enabled == nil || *j.Enabled) && j.State != "paused" && j.State != "completed"
}

func (j scheduledJob) failing() bool {
	return j.State != "paused" && (j.State == "error" || j.Status == "error" || j.Error != "")
}

func (h *home) readScheduledJobs() error {
	file := json.RawMessage(`{"jobs": []}`)
	if err := h.readJSON("cron/jobs.json", &file); err != nil {
		return err
	}
	var stored struct{ Jobs []scheduledJob }
	if err := json.Unmarshal(file, &stored); err != nil {
		return err
	}
	if stored.Jobs == nil {
		return errors.New("no list of jobs")
	}
	for i := range stored.Jobs {
		if stored.Jobs[i].ID == "" {
			return errors.New("a job has no id")
		}
		h.assess(&stored.Jobs[i])
	}
	h.scheduledJobs = stored.Jobs
	return nil
}

func (h *home) assess(job *scheduledJob) {
	job.Name, job.Error = opening(cmp.Or(job.Name, job.ID)), opening(cmp.Or(job.Error, job.DeliveryError))
	job.overdue = job.active() && job.Next > 0 && epoch(job.Next) < epochOf(h.now.Add(-overdueAfter))
	if h.owner.holds(job.Origin.Platform, job.Origin.User) {
		return
	}
	job.Name = withheld
	if job.Error != "" {
		job.Error = withheld
	}
}

// isoTime is an epoch written in ISO 8601.
type isoTime epoch

func (t *isoTime) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	*t = isoTime(epochOf(parsed))
	return err
}
