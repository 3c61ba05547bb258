package setup

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"graft/internal/export"
	"graft/internal/xslices"
)

// ConnectHelp explains what a Connection asks for.
const ConnectHelp = "Asks for whatever the flags and the app's variables do not give, tries it once, and saves it if it works.\n" +
	"Connect each app that you use. The first becomes the main one, which is meant where none is named.\n\n" +
	"Kanboard: the token is typed, piped in or taken from GRAFT_KANBOARD_TOKEN. Make one under My profile > API.\n" +
	"After asking for it, Graft offers to take a reader token too, which GRAFT_KANBOARD_READER_TOKEN can also give.\n" +
	"That is Kanboard's application token, with which Graft reads much faster and disturbs nobody.\n\n" +
	"Redmine: add --app redmine. The key is typed, piped in or taken from GRAFT_REDMINE_TOKEN. It is under My account > API access key."

// Connection asks a person for an account, tries it and saves it.
type Connection struct {
	Ask, AskSecret func(ctx context.Context, prompt string) (string, error)
	Printf         func(format string, args ...any)

	app          string
	given        Account
	forgetReader bool
	flags        *pflag.FlagSet
}

// AddFlags declares the flags that answer questions beforehand.
func (c *Connection) AddFlags(flags *pflag.FlagSet) {
	c.flags = flags
	names := xslices.Map(Apps(), func(app *App) string { return app.Name })
	flags.StringVar(&c.app, "app", "", "the `APP`: "+strings.Join(names, " or "))
	flags.StringVar(&c.given.URL, "url", "", "the app's `ADDRESS`, or that of any of its pages")
	flags.StringVar(&c.given.User, "user", "", "your user `NAME` in Kanboard")
	flags.StringSliceVar(&c.given.DoneColumns, "done-columns", nil, "the `NAMES` of the only columns whose tasks count as done; '' returns to the usual names")
	flags.StringVar(&c.given.CAFile, "ca-file", "", "a PEM `FILE` with the certificate of a private authority; '' forgets the saved one")
	flags.StringVar(&c.given.AuthHeader, "auth-header", "", "the `HEADER` that Kanboard's API_AUTHENTICATION_HEADER names; '' forgets the saved one")
	flags.StringVar(&c.given.Zone, "zone", "", "your time `ZONE` in Redmine, such as Europe/Berlin; '' returns to this machine's")
	flags.StringVar(&c.given.Language, "language", "", "your `LANGUAGE` in Redmine, such as de; '' forgets the saved one")
	flags.BoolVar(&c.forgetReader, "forget-reader-token", false, "delete Kanboard's saved reader token, and what only it could read")
}

// settingFlags names the setting that each flag is about, where some app may lack it.
var settingFlags = [][2]string{
	{"done-columns", doneColumnsSetting}, {"auth-header", authHeaderSetting}, {"forget-reader-token", readerTokenSetting},
	{"zone", zoneSetting}, {"language", languageSetting},
}

// chooseApp gives the app that --app names. Without that flag, it is the one in use at the address given, or the only one in use.
// Failing that it is the first of all, so that a command which connects that one means the same in every home.
func (c *Connection) chooseApp(inUse Accounts) (*App, error) {
	if c.flags.Changed("app") {
		app, err := FindApp(c.app)
		if err != nil {
			return nil, err
		}
		return app, c.checkFlags(app)
	}
	at := slices.IndexFunc(Apps(), func(app *App) bool {
		address := inUse[app.Name].URL
		fits := c.checkFlags(app) == nil && (c.given.User == "" || app.Asks(userSetting) || c.given.URL != "")
		return fits && address != "" && (c.given.URL == "" || app.sameAddress(address, c.given.URL))
	})
	app := Apps()[max(at, 0)]
	return app, c.checkFlags(app)
}

func (c *Connection) checkFlags(app *App) error {
	for _, flag := range settingFlags {
		if c.flags.Changed(flag[0]) && !app.takes(flag[1]) {
			return fmt.Errorf("--%s does not apply to %s", flag[0], app.Title)
		}
	}
	return nil
}

// Connect saves nothing unless the account works.
func (c *Connection) Connect(ctx context.Context, options Options) error {
	app, err := c.chooseApp(options.Accounts)
	if err != nil {
		return err
	}
	if c.forgetReader && options.Sample == nil {
		return c.forgetReaderToken(ctx, options)
	}
	if err := checkConnectable(ctx, options); err != nil {
		return err
	}
	given := app.Override(app.fromVariables(), c.given)
	account, err := c.askAccount(ctx, app, options.Accounts[app.Name], given)
	if err != nil {
		return err
	}
	c.clearEmptied(&account)
	connected, err := app.connect(ctx, options, account, func(o opening) (_ Account, err error) {
		if app.takes(readerTokenSetting) {
			o.account.ReaderToken, err = c.chooseReaderToken(ctx, o, given)
		}
		account = o.account
		return account, err
	})
	if err == nil {
		c.report(connected, account)
	}
	return err
}

func (c *Connection) report(connected Connected, account Account) {
	if connected.Zone == "" {
		c.Printf("Connected to %s as %s.", connected.Address, connected.Name)
	} else {
		c.Printf("Connected to %s as %s, whose time zone is %s.", connected.Address, connected.Name, connected.Zone)
	}
	c.Printf("The token is kept in %s, which only you can read.", connected.File)
	if account.ReaderToken != "" {
		c.Printf("So is the reader token. To delete it, run: graft connect --forget-reader-token")
	}
	for _, note := range connected.Notes {
		c.Printf("%s", note)
	}
	for _, warning := range connected.Warnings {
		c.Printf("Warning: %s", warning)
	}
	c.Printf("Next: graft serve --open")
}

// clearEmptied forgets a saved setting whose flag was given as empty.
func (c *Connection) clearEmptied(account *Account) {
	for name, setting := range map[string]*string{"ca-file": &account.CAFile, "auth-header": &account.AuthHeader, "zone": &account.Zone, "language": &account.Language} {
		if c.flags.Changed(name) && c.flags.Lookup(name).Value.String() == "" {
			*setting = ""
		}
	}
}

// askAccount asks for what is not given. An empty answer keeps what was saved.
func (c *Connection) askAccount(ctx context.Context, app *App, saved, given Account) (_ Account, err error) {
	if !app.Asks(userSetting) {
		given.User = "" // the token says whose it is
	}
	answers := map[string]*string{urlSetting: &given.URL, userSetting: &given.User, tokenSetting: &given.Token}
	for _, field := range app.Fields {
		ask, otherwise := c.Ask, map[string]string{urlSetting: saved.URL, userSetting: saved.User}[field.Name]
		if field.Secret {
			ask = c.AskSecret
		}
		if field.Secret && app.Override(saved, given).Token != "" {
			otherwise = "keep the saved one"
		}
		if *answers[field.Name] == "" {
			if *answers[field.Name], err = ask(ctx, prompt(field.Label.Text, otherwise)); err != nil {
				return given, err
			}
		}
		if _, err := app.baseURL(cmp.Or(given.URL, saved.URL)); err != nil { // before a token is typed for nothing
			return given, err
		}
	}
	if given.CAFile != "" {
		given.CAFile, err = filepath.Abs(given.CAFile)
	}
	return app.Override(saved, given), err
}

func prompt(question, otherwise string) string {
	if otherwise == "" {
		return question + ": "
	}
	return fmt.Sprintf("%s [%s]: ", question, export.Inert(otherwise))
}
