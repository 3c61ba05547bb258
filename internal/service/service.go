// Package service is the one application service. The tools, the command line, the pages and
// the bridge are thin adapters over it.
package service

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store"
	"graft/review"
)

// App is something that features can read.
type App struct {
	connectors.Source
	// Site identifies the installation, so that the ids of one are never read in another.
	Site string
	// Unavailable says what to do first, when the app is known but not set up. Only Catalog is then called.
	Unavailable error
}

// Writer makes reviewed changes in the first app.
type Writer interface {
	review.App
	Choices(ctx context.Context, action, param string, records []int64) ([]blueprint.Choice, error)
}

// Config is what a Service is made of.
type Config struct {
	// Home is the folder that holds DB and LockDir.
	Home    string
	DB      *sql.DB
	LockDir string
	// Apps starts with the main one: that of the account, which Writer changes.
	Apps   []App
	Writer Writer
	// Account names the user and the installation, Link is its address, and Sample says it is not real.
	Account string
	Link    string
	Sample  bool
	// ViewTime fixes the clock of views. Reviews and the age of data always keep real time.
	ViewTime time.Time
	// Anew makes Show read everything again, instead of what is older than a minute or was just written.
	Anew bool
}

// Service is safe for any number of goroutines, and shares its home with other processes.
type Service struct {
	config   Config
	features *store.Features
	entries  *store.Entries
	reviews  *review.Ledger
	plans    sync.Map // the newest compiled revision of each feature, by id
}

// New makes a service. It reads nothing yet.
func New(config Config) *Service {
	s := &Service{
		config:   config,
		features: store.NewFeatures(config.DB),
		entries:  store.NewEntries(config.DB),
	}
	s.reviews = review.New(config.DB, config.Writer, review.Options{Account: config.Account, LockDir: config.LockDir, Current: s.isCurrent, Reselect: s.reselect})
	return s
}

// Features gives the saved features, to list and arrange. Publish and Import are the ways to add one.
func (s *Service) Features() *store.Features { return s.features }

// Reviews gives the account's ledger. Only the owner's adapters may confirm through it.
func (s *Service) Reviews() *review.Ledger { return s.reviews }

// Explain names the cause and the remedy where an error is the home's, such as a full disk.
func (s *Service) Explain(err error) error { return store.Explain(err, s.config.Home) }

// Apps lists what features can read, the main one first.
func (s *Service) Apps() []App { return s.config.Apps }

// App finds an app by the name that a blueprint gives it. An empty name means the main one.
func (s *Service) App(name string) (App, error) {
	names := make([]string, len(s.config.Apps))
	for i, app := range s.config.Apps {
		names[i] = app.Catalog().App
	}
	if name == "" {
		return s.config.Apps[0], nil
	}
	if i := slices.Index(names, name); i >= 0 {
		return s.config.Apps[i], nil
	}
	return App{}, blueprint.Problems{{Path: "/app", Message: fmt.Sprintf("unknown app %q", name), Hint: blueprint.Suggest(name, names)}}
}

func (s *Service) isCurrent(ctx context.Context, id string, revision int) (bool, error) {
	saved, err := s.features.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return saved.Revision == revision && !saved.Archived, err
}

func (s *Service) viewTime() time.Time {
	if s.config.ViewTime.IsZero() {
		return time.Now().Truncate(time.Second)
	}
	return s.config.ViewTime
}
