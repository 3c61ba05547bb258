package membership

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"graft/blueprint"
	"graft/internal/team"
	"graft/renderer"
)

// Browser is who sends a request.
type Browser struct {
	// Session is the secret that it was given on signing in, if any.
	Session string
	// Member is the key of the member whom its page was drawn for.
	Member string
}

// ErrSignedOut means that a browser is not signed in as the member whom its page shows.
var ErrSignedOut = blueprint.Say("You are signed out. Sign in again to carry on.").Err()

// SeatOf gives the seat of a browser's member. A page that was drawn before another tab signed someone else in gets none.
func SeatOf(ctx context.Context, t *team.Team, browser Browser) (team.Seat, error) {
	seat, err := t.BySession(ctx, browser.Session)
	if errors.Is(err, team.ErrNoMember) || err == nil && seat.Member.Key != browser.Member {
		return team.Seat{}, ErrSignedOut
	}
	return seat, err
}

// Handle carries out one request. A refusal is the reply's Error, which for a stranger's sake names nothing of the server.
func Handle(ctx context.Context, t *team.Team, browser Browser, request Request) Reply {
	reply, err := carryOut(ctx, t, browser, request)
	if err == nil {
		return reply
	}
	sentence := blueprint.SentenceOf(err)
	if sentence == nil {
		slog.Error("a request about membership failed", "error", err)
		sentence = new(blueprint.Say("Graft's server could not do that. Try again, or ask whoever runs it to run graft doctor."))
	}
	return Reply{Error: sentence}
}

func carryOut(ctx context.Context, t *team.Team, browser Browser, r Request) (Reply, error) {
	switch r.Op {
	case OpWelcome:
		return welcome(ctx, t, browser, r.Language)
	case OpSignIn:
		return signIn(ctx, t, browser, r.credentials())
	case OpSignOut:
		return Reply{SignedOut: true}, t.EndSession(ctx, browser.Session)
	}
	seat, err := SeatOf(ctx, t, browser)
	if err != nil {
		return Reply{}, err
	}
	if r.Op == OpAddAccount {
		return addAccount(ctx, t, browser, seat.Member, r.credentials())
	}
	return asMember(ctx, t, seat.Member, r)
}

func (r Request) credentials() team.Credentials {
	return team.Credentials{App: r.App, Login: r.Login, Token: r.Token, Zone: r.Zone, Language: r.Language}
}

func welcome(ctx context.Context, t *team.Team, browser Browser, language string) (Reply, error) {
	seat, err := t.BySession(ctx, browser.Session)
	if err != nil && !errors.Is(err, team.ErrNoMember) {
		return Reply{}, err
	}
	reply := Reply{Welcome: &Welcome{Suspended: errors.Is(err, team.ErrSuspended)}}
	for _, app := range t.Server().Apps() {
		reply.Welcome.Apps = append(reply.Welcome.Apps, App{Name: app.Name, Title: app.Title, TokenPage: t.Server().TokenPage(app), TakesLogin: app.TakesLogin()})
	}
	if err == nil {
		reply.Member, reply.Session = &seat.Member, browser.Session // which renews it
	} else {
		reply.Welcome.Messages = renderer.Messages(language)
	}
	return reply, nil
}

func signIn(ctx context.Context, t *team.Team, browser Browser, given team.Credentials) (reply Reply, err error) {
	seat, err := t.SignIn(ctx, given, browser.Session)
	if err != nil {
		slog.Warn("a sign-in failed", "error", err)
		return reply, err
	}
	slog.Info("a member signed in", "member", seat.Member.Key)
	reply.Member = &seat.Member
	reply.Session, err = t.StartSession(ctx, seat.Member, given.App)
	return reply, errors.Join(err, t.EndSession(ctx, browser.Session))
}

// addAccount keeps this browser signed in, though a new token signs the others out.
func addAccount(ctx context.Context, t *team.Team, browser Browser, member team.Member, given team.Credentials) (reply Reply, err error) {
	seat, err := t.AddAccount(ctx, member, given)
	if err != nil {
		return reply, err
	}
	slog.Info("a member gave a token", "member", member.Key)
	reply.Member = &seat.Member
	if _, err = t.BySession(ctx, browser.Session); errors.Is(err, team.ErrNoMember) {
		reply.Session, err = t.StartSession(ctx, seat.Member, given.App)
	}
	return reply, err
}

func asMember(ctx context.Context, t *team.Team, member team.Member, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpSignOutEverywhere:
		return Reply{SignedOut: true}, t.EndSessions(ctx, member)
	case OpLeave:
		return Reply{SignedOut: true}, leave(ctx, t, member)
	case OpRemoveAccount:
		return reply, t.RemoveAccount(ctx, member, r.App)
	case OpAddKey:
		reply.NewKey, err = t.AddAgentKey(ctx, member, r.Name)
	case OpRevokeKey:
		err = t.RevokeAgentKey(ctx, member, r.ID)
	case OpKeys:
	default:
		err = fmt.Errorf("unknown operation %.40q", r.Op)
	}
	if err != nil {
		return reply, err
	}
	reply.Keys, err = t.AgentKeys(ctx, member)
	return reply, err
}

func leave(ctx context.Context, t *team.Team, member team.Member) error {
	err := t.Remove(ctx, member)
	if err != nil && !errors.Is(err, team.ErrTracesLeft) { // the running server sees to those within seconds
		return err
	}
	slog.Info("a member left", "member", member.Key)
	return nil
}
