package service

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/declared"
	"graft/engine"
	"graft/internal/channel"
	"graft/internal/store"
)

// sources lists the declared sources that the person may read now, in order of name. It calls and starts none of them.
// A source is an app with only a Source and an Address, and its name is its catalog's App.
// Its Catalog gives the same pointer until the source is changed, so a plan can tell that it is out of date.
func (s *workspace) sources(ctx context.Context) (apps []connectors.App, err error) {
	all, err := s.savedSources(ctx)
	if err != nil {
		return nil, err
	}
	for _, saved := range all {
		if !s.mayRead(saved) {
			continue
		}
		source, err := s.openSource(saved)
		if err != nil {
			return nil, err
		}
		apps = append(apps, source.App(s.sourceViewer))
	}
	return apps, nil
}

// sourceViewer gives the zone and language of a feature with no app, so that a file's 12:00 is shown as 12:00 even before any app is read.
func (s *workspace) sourceViewer(ctx context.Context) (*time.Location, string) {
	if none, err := s.findApp(engine.NoAppCatalog().App); err == nil {
		if reading, err := none.Read(ctx, connectors.Need{}); err == nil {
			return zoneOf(reading.Snapshot), reading.Snapshot.Locale
		}
	}
	return s.zoneAndLocale(ctx)
}

// savedSources also frees the rows of any that another process has removed or replaced.
func (s *workspace) savedSources(ctx context.Context) ([]store.Source, error) {
	all, err := store.NewSources(s.home.DB).List(ctx)
	if err != nil {
		return nil, err
	}
	for id := range s.home.sources.Range {
		if !slices.ContainsFunc(all, func(saved store.Source) bool { return saved.GrantID == id }) {
			s.home.sources.Delete(id)
		}
	}
	return all, nil
}

func (s *workspace) mayRead(saved store.Source) bool {
	return s.config.Member == "" || saved.Everyone || slices.Contains(saved.Readers, s.config.Member)
}

func (s *workspace) openSource(saved store.Source) (*declared.Source, error) {
	if opened, isOpen := s.home.sources.Load(saved.GrantID); isOpen {
		return opened.(*declared.Source), nil
	}
	grant, err := grantOf(saved)
	if err != nil {
		return nil, err
	}
	source := declared.Open(grant, s.sourceOptions(s.secretsOf(saved), saved.PublicOnly))
	opened, _ := s.home.sources.LoadOrStore(saved.GrantID, source)
	return opened.(*declared.Source), nil
}

func grantOf(saved store.Source) (grant declared.Grant, err error) {
	err = json.Unmarshal([]byte(saved.Granted), &grant)
	return grant, err
}

// secretsOf gives none if the home's key is lost. Reading the source then says so.
func (s *workspace) secretsOf(saved store.Source) (secrets map[string]string) {
	_ = store.Unseal(s.home.Dir, saved.Sealed, &secrets)
	return secrets
}

func (s *workspace) sourceOptions(secrets map[string]string, publicOnly bool) declared.Options {
	options := declared.Options{Secrets: secrets, CacheDir: filepath.Join(s.home.Dir, "cache"), LockDir: s.home.LockDir()}
	if publicOnly {
		options.Dial = s.config.Sender.Dial
	}
	if publicOnly && options.Dial == nil { // the team that added it is gone
		options.Dial = channel.PublicSender(nil).Dial
	}
	return options
}
