package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"graft/connectors/kanboard"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/store"
)

// Server is what the members of a team have in common: one home, and one installation of the main app.
type Server struct {
	Home *service.Home

	options Options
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
	options.Links = cmp.Or(options.Links, service.Links{App: known.PublicApp, Pane: known.Pane})
	options.Account.URL, err = teamAddress(ctx, home, known.App, options.Account.URL)
	if err != nil {
		return nil, err
	}
	var allowed []channel.Allowance
	for _, text := range splitList(options.Settings["channel_networks"]) {
		allowance, err := channel.ParseAllowance(text)
		if err != nil {
			return nil, fmt.Errorf("in GRAFT_CHANNEL_NETWORKS, %w", err)
		}
		allowed = append(allowed, allowance)
	}
	options.sender = channel.PublicSender(allowed)
	return &Server{Home: home, options: options}, nil
}

// Open gives a member's workspace, and calls no app. Do not close it: its home is the server's.
// A member gets nothing of the server's own, such as Hermes' data or the settings of other apps.
func (s *Server) Open(ctx context.Context, member Member) *Graft {
	return wire(ctx, s.Home, Options{
		Home: s.options.Home, Account: s.account(member), ViewTime: s.options.ViewTime, Anew: s.options.Anew, Links: s.options.Links,
		Now: s.options.Now, member: member, sender: s.options.sender,
	})
}

func (s *Server) account(member Member) kanboard.Account {
	account := s.options.Account
	account.User, account.Token = member.Login, member.Token
	return account
}

// Close releases the home.
func (s *Server) Close() error { return s.Home.DB.Close() }
