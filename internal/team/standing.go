package team

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"graft/connectors"
	"graft/internal/setup"
)

const (
	// proofLimit keeps an app that hangs from holding up a request for long. Requests then wait for no proof during restAfterHang.
	proofLimit    = 10 * time.Second
	restAfterHang = 20 * time.Second
	// idleLoginAge is longer than a running server leaves a member's token unused.
	idleLoginAge = 20 * time.Minute
)

// workspace is a member's, as it was opened with one token.
type workspace struct {
	graft       *setup.Graft
	sealedToken string
	hasToken    bool
	// hung is when the app last failed to answer a proof in time, in Unix seconds.
	hung atomic.Int64
	// guesses limits how often a wrong token for this member makes Graft ask whether the kept one still works.
	guesses *rate.Limiter
}

// workspaceOf opens a member's workspace the first time, and again when their token has been stored anew.
func (t *Team) workspaceOf(ctx context.Context, member Member) *workspace {
	t.mu.Lock()
	defer t.mu.Unlock()
	if w := t.open[member.Key]; w != nil && w.sealedToken == string(member.SealedToken) {
		return w
	}
	token := t.server.TokenOf(member)
	w := &workspace{
		graft:       t.server.Open(ctx, setup.Member{Key: member.Key, Login: member.Login, Token: token, Remote: true}),
		sealedToken: string(member.SealedToken), hasToken: token != "",
		guesses: rate.NewLimiter(rate.Every(time.Minute/guessesPerMinute), guessesPerMinute),
	}
	t.open[member.Key] = w
	return w
}

// prove gives a member as the app had them within the last minute. While it is down they stay as they were, and see what was read with its age.
func (t *Team) prove(ctx context.Context, member Member, w *workspace) Member {
	freshness := connectors.Recent
	if t.Now().Sub(time.Unix(w.hung.Load(), 0)) < restAfterHang {
		freshness = connectors.Poll
	}
	limited, cancel := context.WithTimeout(ctx, proofLimit)
	defer cancel()
	member, _ = t.check(limited, member, w, freshness)
	if ctx.Err() == nil && limited.Err() != nil {
		w.hung.Store(t.Now().Unix())
	}
	return member
}

// check gives the member as the app has them now, and records it. A refusal is no error: they are suspended.
func (t *Team) check(ctx context.Context, member Member, w *workspace, freshness connectors.Freshness) (Member, error) {
	user, err := connectors.User{}, connectors.ErrRefused
	if w.hasToken {
		user, err = w.graft.CheckAccess(ctx, freshness)
	}
	now := member
	switch {
	case errors.Is(err, connectors.ErrRefused) || user.ID != 0 && user.ID != member.UserID:
		now.Suspended, err = true, nil
	case user.ID != 0 && err == nil:
		now.Suspended, now.Name, now.Administrator = false, user.Name, user.Administrator
	}
	ctx = context.WithoutCancel(ctx)
	if now.Suspended && !member.Suspended {
		// Each use of their token cleared the app's count of the failures before it.
		err = t.tries.Forget(ctx, triesName(member.Login), t.Now().Add(-idleLoginAge))
	}
	if now.Suspended != member.Suspended || now.Name != member.Name || now.Administrator != member.Administrator {
		err = cmp.Or(t.members.SetStanding(ctx, now), err)
	}
	return now, err
}
