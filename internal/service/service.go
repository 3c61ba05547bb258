// Package service is the one application service. The tools, the command line, the pages and
// the bridge are thin adapters over it.
package service

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

// App is an app as the service holds it.
type App struct {
	connectors.App
	// Site stands for the app's address in saved features, without giving it away in an export.
	Site string
	// ledger is nil unless the app is set up and can be written.
	ledger *review.Ledger
}

// Config is what a Service is made of.
type Config struct {
	// Home is the folder that holds DB and LockDir.
	Home    string
	DB      *sql.DB
	LockDir string
	// Apps are in order of preference: see Main.
	Apps []connectors.App
	// Sample says that the main app is not real.
	Sample bool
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
	apps     []App
	// noAccount holds no review. It keeps what all ledgers share, and refuses the ids that none of them holds.
	noAccount *review.Ledger
	plans     sync.Map // the newest compiled revision of each feature, by id
	views     viewCache
}

// New makes a service. It reads nothing yet.
func New(config Config) *Service {
	s := &Service{
		config:   config,
		features: store.NewFeatures(config.DB),
		entries:  store.NewEntries(config.DB),
	}
	s.noAccount = review.New(config.DB, nil, review.Options{LockDir: config.LockDir})
	for _, given := range config.Apps {
		app := App{App: given}
		if app.Address != "" {
			app.Site = fmt.Sprintf("%.8x", sha256.Sum256([]byte(app.Address)))
		}
		if app.Writer != nil {
			app.ledger = review.New(config.DB, app.Writer, review.Options{Account: app.Account, LockDir: config.LockDir, Current: s.isCurrent, Reselect: s.reselect})
		}
		s.apps = append(s.apps, app)
	}
	return s
}

// Features gives the saved features, to list and arrange. Publish and Import are the ways to add one.
func (s *Service) Features() *store.Features { return s.features }

// Explain names the cause and the remedy where an error is the home's, such as a full disk.
func (s *Service) Explain(err error) error { return store.Explain(err, s.config.Home) }

// Main is the app that is meant where none is named: the first that can be written, or else the first.
func Main(apps []connectors.App) connectors.App {
	writable := slices.IndexFunc(apps, func(app connectors.App) bool { return app.Writer != nil })
	return apps[max(writable, 0)]
}

// App finds an app by the name that a blueprint gives it. An empty name means the main one.
func (s *Service) App(name string) (App, error) {
	if name == "" {
		name = s.main().Catalog().App
	}
	names := xslices.Map(s.apps, func(app App) string { return app.Catalog().App })
	if i := slices.Index(names, name); i >= 0 {
		return s.apps[i], nil
	}
	return App{}, blueprint.Problems{{Path: "/app", Message: fmt.Sprintf("unknown app %q", name), Hint: blueprint.Suggest(name, names)}}
}

func (s *Service) main() connectors.App { return Main(s.config.Apps) }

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
