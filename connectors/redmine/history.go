package redmine

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/connectors/redmine/mirror"
)

// privateNotes is the audience of a private note's event.
const privateNotes = "private notes"

// ownHistory is the history of one user. It is not shared with another account, which may see other issues.
type ownHistory struct {
	recorder *history.Recorder
	past     *past.Reader
}

// ownHistory goes by the user's id, so that it outlives a change of key. Before the first read it is nobody's, and stays empty.
func (c *Connector) ownHistory() *ownHistory {
	user := c.mirror.UserID()
	if made, ok := c.histories.Load(user); ok {
		return made.(*ownHistory)
	}
	store := history.Store{DB: c.options.DB, Site: fmt.Sprintf("%s#user-%d", c.base, user), Member: &c.options.Member}
	made, _ := c.histories.LoadOrStore(user, &ownHistory{
		recorder: history.NewRecorder(history.Config{
			Store: store, Catalog: c.catalog, Observer: observer{c, user}, Account: store.Site, CacheDir: c.options.CacheDir, Now: c.options.Now,
		}),
		past: past.NewReader(past.Options{Store: store, Catalog: c.catalog, CacheDir: c.options.CacheDir, Now: c.options.Now}),
	})
	return made.(*ownHistory)
}

// accountHistory implements connectors.History, once Redmine has said whose it is.
type accountHistory struct{ *Connector }

func (h accountHistory) recorder(ctx context.Context) (*history.Recorder, error) {
	_, err := h.UserID(ctx)
	return h.ownHistory().recorder, err
}

// Refresh leaves a team's member alone until they have opened a view of history. Each has their own, and the journals can be read at any time.
func (h accountHistory) Refresh(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if h.options.Member != "" && !h.mirror.HasReadJournals() {
		return nil
	}
	recorder, err := h.recorder(ctx)
	if err != nil {
		return err
	}
	return recorder.Refresh(ctx, need, freshness)
}

// Wait has nothing to wait for, since nothing is recorded in the background.
func (accountHistory) Wait() {}

// Status counts the time entries that have been read. They stay Redmine's, and history has no copy of them.
func (h accountHistory) Status(ctx context.Context) (connectors.HistoryStatus, error) {
	recorder, err := h.recorder(ctx) // with the cache deleted, only Redmine can say whose history is meant
	if err != nil {
		return connectors.HistoryStatus{}, err
	}
	status, err := recorder.Status(ctx)
	entries := map[int64]int{}
	for entry := range h.mirror.Copy(mirror.Wants{TimeEntries: true}, false).TimeEntries.All() {
		entries[entry.Project]++
	}
	for i, project := range status.Projects {
		status.Projects[i].TimeEntries = entries[project.ID.Number()]
		status.TimeEntries += entries[project.ID.Number()]
	}
	return status, err
}

func (h accountHistory) SetRecording(ctx context.Context, on bool) error {
	recorder, err := h.recorder(ctx)
	if err != nil {
		return err
	}
	return recorder.SetRecording(ctx, on)
}

func (h accountHistory) Forget(ctx context.Context, what connectors.Forgetting) (int, error) {
	recorder, err := h.recorder(ctx)
	if err != nil && what != (connectors.Forgetting{}) { // forgetting everything reaches every history of this person's
		return 0, err
	}
	return recorder.Forget(ctx, what)
}

// observer hands one user's journals to history.
type observer struct {
	*Connector
	user int64
}

// Refresh implements history.Observer.
func (o observer) Refresh(ctx context.Context, _ connectors.Need, freshness connectors.Freshness) error {
	wants := historyWants
	wants.Background = true
	return markRefusal(o.mirror.Sync(ctx, wants, freshness))
}

// CatchUp implements history.Observer. Journals miss nothing.
func (observer) CatchUp(context.Context, connectors.Need, connectors.Freshness, []blueprint.ID) error {
	return nil
}

// Observe implements history.Observer.
func (o observer) Observe() history.Observation {
	kept := o.mirror.Copy(historyWants, false)
	if !kept.Whole || kept.Directory.Me.ID != o.user {
		return history.Observation{}
	}
	observation := history.Observation{Complete: true, Audiences: []string{privateNotes}, Journal: o.journalOf(kept)}
	for _, project := range kept.Directory.Projects {
		observation.Projects = append(observation.Projects, history.ObservedProject{ID: blueprint.NumberID(project.ID), Name: project.Name})
	}
	return observation
}
