package setup

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"graft/internal/store"
)

// MemberHelp explains what a Connection asks of someone who joins a team.
const MemberHelp = "Asks for whatever the flags and the app's variables do not give, as `graft connect` does, and tries it once.\n" +
	"The token is typed, piped in, or taken from GRAFT_KANBOARD_TOKEN or GRAFT_REDMINE_TOKEN. A password is refused.\n" +
	"With --member, the token is added to someone who has joined with another app."

// AddMemberFlags declares the flags of AddFlags that apply to a team.
func (c *Connection) AddMemberFlags(flags *pflag.FlagSet) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	c.AddFlags(all)
	for _, name := range []string{"app", "url", "user", "ca-file", "auth-header", "zone", "language"} {
		flags.AddFlag(all.Lookup(name))
	}
}

// AskMember gives the credentials of someone who is to join, and the options for the team's home.
// It does not ask for an address that the team already has.
func (c *Connection) AskMember(ctx context.Context, options Options) (Options, Credentials, error) {
	if options.Sample != nil {
		return options, Credentials{}, errSampleTeam
	}
	if _, err := time.LoadLocation(c.given.Zone); err != nil {
		return options, Credentials{}, fmt.Errorf("the time zone %.60q is unknown; write it as Europe/Berlin", c.given.Zone)
	}
	known, err := knownAddresses(ctx, options.Home)
	if err != nil {
		return options, Credentials{}, err
	}
	app, err := c.chooseApp(offered(known, options))
	if err != nil {
		return options, Credentials{}, err
	}
	given, before := app.Override(app.fromVariables(), c.given), options.Accounts[app.Name]
	given.URL = cmp.Or(given.URL, known.Of(app.Name).Address, before.URL)
	account, err := c.askAccount(ctx, app, before, given)
	joining := Credentials{App: app.Name, Login: account.User, Token: account.Token, Zone: c.given.Zone, Language: c.given.Language}
	account.User, account.Token, account.Zone, account.Language = "", "", before.Zone, before.Language
	options.Accounts = options.Accounts.with(app, account)
	return options, joining, err
}

// offered gives the addresses of a team's apps. If a variable holds a token for any of them, it gives only those.
func offered(known store.TeamAddresses, options Options) Accounts {
	all, withToken := Accounts{}, Accounts{}
	for _, app := range teamApps(known, options) {
		all[app.Name] = Account{URL: cmp.Or(options.Accounts[app.Name].URL, known.Of(app.Name).Address)}
		if app.fromVariables().Token != "" {
			withToken[app.Name] = all[app.Name]
		}
	}
	if len(withToken) > 0 {
		return withToken
	}
	return all
}

// KeepFlags saves how one of the team's apps is reached, where a flag said so, for the commands that follow.
func (c *Connection) KeepFlags(options Options, name string) error {
	app, err := FindApp(name)
	if err != nil || c.given.CAFile == "" && c.given.AuthHeader == "" {
		return err
	}
	saved, err := app.load(options.Home)
	if err != nil {
		return err
	}
	used := options.Accounts[name]
	return app.Save(options.Home, app.Override(saved, Account{URL: cmp.Or(saved.URL, used.URL), AuthHeader: used.AuthHeader, CAFile: used.CAFile}))
}
