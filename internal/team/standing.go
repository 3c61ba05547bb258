package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"graft/connectors"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/xslices"
)

const (
	// proofLimit keeps an app that hangs from holding up a request for long. Requests then wait for no proof during restAfterHang.
	proofLimit    = 10 * time.Second
	restAfterHang = 20 * time.Second
	// idleLoginAge is longer than a running server leaves a member's token unused.
	idleLoginAge = 20 * time.Minute
	// workedEvery is how exactly it is kept when a token last worked, so that a request is seldom a write.
	workedEvery = time.Hour
)

// workspace is a member's, as it was opened with one token for each of their apps.
type workspace struct {
	// whole has the suspended accounts too, so it serves only to check them.
	whole        *setup.Graft
	sealedTokens string
	hasToken     map[string]bool
	// hung has, by app, when it last failed to answer a proof in time.
	hung sync.Map
	// guesses limits how often a wrong token for this member makes Graft ask whether the kept one still works.
	guesses *rate.Limiter

	mu         sync.Mutex
	usable     *setup.Graft
	usableWith string
}

// workspaceOf opens a member's workspace the first time, and again when one of their tokens has been stored anew.
func (t *Team) workspaceOf(ctx context.Context, member Member) *workspace {
	sealedTokens := fmt.Sprintf("%x", xslices.Map(member.Accounts, func(a store.MemberAccount) []byte { return a.SealedToken }))
	t.mu.Lock()
	defer t.mu.Unlock()
	if w := t.open[member.Key]; w != nil && w.sealedTokens == sealedTokens {
		return w
	}
	w := &workspace{
		whole: t.server.Open(ctx, member), sealedTokens: sealedTokens, hasToken: map[string]bool{},
		guesses: rate.NewLimiter(rate.Every(time.Minute/guessesPerMinute), guessesPerMinute),
	}
	for _, account := range member.Accounts {
		w.hasToken[account.App] = t.server.TokenOf(account) != ""
	}
	t.open[member.Key] = w
	return w
}

// seat leaves out the apps that refuse the member. It gives the same Graft for as long as those stay the same.
func (w *workspace) seat(member Member) Seat {
	w.mu.Lock()
	defer w.mu.Unlock()
	if state := setup.AccountsState(member); state != w.usableWith {
		w.usable, w.usableWith = w.whole.WithoutSuspended(member), state
	}
	return Seat{Member: member, Graft: w.usable}
}

// prove gives a member as one app, or with no name each, had them within the last minute.
// While an app is down they stay as they were, and see what was read with its age.
func (t *Team) prove(ctx context.Context, member Member, w *workspace, only string) Member {
	accounts := slices.Clone(member.Accounts)
	var proofs sync.WaitGroup
	for i, account := range accounts {
		freshness := connectors.Recent
		hung, _ := w.hung.LoadOrStore(account.App, time.Time{})
		if t.Now().Sub(hung.(time.Time)) < restAfterHang || only != "" && only != account.App {
			freshness = connectors.Poll
		}
		proofs.Go(func() {
			limited, cancel := context.WithTimeout(ctx, proofLimit)
			defer cancel()
			accounts[i], _ = t.check(limited, member.Key, account, w, freshness)
			if ctx.Err() == nil && limited.Err() != nil {
				w.hung.Store(account.App, t.Now())
			}
		})
	}
	proofs.Wait()
	return t.withAccounts(member, accounts)
}

// asKept gives a member as each app last had them. It calls none.
func (t *Team) asKept(ctx context.Context, member Member, w *workspace) Member {
	return t.withAccounts(member, xslices.Map(member.Accounts, func(account store.MemberAccount) store.MemberAccount {
		account, _ = t.check(ctx, member.Key, account, w, connectors.Poll)
		return account
	}))
}

func (t *Team) withAccounts(member Member, accounts []store.MemberAccount) Member {
	return member.WithAccounts(accounts, t.server.Apps()[0].Name) // a team with a member has an app
}

// check gives a member's account as its app has it now, and records that. A refusal is no error: it is suspended.
func (t *Team) check(ctx context.Context, key string, account store.MemberAccount, w *workspace, freshness connectors.Freshness) (store.MemberAccount, error) {
	user, err := connectors.User{}, connectors.ErrRefused
	if w.hasToken[account.App] {
		user, err = w.whole.CheckAccess(ctx, account.App, freshness)
	}
	now := account
	switch {
	case errors.Is(err, connectors.ErrRefused) || user.ID != 0 && user.ID != account.UserID:
		now.Suspended, err = true, nil
	case user.ID != 0 && err == nil:
		now.Suspended, now.Name, now.Administrator = false, user.Name, user.Administrator
		if freshness != connectors.Poll && t.Now().Sub(account.Worked) > workedEvery {
			now.Worked = t.Now().Add(-time.Minute) // a proof may be that old
		}
	}
	ctx = context.WithoutCancel(ctx)
	if now.Suspended && !account.Suspended {
		// Each use of their token cleared the app's count of the failures before it.
		err = t.forgetTries(ctx, account.App, account.Login, t.Now().Add(-idleLoginAge))
	}
	if now.Suspended != account.Suspended || now.Name != account.Name || now.Administrator != account.Administrator || !now.Worked.Equal(account.Worked) {
		err = cmp.Or(t.members.SetStanding(ctx, key, now), err)
	}
	return now, err
}
