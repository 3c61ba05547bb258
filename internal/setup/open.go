// Package setup wires a workspace to its home and its apps. It is the only place that names an app.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"graft/connectors"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/xslices"
)

// Options is all that Open uses. It reads neither the environment nor saved credentials.
type Options struct {
	Home string
	// Accounts may be empty. Only features with no app then work.
	Accounts Accounts
	// Sample, if set, stands in for the accounts, in a home of its own.
	Sample *Sample
	// HermesHome turns on the Hermes connector. With HermesOwner, other people's text is withheld.
	HermesHome  string
	HermesOwner []string
	// Settings are given to every connector.
	Settings map[string]string
	// Sources, if set, stands in for the home's own.
	Sources *OwnSources
	// ViewTime fixes the clock of views.
	ViewTime time.Time
	// Now is the clock by which kept data ages. Nil means the real one.
	Now func() time.Time
	// Anew makes every refresh read all that its view uses.
	Anew bool

	// Links are a team's public addresses. Without them, a team has those that it was last served at.
	Links service.Links

	// unusable says, by app, why the account that was meant is not among Accounts.
	unusable map[string]error
	// inPlugin says that accounts are set up in the Hermes plugin's settings.
	inPlugin bool
	// connected is when `graft connect` last saved each account.
	connected []time.Time
	// member is the key of the member whose workspace a Server opens. remote says that they are not in its terminal.
	member string
	remote bool
	// installations has, by app, what that member shares with the others.
	installations map[string]installation
	// sender makes the connections of channels.
	sender channel.Sender
}

// Folder is the home that is used, which for a sample is below the one asked for.
func (o Options) Folder() string {
	if o.Sample != nil {
		return o.Sample.home(o.Home)
	}
	return o.Home
}

// Graft is a workspace as its owner holds it, with what it was made of.
type Graft struct {
	service.Owner
	Workspace service.Workspace
	// Home is the folder in use, which for a sample is below the one asked for.
	Home string

	// Member is the key of the member whose workspace it is. It is empty in one-person mode.
	Member string

	home *service.Home
	apps []connectors.App
	// expected names the apps that the person means to use through an account.
	expected []string
	options  Options
	// accounts is the AccountsState of a member in the server's terminal.
	accounts string
}

// Open opens the home. An account that cannot be used fails only what needs it.
// In a team's home, the account must be a member's, whose workspace it gives.
func Open(ctx context.Context, options Options) (*Graft, error) {
	home, err := service.OpenHome(ctx, options.Folder())
	if err != nil {
		return nil, err
	}
	g, err := openIn(ctx, home, options)
	if err != nil {
		return nil, errors.Join(err, home.DB.Close())
	}
	return g, nil
}

func openIn(ctx context.Context, home *service.Home, options Options) (*Graft, error) {
	members, err := store.NewMembers(home.DB).Count(ctx)
	if err != nil {
		return nil, err
	}
	if members > 0 {
		return openAsMember(ctx, home, options)
	}
	return openAsOnePerson(ctx, home, options)
}

// openAsOnePerson keeps the app that was connected first as the main one, and one inbox for all of the person's accounts.
func openAsOnePerson(ctx context.Context, home *service.Home, options Options) (*Graft, error) {
	if options.Sample != nil {
		options.Accounts, options.unusable = options.Sample.accounts(), nil
	}
	g := newGraft(ctx, home, options)
	var accounts []store.AppAccount
	for _, app := range g.apps {
		if app.Account != "" && slices.Contains(g.expected, app.Catalog().App) {
			accounts = append(accounts, store.AppAccount{App: app.Catalog().App, Account: app.Account})
		}
	}
	person, err := store.FindPerson(ctx, home.DB, accounts)
	if err != nil {
		return nil, store.Explain(err, home.Dir)
	}
	g.putFirst(xslices.Filter(person.Apps, func(app string) bool { return slices.Contains(g.expected, app) }))
	g.wire(options, person.Name)
	return g, nil
}

func newGraft(ctx context.Context, home *service.Home, options Options) *Graft {
	g := &Graft{Home: home.Dir, Member: options.member, home: home}
	g.openApps(ctx, options)
	return g
}

func (g *Graft) wire(options Options, person string) {
	g.options = options
	config := service.Config{
		Member: options.member, Person: person, Apps: g.apps, Expected: g.expected,
		ViewTime: options.ViewTime, Anew: options.Anew, Sample: options.Sample != nil,
		Remote: options.remote, Links: options.Links, Sender: options.sender,
	}
	if options.Sources != nil {
		config.Sources = options.Sources.list
	}
	g.Workspace = g.home.Workspace(config)
	g.Owner = g.Workspace.Owner()
}

func (g *Graft) environment(options Options) connectors.Environment {
	return connectors.Environment{
		Settings: options.Settings, Member: options.member, DB: g.home.DB,
		CacheDir: cacheDir(g.home, options.member), LockDir: g.home.LockDir(),
	}
}

func cacheDir(home *service.Home, member string) string {
	return filepath.Join(home.MemberDir(member), "cache")
}

// Close releases the home, once all that was read is recorded.
func (g *Graft) Close() error {
	g.Settle()
	return g.home.DB.Close()
}

// Settle waits until all that was read is recorded.
func (g *Graft) Settle() {
	for _, app := range g.apps {
		if app.History != nil {
			app.History.Wait()
		}
	}
}

// Main is the app that is meant where none is named.
func (g *Graft) Main() connectors.App { return service.Main(g.apps) }

// app finds one that is known to be there, as each of Apps is.
func (g *Graft) app(name string) connectors.App {
	return g.apps[slices.IndexFunc(g.apps, func(app connectors.App) bool { return app.Catalog().App == name })]
}

// WithPages lists the apps whose pages can show features, the main one first.
func (g *Graft) WithPages() []connectors.App {
	return xslices.Filter(g.apps, func(app connectors.App) bool { return app.Pages != nil })
}

// PagesOf finds an app whose pages can show features. No name means the main one.
func (g *Graft) PagesOf(name string) (connectors.App, error) {
	catalog, err := g.Catalog(name)
	if err != nil {
		return connectors.App{}, err
	}
	app := g.app(catalog.App)
	if app.Unavailable == nil && app.Pages == nil {
		return app, fmt.Errorf("%s has no pages that show features", catalog.Title)
	}
	return app, app.Unavailable
}

// CheckPages says why no app's pages can be served, if none can.
func (g *Graft) CheckPages() error {
	if len(g.WithPages()) > 0 {
		return nil
	}
	_, err := g.PagesOf("")
	return err
}

// Unusable says why each account that the person has set up cannot be opened. With none, it says how to set one up.
func (g *Graft) Unusable() (failures []error) {
	for _, app := range g.apps {
		name := app.Catalog().App
		if app.Unavailable != nil && (slices.Contains(g.expected, name) || name == g.Main().Catalog().App) {
			failures = append(failures, app.Unavailable)
		}
	}
	return failures
}

// Session keeps one home open for a process that serves many calls, and follows changes of the account.
// The zero value is ready, for any number of goroutines.
type Session struct {
	mu       sync.Mutex
	graft    *Graft
	options  Options
	database os.FileInfo
}

// Open gives the Graft for the options as they are now. After a failure, the next call tries again.
func (s *Session) Open(ctx context.Context, options Options) (*Graft, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// What is saved in a database that was deleted or replaced would be lost.
	if s.graft != nil && !os.SameFile(s.database, s.statDatabase()) {
		_ = s.graft.Close()
		s.graft = nil
	}
	switch {
	case s.graft == nil:
		opened, err := Open(ctx, options)
		if err != nil {
			return nil, err
		}
		s.graft = opened
		s.database = s.statDatabase()
	case !reflect.DeepEqual(options, s.options) || s.graft.Member == "" && s.graft.Unusable() != nil || s.graft.hasChangedHands(ctx):
		opened, err := openIn(ctx, s.graft.home, options)
		if err != nil {
			return nil, err
		}
		s.graft = opened
	}
	s.options = options
	return s.graft, nil
}

// statDatabase is nil when there is no database.
func (s *Session) statDatabase() os.FileInfo {
	info, _ := os.Stat(filepath.Join(s.graft.Home, store.FileName))
	return info
}

// Close releases the home, if it was opened.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.graft == nil {
		return nil
	}
	return s.graft.Close()
}
