// Package service holds the use cases. A Workspace gives each caller an Agent, a Page or an Owner,
// whose methods are all that such a caller may do.
package service

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/channel"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

// Workspace is one person with their apps. It is safe for any number of goroutines.
type Workspace struct{ shared *workspace }

// Agent may read, save and arrange features, and propose any action.
type Agent struct{ *workspace }

// Owner may do all that an agent may. Only the owner confirms, sees a digest, enters values, chooses done columns and sets up channels.
type Owner struct{ agent }

// agent hides the field that Owner embeds, so that no other package can make an Owner out of an Agent.
type agent = Agent

// Agent is for the tools.
func (w Workspace) Agent() Agent { return Agent{w.shared} }

// Page is for the pages of one app.
func (w Workspace) Page(app string) Page { return Page{workspace: w.shared, app: app} }

// Owner is for callers that are known to be the person: the pane and the terminal.
func (w Workspace) Owner() Owner { return Owner{w.Agent()} }

// At gives the same person's workspace with the clock of its views and watches fixed.
func (w Workspace) At(viewTime time.Time) Workspace {
	config := w.shared.config
	config.ViewTime = viewTime
	return w.shared.home.Workspace(config)
}

// Config is what a Workspace is made of.
type Config struct {
	// Member is the key of the team's member whose workspace it is. It is empty in one-person mode.
	Member string
	// Person is what the inbox, watches and channels are kept under in one-person mode. Default: the main app's account.
	Person string
	// Remote says that the person reaches Graft over the network, so that nothing of this machine's is theirs.
	Remote bool
	// Links are a team's public addresses. Without them, links lead to whichever server runs for the person.
	Links Links
	// Apps are in order of preference: see Main.
	Apps []connectors.App
	// Expected names the apps that the person is meant to have an account in, whether or not that works yet. A team's main app is first.
	Expected []string
	// Sources, if set, gives the sources that blueprints can use in place of the home's own.
	Sources func(context.Context) ([]connectors.App, error)
	// Sample says that the main app is not real.
	Sample bool
	// ViewTime fixes the clock of views. Reviews and the age of data always keep real time.
	ViewTime time.Time
	// Anew makes Show read everything again, instead of what is older than a minute or was just written.
	Anew bool
	// Sender makes every connection to a channel.
	Sender channel.Sender
}

// workspace is what Agent, Page and Owner share. Any method that it exports is open to all three.
type workspace struct {
	home     *Home
	config   Config
	features *store.Features
	entries  *store.Entries
	tables   *store.Tables
	apps     []wiredApp
	views    viewCache
	drafts   draftMemory
	// polled has what a server's earlier passes saw, so that a later one can skip what has not changed.
	polled sync.Map
	// noAccount holds no review. It keeps what all ledgers share, and refuses the ids that none of them holds.
	noAccount *review.Ledger
	// archiving counts the archives that are being written.
	archiving atomic.Int32
}

// wiredApp is an app with what the workspace keeps for it.
type wiredApp struct {
	connectors.App
	// Site stands for the app's address in saved features, without giving it away in an export.
	Site string
	// ledger is nil unless the app is set up and can be written.
	ledger *review.Ledger
	// used are the other apps and sources that its Source reads too, for one feature or query.
	used []usedApp
}

// Workspace makes a workspace in the home. It reads nothing yet.
func (h *Home) Workspace(config Config) Workspace {
	s := &workspace{
		home: h, config: config, features: store.NewFeatures(h.DB, config.Member), entries: store.NewEntries(h.DB, config.Member),
		tables: store.NewTables(h.DB, config.Member),
	}
	s.noAccount = review.New(h.DB, nil, review.Options{Member: config.Member, LockDir: h.LockDir(), ClosedApps: s.closedApps()})
	s.apps = xslices.Map(config.Apps, s.wire)
	s.features.SetProjects(s.ownProjects)
	return Workspace{s}
}

func (s *workspace) wire(given connectors.App) wiredApp {
	app := wiredApp{App: given}
	if app.Address != "" {
		app.Site = SiteOf(app.Address)
	}
	if app.Writer != nil {
		app.ledger = review.New(s.home.DB, app.Writer, review.Options{
			Member: s.config.Member, Account: app.Account, LockDir: s.home.LockDir(), Current: s.isCurrent, Reselect: s.reselect, Explain: s.Explain,
			ClosedApps: s.closedApps(),
		})
	}
	return app
}

// SiteOf is what stands for an app's address in saved features.
func SiteOf(address string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(address))) }

// Main is the app that gives the person's time zone and language: the first that has an account, or else the first.
func Main(apps []connectors.App) connectors.App {
	first := slices.IndexFunc(apps, func(app connectors.App) bool { return app.Account != "" })
	return apps[max(first, 0)]
}

func (s *workspace) main() connectors.App { return Main(s.config.Apps) }

// Catalog describes an app. An empty name means the main one.
func (s Agent) Catalog(name string) (*blueprint.Catalog, error) {
	app, err := s.findApp(name)
	if err != nil {
		return nil, err
	}
	return app.Catalog(), nil
}

// Catalogs describes each app that is set up and has records to read.
func (s Agent) Catalogs() (catalogs []*blueprint.Catalog) {
	for _, app := range s.apps {
		if app.Unavailable == nil && len(app.Catalog().Entities) > 0 {
			catalogs = append(catalogs, app.Catalog())
		}
	}
	return catalogs
}

// defaultApp stays the person's first app while that cannot be used, so that an id which was meant for it is never taken for another app's.
func (s *workspace) defaultApp() string {
	if first := s.config.Apps[0].Catalog().App; slices.Contains(s.config.Expected, first) {
		return first
	}
	return s.main().Catalog().App
}

func (s *workspace) findApp(name string) (wiredApp, error) {
	if name == "" {
		name = s.defaultApp()
	}
	names := xslices.Map(s.apps, func(app wiredApp) string { return app.Catalog().App })
	if i := slices.Index(names, name); i >= 0 {
		return s.apps[i], nil
	}
	return wiredApp{}, blueprint.Problems{{Path: "/app", Message: fmt.Sprintf("unknown app %q", name), Hint: blueprint.Suggest(name, names)}}
}

func (s *workspace) isCurrent(ctx context.Context, by review.Proposer) (bool, error) {
	saved, err := s.features.Get(ctx, by.Feature)
	if errors.Is(err, store.ErrSharePaused) {
		return false, review.ErrUndecided
	}
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err == nil && by.Watch != "" && saved.Revision != by.Revision && !saved.Archived {
		return s.ruleIsCurrent(ctx, saved, by)
	}
	return saved.Revision == by.Revision && !saved.Archived, err
}

func (s *workspace) viewTime() time.Time {
	if s.config.ViewTime.IsZero() {
		return time.Now().Truncate(time.Second)
	}
	return s.config.ViewTime
}

// Home is a folder with its database, and the plans compiled from it.
// It is safe for any number of goroutines, and is shared with other processes.
type Home struct {
	Dir string
	DB  *sql.DB

	plans    sync.Map // the newest compiled revision of each feature, by planKey
	sources  sync.Map // each declared source that has been opened, by the id of its grant
	reworded sync.Map // templates in other languages than they were saved in, by planKey
}

// OpenHome opens a folder, and creates or upgrades its database. Closing DB releases it.
func OpenHome(ctx context.Context, dir string) (*Home, error) {
	db, err := store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Home{Dir: dir, DB: db}, nil
}

// MemberDir holds the files that are one member's alone, and goes when they leave. In one-person mode it is the home itself.
func (h *Home) MemberDir(member string) string {
	if member == "" {
		return h.Dir
	}
	return filepath.Join(h.Dir, "members", member)
}

// ForgetMember deletes the files and the compiled plans of a member who has left.
func (h *Home) ForgetMember(member string) error {
	if member == "" {
		return store.ErrNoMember
	}
	for key := range h.plans.Range {
		if key.(planKey).member == member {
			h.plans.Delete(key)
		}
	}
	h.reworded.Clear()
	return os.RemoveAll(h.MemberDir(member))
}

// LockDir holds the locks by which processes tell that another is alive.
func (h *Home) LockDir() string { return filepath.Join(h.Dir, "locks") }
