package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Connected describes an account that works.
type Connected struct {
	// Address is the app's own. Login and Name are the user's, and so is Zone if the app tells it.
	Address, Login, Name, Zone string
	// File holds the account with its tokens.
	File string
	// Warnings tell of what will keep features from being useful, such as having no project.
	Warnings []string
	// Notes tell a terminal's user what was assumed.
	Notes []string
}

// Connect tries an account once, and saves it only if it works. What it leaves empty is taken from the options' account of that app.
// A Graft that is open does not follow: open it again, with options from FromEnvironment.
func (a *App) Connect(ctx context.Context, options Options, given Account) (Connected, error) {
	if err := checkConnectable(ctx, options); err != nil {
		return Connected{}, err
	}
	return a.connect(ctx, options, a.Override(options.Accounts[a.Name], given), nil)
}

func checkConnectable(ctx context.Context, options Options) error {
	if options.Sample != nil {
		return errors.New("the sample needs no account; leave out --sample")
	}
	if isTeam, err := IsTeamHome(ctx, options); err != nil || isTeam {
		return cmp.Or(err, fmt.Errorf("%s %w, which keeps no token unencrypted; use `graft team add`", options.Home, ErrTeamHome))
	}
	return nil
}

// errNotSaved follows the reason why an account does not work.
var errNotSaved = errors.New("Nothing was saved") //nolint:staticcheck // it is a line of its own

// connect lets complete, if it is set, add to an account that has been found to work.
func (a *App) connect(ctx context.Context, options Options, account Account, complete func(opening) (Account, error)) (Connected, error) {
	g, err := Open(ctx, options) // without the new account, which is nobody's until it works
	if err != nil {
		return Connected{}, err
	}
	defer g.Close()
	connected, err := a.check(ctx, g.opening(options, account))
	account.URL, account.User = connected.Address, connected.Login
	if err == nil && complete != nil {
		account, err = complete(g.opening(options, account))
	}
	if err != nil {
		return Connected{}, errors.Join(err, errNotSaved)
	}
	if err := a.Save(g.Home, account); err != nil {
		return Connected{}, err
	}
	connected.File, options.Accounts = a.savedIn(g.Home), options.Accounts.with(a, account)
	if reopened, err := openIn(ctx, g.home, options); err == nil { // it is saved, and the next command tells of any trouble
		reopened.Introduce(ctx)
		reopened.Settle()
	}
	return connected, nil
}
