package setup

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"graft/internal/store"
)

// MemberHelp explains what a Connection asks of someone who joins a team.
const MemberHelp = "Asks for whatever the flags and the GRAFT_KANBOARD_ variables do not give, as `graft connect` does, and tries it once.\n" +
	"The token is typed, piped in or taken from GRAFT_KANBOARD_TOKEN. A password is refused."

// AddMemberFlags declares the flags of AddFlags that apply to a team.
func (c *Connection) AddMemberFlags(flags *pflag.FlagSet) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	c.AddFlags(all)
	for _, name := range []string{"url", "user", "ca-file", "auth-header"} {
		flags.AddFlag(all.Lookup(name))
	}
}

// AskMember gives the credentials of someone who is to join, and the options for the team's home.
// It does not ask for an address that the team already has.
func (c *Connection) AskMember(ctx context.Context, options Options) (Options, Credentials, error) {
	if options.Sample != nil {
		return options, Credentials{}, errSampleTeam
	}
	db, err := store.Open(ctx, options.Home)
	if err != nil {
		return options, Credentials{}, err
	}
	defer db.Close()
	known, err := store.ReadTeamAddresses(ctx, db)
	if err != nil {
		return options, Credentials{}, err
	}
	app := kanboardApp
	given := app.Override(app.fromVariables(), c.given)
	given.URL = cmp.Or(given.URL, known.App, options.Accounts[kanboardName].URL)
	account, err := c.askAccount(ctx, app, options.Accounts[app.Name], given)
	joining := Credentials{account.User, account.Token}
	account.User, account.Token = "", ""
	options.Accounts = options.Accounts.with(app, account)
	return options, joining, err
}

// KeepFlags saves how the team's app is reached, where a flag said so, for the commands that follow.
func (c *Connection) KeepFlags(options Options) error {
	if c.given.CAFile == "" && c.given.AuthHeader == "" {
		return nil
	}
	saved, err := kanboardApp.load(options.Home)
	if err != nil {
		return err
	}
	given := Account{URL: cmp.Or(saved.URL, options.Accounts[kanboardName].URL), AuthHeader: options.Accounts[kanboardName].AuthHeader, CAFile: options.Accounts[kanboardName].CAFile}
	return kanboardApp.Save(options.Home, kanboardApp.Override(saved, given))
}
