package hermes

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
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
	Created       isoTime `json:"created_at"`
	Next          isoTime `json:"next_run_at"`
	Last          isoTime `json:"last_run_at"`
	PausedAt      isoTime `json:"paused_at"`
	PausedReason  string  `json:"paused_reason"`
	Status        string  `json:"last_status"`
	Error         string  `json:"last_error"`
	DeliveryError string  `json:"last_delivery_error"`
	Origin        origin  `json:"origin"`

	mine, overdue bool
}

// origin is the chat in which a job was made. It is empty for one that was made on this machine.
type origin struct {
	Platform string `json:"platform"`
	User     string `json:"user_id"`
	Chat     string `json:"chat_id"`
	Thread   string `json:"thread_id"`
}

// UnmarshalJSON takes whatever a script or a hand left there, as Hermes does. Such a job cannot be traced to anyone.
func (o *origin) UnmarshalJSON(data []byte) error {
	type fields origin
	if json.Unmarshal(data, (*fields)(o)) != nil {
		*o = origin{Platform: "unknown"}
	}
	return nil
}

var scheduledJobs = entity[scheduledJob]{
	name: "scheduled_jobs", naming: "name", brief: []string{"name", "schedule", "state", "next_run"},
	doc: "Hermes' cron jobs.",
	fields: []field[scheduledJob]{
		text("id", "ID", "", func(j scheduledJob) string { return j.ID }),
		text("name", "Job", "", func(j scheduledJob) string { return j.Name }),
		text("schedule", "Schedule", "", func(j scheduledJob) string { return j.Schedule }),
		oneOf([]string{"scheduled", "paused", "completed", "error"}, "state", "State", "scheduled, paused, completed or error.", scheduledJob.state),
		flag("active", "Active", "It is meant to run again.", scheduledJob.active),
		flag("failing", "Failing", "Its last run or delivery failed, and it is not paused.", scheduledJob.failing),
		flag("overdue", "Overdue", "Active, and more than five minutes past its time.", func(j scheduledJob) bool { return j.overdue }),
		instant("next_run", "Next run", "", func(j scheduledJob) epoch { return epoch(j.Next) }),
		instant("last_run", "Last run", "", func(j scheduledJob) epoch { return epoch(j.Last) }),
		text("error", "Error", "Why the last run or delivery failed.", func(j scheduledJob) string { return j.Error }),
		instant("paused_at", "Paused", "", func(j scheduledJob) epoch { return epoch(j.PausedAt) }),
		text("paused_reason", "Why it is paused", "", func(j scheduledJob) string { return j.PausedReason }),
	},
}

// stopped follows Hermes' scheduler, which runs no job that has any one of these marks.
func (j scheduledJob) stopped() bool {
	return j.Enabled != nil && !*j.Enabled || j.State == "paused" || j.PausedAt != 0
}

func (j scheduledJob) state() string {
	switch {
	case j.State == "completed" || j.State == "error":
		return j.State
	case j.stopped():
		return "paused"
	default:
		return cmp.Or(j.State, "scheduled")
	}
}

func (j scheduledJob) active() bool { return !j.stopped() && j.State != "completed" }

func (j scheduledJob) failing() bool {
	return j.state() != "paused" && (j.State == "error" || j.Status == "error" || j.Error != "")
}

// servesChat says that the job reports to c's chat, or was made while Hermes answered c's last request.
func (j scheduledJob) servesChat(c *conversation) bool {
	if j.Origin.Chat != "" {
		return j.Origin.Platform == c.source && cmp.Or(j.Origin.Thread, j.Origin.Chat) == c.channel
	}
	return c.asked.at > 0 && c.asked.at <= epoch(j.Created) && epoch(j.Created) <= c.lastActivity()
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
	job.overdue = job.active() && job.Next > 0 && epoch(job.Next) < epochOf(h.now.Add(-overdueAfter))
	job.mine = h.owner.holds(job.Origin.Platform, job.Origin.User)
	job.Name = shown(job.mine, opening(cmp.Or(job.Name, job.ID)))
	job.Error = shown(job.mine, opening(cmp.Or(job.Error, job.DeliveryError)))
	job.PausedReason = shown(job.mine, opening(job.PausedReason))
}

// runID is the id of the session in which a job ran.
var runID = regexp.MustCompile(`^cron_(.+)_\d{8}_\d{6}$`)

// jobOf gives the job of which c is a run, and the zero job if that is gone.
func (h *home) jobOf(c *conversation) scheduledJob {
	found := runID.FindStringSubmatch(c.id)
	for _, job := range h.scheduledJobs {
		if found != nil && job.ID == found[1] {
			return job
		}
	}
	return scheduledJob{}
}

// isoTime is an epoch written in ISO 8601. Older jobs name no zone, and mean this machine's.
type isoTime epoch

func (t *isoTime) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339, string(text))
	if err != nil {
		parsed, err = time.ParseInLocation("2006-01-02T15:04:05", string(text), time.Local)
	}
	*t = isoTime(epochOf(parsed))
	return err
}
