package hermes

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"
)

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
