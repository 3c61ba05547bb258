package setup

import (
	"context"

	"graft/connectors/kanboard"
	"graft/internal/service"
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
}

// OpenServer opens a team's home. Of the options' account it uses all but the user and their token.
func OpenServer(ctx context.Context, options Options) (*Server, error) {
	home, err := service.OpenHome(ctx, options.Home)
	if err != nil {
		return nil, err
	}
	return &Server{Home: home, options: options}, nil
}

// Open gives a member's workspace, and calls no app. Do not close it: its home is the server's.
// A member gets nothing of the server's own, such as Hermes' data or the settings of other apps.
func (s *Server) Open(ctx context.Context, member Member) *Graft {
	return wire(ctx, s.Home, Options{Home: s.options.Home, Account: s.account(member), ViewTime: s.options.ViewTime, Anew: s.options.Anew, member: member})
}

func (s *Server) account(member Member) kanboard.Account {
	account := s.options.Account
	account.User, account.Token = member.Login, member.Token
	return account
}

// Close releases the home.
func (s *Server) Close() error { return s.Home.DB.Close() }
