package declared

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/permit"
)

const (
	usualRefresh = time.Minute
	// pollTime is how long one poll goes on sending requests, and pollPatience how long it waits for another's read.
	pollTime     = 2 * time.Second
	pollPatience = 100 * time.Millisecond
	// retryTime is how soon a poll tries again after a failure.
	retryTime = 15 * time.Second
	// resumeTime is how long the pages of an unfinished read are kept for the next.
	resumeTime = 5 * time.Minute
)

func (s *Source) refreshTime() time.Duration {
	return cmp.Or(time.Duration(s.manifest.RefreshSeconds)*time.Second, usualRefresh)
}

func (s *Source) isDue(all state, e *Entity, freshness connectors.Freshness) bool {
	k, now := all[e.Name], s.options.Now()
	age := now.Sub(k.Tried)
	switch {
	case freshness == connectors.Anew:
		return true
	case now.Before(k.NotBefore) && age >= 0:
		return false
	case k.Tried.IsZero() || k.Pages != nil || age < 0 || age >= s.refreshTime():
		return true
	case k.Trouble != "" && (freshness != connectors.Poll || age >= retryTime):
		return true
	case s.manifest.Kind() == File:
		return k.Stamp == "" || k.Stamp != stampOf(s.manifest.File)
	case k.Trouble != "":
		return false
	case k.Gap != "" && freshness != connectors.Poll && age >= retryTime:
		return true
	default:
		return e.ForEach != nil && s.lacksGroups(all, e)
	}
}

// Sync reads each needed entity that is due. It fails if one could not be read, whose earlier rows then stay.
func (s *Source) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	entities := s.needed(need)
	all := s.load()
	if slices.ContainsFunc(entities, func(e *Entity) bool { return s.isDue(all, e, freshness) }) {
		release, err := s.lock(ctx, freshness)
		if release == nil {
			return err
		}
		defer release()
		all = maps.Clone(s.load())
		if err := s.refresh(ctx, all, entities, freshness); err != nil {
			return err
		}
	}
	for _, e := range entities {
		if trouble := all[e.Name].Trouble; trouble != "" {
			return errors.New(trouble)
		}
	}
	return nil
}

// lock gives neither a lock nor an error to a poll that finds another process reading.
func (s *Source) lock(ctx context.Context, freshness connectors.Freshness) (release func(), err error) {
	pool := permit.Pool{Path: filepath.Join(s.options.LockDir, "source-"+s.grant.Name), Size: 1}
	if freshness != connectors.Poll {
		return pool.Acquire(ctx)
	}
	brief, cancel := context.WithTimeout(ctx, pollPatience)
	defer cancel()
	if release, err = pool.Acquire(brief); errors.Is(err, context.DeadlineExceeded) {
		return nil, ctx.Err()
	}
	return release, err
}

// refresh saves all entities at once, so that no view has a parent's new rows without their children. It gives the first failure.
func (s *Source) refresh(ctx context.Context, all state, entities []*Entity, freshness connectors.Freshness) (failure error) {
	run := &refreshRun{source: s, all: all, freshness: freshness}
	defer run.close()
	for _, e := range entities {
		parent := s.manifest.parent(e)
		if parent != nil && all[parent.Name].Groups == nil || !s.isDue(all, e, freshness) {
			continue
		}
		err := run.read(ctx, e)
		if errors.Is(err, errPaused) {
			break
		}
		failure = cmp.Or(failure, err)
		if ctx.Err() != nil {
			break
		}
	}
	if run.connection == nil && run.outage == nil { // another process has done it all meanwhile
		return failure
	}
	return cmp.Or(s.save(all), failure)
}

// refreshRun reads some entities over one connection.
type refreshRun struct {
	source    *Source
	all       state
	freshness connectors.Freshness

	connection connection
	// stamp is how a file stood before it was read, and until is when a poll's time ends.
	stamp string
	until time.Time
	// outage is why no more can be read.
	outage error
}

func (r *refreshRun) close() {
	if r.connection != nil {
		r.connection.close()
	}
}

func (r *refreshRun) connect(ctx context.Context) error {
	if r.connection != nil || r.outage != nil {
		return r.outage
	}
	if file := r.source.manifest.File; file != "" {
		r.stamp = stampOf(file)
	}
	r.connection, r.outage = r.source.connect(ctx)
	if r.freshness == connectors.Poll && r.source.manifest.Kind() != File {
		r.until = time.Now().Add(pollTime)
	}
	return r.outage
}

func (r *refreshRun) read(ctx context.Context, e *Entity) error {
	s, k := r.source, r.all[e.Name]
	defer func() { r.all[e.Name] = k }()
	now := s.options.Now()
	if k.Pages == nil || now.Sub(k.Paused).Abs() > resumeTime || r.freshness == connectors.Anew || s.manifest.Kind() == File {
		k.Pages, k.Started = map[string]*page{}, now
	}
	f := &fetch{source: s, entity: e, pages: maps.Clone(k.Pages)}
	var groups map[string]*group
	var gap string
	err := r.connect(ctx)
	if err == nil {
		f.connection, f.until = r.connection, r.until
		groups, gap, err = f.all(ctx, s.requests(r.all, e))
	}
	now = s.options.Now()
	if ctx.Err() != nil || errors.Is(err, errPaused) {
		k.Pages, k.Paused = f.pages, now
		return cmp.Or(ctx.Err(), err)
	}
	k.Pages, k.Tried, k.Stamp, k.Trouble, k.NotBefore = nil, now, r.stamp, "", time.Time{}
	if stop, isOutage := errors.AsType[outage](cmp.Or(err, f.stopped)); isOutage && stop.wait > 0 {
		k.NotBefore, r.outage = now.Add(stop.wait), stop
	}
	if err != nil {
		k.Trouble = err.Error()
		if f.found != nil { // it broke off after a page, or at a limit
			k.Gap = k.Trouble
		}
		return err
	}
	for key, g := range groups {
		g.number(e, k.Groups[key])
	}
	encoded, err := json.Marshal(groups)
	k.Groups, k.Digest, k.Parents = groups, cache.Digest(encoded), s.parentsDigest(r.all, e)
	k.Gap, k.AsOf = gap, k.Started
	return err
}

func (s *Source) connect(ctx context.Context) (connection, error) {
	switch s.manifest.Kind() {
	case File:
		_, document, err := loadFile(ctx, s.manifest)
		return fileConnection{document}, err
	case HTTP:
		return s.newWeb(), s.checkSecrets()
	}
	server, err := s.connectMCP(ctx, false)
	if err != nil {
		return nil, err
	}
	return server, nil
}

func (s *Source) checkSecrets() error {
	if slices.ContainsFunc(s.manifest.Secrets, func(secret Secret) bool { return s.options.Secrets[secret.Name] == "" }) {
		return blueprint.Say("The key to the secret of {source} is missing, as it is from a backup. Add the source again.", "source", s.title()).Err()
	}
	return nil
}
