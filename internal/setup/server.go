package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/store"
)

// Server is what the members of a team have in common: one home, and one installation of each of its apps.
type Server struct {
	Home *service.Home

	options Options
	apps    []*App
	// installations are by app. Each is opened when it is first needed.
	installations map[string]func() (installation, error)
}

// installation is what a team's members share of one app.
type installation interface {
	// Pages has no user.
	Pages() connectors.Pages
	// Tidy drops what only those who have left could read.
	Tidy(context.Context) error
}

// roster gives the folder of each member's cache, by their key.
type roster = func(context.Context) (map[string]string, error)

var errSampleTeam = errors.New("the sample has no team; leave out --sample")

// OpenServer opens a team's home. Of the options' accounts it uses all but the users and their tokens.
func OpenServer(ctx context.Context, options Options) (*Server, error) {
	if options.Sample != nil {
		return nil, errSampleTeam
	}
	home, err := service.OpenHome(ctx, options.Home)
	if err != nil {
		return nil, err
	}
	server, err := newServer(ctx, home, options)
	if err != nil {
		return nil, errors.Join(err, home.DB.Close())
	}
	return server, nil
}

// newServer takes from the home the addresses that the options lack.
func newServer(ctx context.Context, home *service.Home, options Options) (*Server, error) {
	known, err := store.ReadTeamAddresses(ctx, home.DB)
	if err != nil {
		return nil, err
	}
	if options.Links.Pane == "" {
		options.Links = service.Links{Apps: map[string]string{}, Pane: known.Pane}
		for _, app := range known.Apps {
			options.Links.Apps[app.App] = app.Public
		}
	}
	s := &Server{Home: home, apps: teamApps(known, options), installations: map[string]func() (installation, error){}}
	for _, app := range s.apps {
		account := options.Accounts[app.Name]
		account.URL, err = app.teamAddress(ctx, home, known.Of(app.Name).Address, account.URL)
		if err != nil {
			return nil, err
		}
		// One person's settings are the team's from the first start, even if they had reached the app at its public address.
		if saved, _ := app.load(home.Dir); app.sameAddress(saved.URL, options.Links.Apps[app.Name]) {
			saved.URL, saved.User, saved.Token = "", "", ""
			account = app.Override(saved, account)
		}
		options.Accounts = options.Accounts.with(app, account)
		s.installations[app.Name] = sync.OnceValues(func() (installation, error) { return app.share(s.opening(account), s.roster(app)) })
	}
	options.sender, err = teamSender(options.Settings["channel_networks"])
	s.options = options
	return s, err
}

// teamApps lists those that the home knows, the oldest first, and then the others that have an address.
func teamApps(known store.TeamAddresses, options Options) (apps []*App) {
	for _, kept := range known.Apps {
		if app, err := FindApp(kept.App); err == nil {
			apps = append(apps, app)
		}
	}
	for _, app := range Apps() {
		if options.Accounts[app.Name].URL != "" && !slices.Contains(apps, app) {
			apps = append(apps, app)
		}
	}
	return apps
}

func teamSender(networks string) (sender channel.Sender, err error) {
	var allowed []channel.Allowance
	for _, text := range splitList(networks) {
		allowance, err := channel.ParseAllowance(text)
		if err != nil {
			return sender, fmt.Errorf("in GRAFT_CHANNEL_NETWORKS, %w", err)
		}
		allowed = append(allowed, allowance)
	}
	return channel.PublicSender(allowed), nil
}

// opening is for what is no member's own.
func (s *Server) opening(account Account) opening {
	return (&Graft{home: s.Home}).opening(s.options, account)
}

func (s *Server) roster(app *App) roster {
	return func(ctx context.Context) (map[string]string, error) {
		members, err := store.NewMembers(s.Home.DB).List(ctx)
		folders := map[string]string{}
		for _, member := range members {
			if _, hasAccount := member.Account(app.Name); hasAccount {
				folders[member.Key] = cacheDir(s.Home, member.Key)
			}
		}
		return folders, err
	}
}

// Apps lists the team's, the main one first.
func (s *Server) Apps() []*App { return s.apps }

// App finds one of the team's apps. No name means the main one.
func (s *Server) App(name string) (*App, error) {
	if len(s.apps) == 0 {
		return nil, errNoTeamAddress
	}
	at := slices.IndexFunc(s.apps, func(app *App) bool { return app.Name == cmp.Or(name, s.apps[0].Name) })
	if at < 0 {
		return nil, blueprint.Say("The team does not use that app.").Err()
	}
	return s.apps[at], nil
}

// Tidy drops from what the members share all that only those who have left could read.
func (s *Server) Tidy(ctx context.Context) (err error) {
	for _, open := range s.installations {
		if shared, unusable := open(); unusable == nil { // what cannot be opened has no copy
			err = errors.Join(err, shared.Tidy(ctx))
		}
	}
	return err
}

// Pages describes one app's pages for the team's proxy.
func (s *Server) Pages(app *App) (connectors.Pages, error) {
	shared, err := s.installations[app.Name]()
	if err != nil {
		return connectors.Pages{}, err
	}
	return shared.Pages(), nil
}

// Close releases the home.
func (s *Server) Close() error { return s.Home.DB.Close() }
