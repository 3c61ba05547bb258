package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

// Config is what a Recorder needs.
type Config struct {
	Store    Store
	Catalog  *blueprint.Catalog
	Observer Observer
	// Account tells this account from the installation's others.
	Account string
	// Unstamped lists the fields that can change without their stamp moving.
	Unstamped []string
	// CacheDir is the home's. Whatever is made from history and kept there must be in its folder CacheFolder.
	CacheDir string
	// Now is this machine's clock; nil means the real one.
	Now func() time.Time
}

// CacheFolder is deleted when history is forgotten.
const CacheFolder = "history"

// Recorder writes what one account has read into the history of its installation. It implements connectors.History.
// Any number of goroutines and processes may record at once.
type Recorder struct {
	config Config
	// viewer is whom it refreshes and reports for. It is the config's Observer, unless For gave another.
	viewer Observer
	*progress
}

// progress is how far the recording has got.
type progress struct {
	// mu is held while recording, and guards what was found then.
	mu       sync.Mutex
	recorded string         // the version of the last observation
	missing  bool           // some task has gone, and it is open where to
	behind   []blueprint.ID // the projects whose own feed is worth reading

	queued chan struct{} // holds one while a recording waits to begin
}

// NewRecorder reads nothing yet.
func NewRecorder(config Config) *Recorder {
	if config.Now == nil {
		config.Now = time.Now
	}
	return &Recorder{config: config, viewer: config.Observer, progress: &progress{queued: make(chan struct{}, 1)}}
}

// For gives the same recording as one of several people uses it. Their observer reads their projects, and need only name them.
func (r *Recorder) For(viewer Observer) *Recorder {
	return &Recorder{config: r.config, viewer: viewer, progress: r.progress}
}

// Store is where it records.
func (r *Recorder) Store() Store { return r.config.Store }

// recordEvery is how often a long Sync's reads are recorded.
const recordEvery = 500 * time.Millisecond

// RecordDuring runs a connector's Sync, and records what it reads in the background, so that no view waits for that.
// What fails to be recorded is still in the cache, and the next Record reports it.
func (r *Recorder) RecordDuring(read func() error) error {
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-done:
				r.recordSoon()
				return
			case <-time.After(recordEvery):
				r.recordSoon()
			}
		}
	})
	defer ticking.Wait()
	defer close(done)
	return read()
}

func (r *Recorder) recordSoon() {
	select {
	case r.queued <- struct{}{}:
		go r.Wait()
	default:
	}
}

// Wait implements connectors.History.
func (r *Recorder) Wait() {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case <-r.queued:
		_ = r.recordLocked(context.Background())
	default:
	}
}

// Record records what is in the connector's cache. It does not call the app.
func (r *Recorder) Record(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.recordLocked(ctx)
}

// Refresh implements connectors.History.
func (r *Recorder) Refresh(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if on, err := r.config.Store.isOn(ctx); err != nil || !on {
		return err
	}
	// A process that was killed may have left a feed in the cache, which is about to be replaced.
	if err := r.Record(ctx); err != nil {
		return err
	}
	for _, look := range looksFor(freshness) {
		err := r.recordAfter(ctx, r.viewer.Refresh(ctx, need, look))
		missing, behind := r.open()
		if err == nil && len(behind) > 0 {
			err = r.recordAfter(ctx, r.viewer.CatchUp(ctx, need, min(look, connectors.Recent), behind))
			missing, _ = r.open()
		}
		if err != nil || !missing || need.PageOnly {
			return err
		}
	}
	return nil
}

// looksFor lists the refreshes to make while a task is missing. To tell a deletion from a move,
// the other projects must be looked at after the task has gone. An open view's next polls do that anyway.
func looksFor(freshness connectors.Freshness) []connectors.Freshness {
	switch freshness {
	case connectors.Recent:
		return []connectors.Freshness{freshness, connectors.Reread}
	case connectors.Anew:
		return []connectors.Freshness{freshness, connectors.Reread, connectors.Anew}
	default:
		return []connectors.Freshness{freshness}
	}
}

// recordAfter records what a refresh brought, even if it then failed or ran out of time.
func (r *Recorder) recordAfter(ctx context.Context, refreshed error) error {
	return errors.Join(refreshed, r.Record(context.WithoutCancel(ctx)))
}

func (r *Recorder) open() (missing bool, behind []blueprint.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.missing, r.behind
}

// tasksPerTransaction keeps other writers from waiting long.
const tasksPerTransaction = 2000

func (r *Recorder) recordLocked(ctx context.Context) error {
	observation := r.config.Observer.Observe()
	if observation.Journal != nil {
		if err := r.recordJournal(ctx, observation); err != nil {
			return fmt.Errorf("cannot record history: %w", err)
		}
		return nil
	}
	if observation.Version != "" && observation.Version == r.recorded || len(observation.Projects) == 0 && !observation.Complete {
		return nil
	}
	var due []ObservedProject
	var lost []blueprint.ID
	err := r.config.Store.view(ctx, func(s *site) (err error) {
		due, lost, err = r.findNews(ctx, s, observation)
		return err
	})
	for err == nil && len(due) > 0 {
		err = r.config.Store.record(ctx, func(rec *recording) (err error) {
			due, err = r.recordSome(ctx, rec, due, observation.Listed)
			r.noteOpen(rec.site, observation)
			return err
		})
	}
	if err == nil && (r.missing || len(lost) > 0) {
		err = r.config.Store.record(ctx, func(rec *recording) error { return r.recordGone(ctx, rec, observation, lost) })
	}
	if err != nil {
		return fmt.Errorf("cannot record history: %w", err)
	}
	r.recorded = observation.Version
	return nil
}

// findNews finds, without the write lock, the projects that have something to record, and those that the account has lost.
func (r *Recorder) findNews(ctx context.Context, s *site, observation Observation) (due []ObservedProject, lost []blueprint.ID, err error) {
	if err := s.loadProjects(ctx); err != nil || !s.isOn() {
		return nil, nil, err
	}
	r.noteOpen(s, observation)
	unlisted := maps.Clone(s.projects)
	for _, observed := range observation.Projects {
		p := s.project(observed.ID)
		delete(unlisted, observed.ID)
		hasFeed := slices.ContainsFunc(observed.Feeds, func(feed Feed) bool { return s.isFeedNews(p, feed, observed.Name) })
		if hasFeed || slices.ContainsFunc(observed.Reads, func(read Read) bool { return s.isNews(p, read) }) {
			due = append(due, observed)
		}
	}
	for id, p := range unlisted {
		if observation.Complete && slices.Contains(p.Readers, r.config.Account) && observation.Listed.after(p.Listed) {
			lost = append(lost, id)
		}
	}
	return due, lost, nil
}

// recordSome records projects until the transaction is large enough, and gives back the rest.
func (r *Recorder) recordSome(ctx context.Context, rec *recording, due []ObservedProject, listed Moment) (rest []ObservedProject, err error) {
	r.declare(rec.site)
	for size := 0; len(due) > 0 && size < tasksPerTransaction; due = due[1:] {
		observed := due[0]
		p := rec.project(observed.ID)
		if !slices.Contains(p.Readers, r.config.Account) {
			p.Readers = append(p.Readers, r.config.Account)
		}
		for _, read := range observed.Reads {
			if !rec.isNews(p, read) {
				continue
			}
			p.Lost = p.Lost || p.Listed.From != 0 && p.Listed.Began < observed.Added
			name := observed.Name
			if p.Name != "" && read.When.Ended < cmp.Or(observed.Listed, listed).Began {
				name = p.Name // the read may be of a project that has since been replaced
			}
			tasks, err := rec.recordRead(ctx, p, read, name)
			if err != nil {
				return nil, err
			}
			size += tasks
		}
		for _, feed := range observed.Feeds {
			if !rec.isFeedNews(p, feed, observed.Name) {
				continue
			}
			if err := rec.recordFeed(ctx, p, feed); err != nil {
				return nil, err
			}
		}
	}
	return due, nil
}

// declare stores what the connector says of its fields, for those who use the store without it.
func (r *Recorder) declare(s *site) {
	entity, _ := r.config.Catalog.Entity(r.config.Catalog.History.Of)
	for _, name := range r.config.Catalog.History.Kept {
		if declared, ok := entity.Field(name); ok && declared.Type.Kind == blueprint.KindRef {
			s.References |= only(s.field(name))
		}
	}
	s.Unstamped |= s.fieldSet(r.config.Unstamped)
	s.Private |= s.fieldSet(r.config.Catalog.History.Private)
}

// recordGone takes in the projects that the account has lost, and what became of the tasks that are missing.
func (r *Recorder) recordGone(ctx context.Context, rec *recording, observation Observation, lost []blueprint.ID) error {
	for _, id := range lost {
		p := rec.project(id)
		p.Lost, p.Readers = true, slices.DeleteFunc(p.Readers, func(account string) bool { return account == r.config.Account })
	}
	for _, observed := range observation.Projects {
		if p := rec.project(observed.ID); len(p.Missing) > 0 {
			if err := rec.decideMissing(ctx, p, observation); err != nil {
				return err
			}
		}
	}
	r.noteOpen(rec.site, observation)
	return nil
}

// noteOpen notes what is still to be found out.
func (r *Recorder) noteOpen(s *site, observation Observation) {
	r.missing, r.behind = false, nil
	for _, observed := range observation.Projects {
		p := s.project(observed.ID)
		r.missing = r.missing || len(p.Missing) > 0
		if p.isBehind(observed.NotShared) {
			r.behind = append(r.behind, p.ID)
		}
	}
}
