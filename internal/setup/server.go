package setup

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/store"
)

// Server is what the members of a team have in common: one home, and one installation of the main app.
type Server struct {
	Home *service.Home

	options Options
	// team is the members' one copy of the main app. It is opened when it is first needed.
	team func() (*kanboard.Team, error)
}

// Member is what it takes to open one member's workspace.
type Member struct {
	Key          string
	Login, Token string
	// Remote says that they reach Graft over the network, and not in the server's terminal.
	Remote bool
}

var errSampleTeam = errors.New("the sample has no team; leave out --sample")

// OpenServer opens a team's home. Of the options' account it uses all but the user and their token.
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
		options.Links = service.Links{Apps: map[string]string{kanboardName: known.PublicApp}, Pane: known.Pane}
	}
	account := options.Accounts[kanboardName]
	account.URL, err = teamAddress(ctx, home, known.App, account.URL)
	if err != nil {
		return nil, err
	}
	// One person's settings are the team's from the first start, even if they had reached the app at its public address.
	if saved, _ := kanboardApp.load(home.Dir); kanboardApp.sameAddress(saved.URL, options.Links.Apps[kanboardName]) {
		saved.URL, saved.User, saved.Token = "", "", ""
		account = kanboardApp.Override(saved, account)
	}
	options.Accounts = Accounts{kanboardName: account}
	var allowed []channel.Allowance
	for _, text := range splitList(options.Settings["channel_networks"]) {
		allowance, err := channel.ParseAllowance(text)
		if err != nil {
			return nil, fmt.Errorf("in GRAFT_CHANNEL_NETWORKS, %w", err)
		}
		allowed = append(allowed, allowance)
	}
	options.sender = channel.PublicSender(allowed)
	s := &Server{Home: home, options: options}
	s.team = sync.OnceValues(s.openTeam)
	return s, nil
}

func (s *Server) openTeam() (*kanboard.Team, error) {
	options := kanboard.Options{Account: kanboardAccount(s.options.Accounts[kanboardName]), DB: s.Home.DB, CacheDir: cacheDir(s.Home, ""), LockDir: s.Home.LockDir(), Now: s.options.Now}
	return kanboard.OpenTeam(options, func(ctx context.Context) (map[string]string, error) {
		members, err := store.NewMembers(s.Home.DB).List(ctx)
		folders := map[string]string{}
		for _, member := range members {
			folders[member.Key] = cacheDir(s.Home, member.Key)
		}
		return folders, err
	})
}

// Tidy drops from the members' copy what only those who have left could read.
func (s *Server) Tidy(ctx context.Context) error {
	team, unusable := s.team()
	if unusable != nil { // with no address, there is no copy
		return nil //nolint:nilerr
	}
	return team.Tidy(ctx)
}

// Pages describes the main app's pages for the team's proxy, and gives the app's name in blueprints.
func (s *Server) Pages() (app string, pages connectors.Pages, err error) {
	team, err := s.team()
	if err != nil {
		return "", pages, err
	}
	return kanboard.Catalog().App, team.Pages(), nil
}

// Open gives a member's workspace, and calls no app. Do not close it: its home is the server's.
// A member gets nothing of the server's own, such as Hermes' data or the settings of other apps.
// One who is not remote has a cache of their own, since the server's copy is kept by a process that has every member's token.
func (s *Server) Open(ctx context.Context, member Member) *Graft {
	var team *kanboard.Team
	if member.Remote {
		team, _ = s.team() // an address that cannot be used makes the member's app unavailable, with the same error
	}
	options := Options{
		Home: s.options.Home, Accounts: Accounts{kanboardName: s.account(member)}, ViewTime: s.options.ViewTime, Anew: s.options.Anew, Links: s.options.Links,
		Now: s.options.Now, member: member, team: team, sender: s.options.sender,
	}
	g := newGraft(ctx, s.Home, options)
	g.wire(options, "")
	return g
}

func (s *Server) account(member Member) Account {
	account := s.options.Accounts[kanboardName]
	account.User, account.Token = member.Login, member.Token
	return account
}

// Close releases the home.
func (s *Server) Close() error { return s.Home.DB.Close() }
