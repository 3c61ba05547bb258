package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

func (s *site) isOn() bool { return len(s.Off) == 0 || s.Off[len(s.Off)-1].To != forever }

func (s Store) isOn(ctx context.Context) (on bool, err error) {
	err = s.view(ctx, func(site *site) error {
		on = site.isOn()
		return nil
	})
	return on, err
}

// appTime is the present on the app's clock. Reads tell that only to a few seconds, so a smaller difference is taken for none.
func (r *Recorder) appTime() int64 {
	listed := r.config.Observer.Observe().Listed
	lead := listed.From - listed.Began/1000
	if max(lead, -lead) <= entryLag {
		lead = 0
	}
	return r.config.Now().Unix() + lead
}

// SetRecording implements connectors.History.
func (r *Recorder) SetRecording(ctx context.Context, on bool) error {
	_ = r.Record(ctx) // a failure to record must not keep the owner from stopping it
	now := r.appTime()
	return r.config.Store.update(ctx, func(s *site) error {
		switch last := len(s.Off) - 1; {
		case on == s.isOn():
		case on:
			s.Off[last].To = max(now, s.Off[last].From)
		default:
			s.Off = joined(s.Off, period{now, forever})
		}
		return nil
	})
}

// Status implements connectors.History.
func (r *Recorder) Status(ctx context.Context) (status connectors.HistoryStatus, err error) {
	if err := r.Record(ctx); err != nil {
		return status, err
	}
	observation := r.viewer.Observe()
	err = r.config.Store.view(ctx, func(s *site) error {
		status, err = s.status(ctx, observation, r.config.Account)
		return err
	})
	return status, err
}

func (s *site) status(ctx context.Context, observation Observation, account string) (connectors.HistoryStatus, error) {
	status := connectors.HistoryStatus{Recording: s.isOn(), Projects: []connectors.ProjectHistory{}}
	if !status.Recording {
		status.OffSince = earlier(nil, s.Off[len(s.Off)-1].From)
	}
	if err := s.loadProjects(ctx); err != nil {
		return status, err
	}
	counts, err := s.countByProject(ctx, observation.Audiences)
	if err != nil {
		return status, err
	}
	for _, p := range s.sortedProjects() {
		sum := counts[p.ID]
		listed := slices.IndexFunc(observation.Projects, func(o ObservedProject) bool { return o.ID == p.ID })
		switch {
		case p.Listed.From == 0 && sum.Tasks+sum.Events == 0:
		case listed < 0 && (observation.Complete || !slices.Contains(p.Readers, account)):
			status.Hidden++
		default:
			sum.Since, sum.LastRead = earlier(nil, p.Started), earlier(nil, p.Listed.From)
			status.Projects = append(status.Projects, connectors.ProjectHistory{ID: p.ID, Name: cmp.Or(at(observation.Projects, listed).Name, p.Name), HistoryCounts: *sum})
			addCounts(&status.HistoryCounts, *sum)
		}
	}
	err = s.tx.QueryRowContext(ctx, "SELECT coalesce(sum(length(data)), 0) FROM history_tasks WHERE site = ?", s.key).Scan(&status.Bytes)
	return status, err
}

// countByProject counts what an account with these audiences would be shown of each project.
func (s *site) countByProject(ctx context.Context, audiences []string) (map[blueprint.ID]*connectors.HistoryCounts, error) {
	counts, began := map[blueprint.ID]*connectors.HistoryCounts{}, map[blueprint.ID]int64{}
	for _, p := range s.projects {
		counts[p.ID], began[p.ID] = new(connectors.HistoryCounts), p.Began
	}
	err := s.eachTask(ctx, false, func(t *task) {
		for _, e := range t.events {
			sum := counts[e.project]
			if sum == nil || e.at <= began[e.project] || e.audience != "" && !slices.Contains(audiences, e.audience) {
				continue
			}
			sum.Events, sum.Oldest = sum.Events+1, earlier(sum.Oldest, e.at)
			if e.since != e.at {
				sum.Inexact++
			}
		}
		if sum := counts[t.project]; sum != nil && (!t.deleted || len(t.events) > 0 && t.events[len(t.events)-1].at > began[t.project]) {
			sum.Tasks, sum.TimeEntries = sum.Tasks+1, sum.TimeEntries+len(t.hours)
		}
	}, "1")
	return counts, err
}

func addCounts(sum *connectors.HistoryCounts, more connectors.HistoryCounts) {
	sum.Tasks, sum.Events = sum.Tasks+more.Tasks, sum.Events+more.Events
	sum.Inexact, sum.TimeEntries = sum.Inexact+more.Inexact, sum.TimeEntries+more.TimeEntries
	if more.Oldest != nil {
		sum.Oldest = earlier(sum.Oldest, more.Oldest.Unix())
	}
	if more.Since != nil {
		sum.Since = earlier(sum.Since, more.Since.Unix())
	}
	if more.LastRead != nil && (sum.LastRead == nil || more.LastRead.After(*sum.LastRead)) {
		sum.LastRead = more.LastRead
	}
}

// earlier ignores a time that is nil or 0.
func earlier(known *time.Time, seconds int64) *time.Time {
	if seconds == 0 || known != nil && known.Unix() <= seconds {
		return known
	}
	return new(time.Unix(seconds, 0).UTC())
}
