package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/internal/export"
)

// ConnectHelp explains what a Connection asks for.
const ConnectHelp = "Asks for whatever the flags and the GRAFT_KANBOARD_ variables do not give, tries it once, and saves it if it works.\n" +
	"The token is typed, piped in or taken from GRAFT_KANBOARD_TOKEN. Make one in Kanboard under My profile > API.\n\n" +
	"After asking for your token, it offers to take a reader token too, which GRAFT_KANBOARD_READER_TOKEN can also give.\n" +
	"That is Kanboard's application token, with which Graft reads much faster and disturbs nobody."

// Connection asks a person for an account, tries it and saves it.
type Connection struct {
	Ask, AskSecret func(ctx context.Context, prompt string) (string, error)
	Printf         func(format string, args ...any)

	given        kanboard.Account
	forgetReader bool
	flags        *pflag.FlagSet
}

// AddFlags declares the flags that answer questions beforehand.
func (c *Connection) AddFlags(flags *pflag.FlagSet) {
	c.flags = flags
	flags.StringVar(&c.given.URL, "url", "", "Kanboard's `ADDRESS`, or that of any of its pages")
	flags.StringVar(&c.given.User, "user", "", "your user `NAME`")
	flags.StringSliceVar(&c.given.DoneColumns, "done-columns", nil, "the `NAMES` of the only columns whose tasks count as done; '' returns to the usual names")
	flags.StringVar(&c.given.CAFile, "ca-file", "", "a PEM `FILE` with the certificate of a private authority; '' forgets the saved one")
	flags.StringVar(&c.given.AuthHeader, "auth-header", "", "the `HEADER` that Kanboard's API_AUTHENTICATION_HEADER names; '' forgets the saved one")
	flags.BoolVar(&c.forgetReader, "forget-reader-token", false, "delete the saved reader token, and what only it could read")
}

// Connect saves nothing unless the account works.
func (c *Connection) Connect(ctx context.Context, options Options) (err error) {
	if options.Sample != nil {
		return errors.New("the sample needs no account; leave out --sample")
	}
	given := Override(accountFromVariables(), c.given)
	if c.forgetReader {
		return c.forgetReaderToken(ctx, options)
	}
	if isTeam, err := IsTeamHome(ctx, options); err != nil || isTeam {
		return cmp.Or(err, fmt.Errorf("%s %w, which keeps no token unencrypted; use `graft team add`", options.Home, ErrTeamHome))
	}
	options.Account, err = c.askAccount(ctx, options.Account, given)
	if err != nil {
		return err
	}
	c.clearEmptied(&options.Account)
	g, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer g.Close()
	connector, err := g.openKanboard(ctx, options, g.environment(options))
	if err != nil {
		return err
	}
	identity, err := connector.Check(ctx)
	if err != nil {
		return fmt.Errorf("%w\nNothing was saved", err)
	}
	options.Account.URL = connector.Base().String()
	options.Account.ReaderToken, err = c.chooseReaderToken(ctx, g, options, given)
	if err != nil {
		return fmt.Errorf("%w\nNothing was saved", err)
	}
	path, err := SaveAccount(g.Home, options.Account)
	if err != nil {
		return err
	}
	wire(ctx, g.home, options).Introduce(ctx)
	c.Printf("Connected to %s as %s, whose time zone is %s.", options.Account.URL, identity.Name, identity.Zone)
	c.Printf("The token is kept in %s, which only you can read.", path)
	if options.Account.ReaderToken != "" {
		c.Printf("So is the reader token. To delete it, run: graft connect --forget-reader-token")
	}
	if projects := connector.CheckProjects(ctx); projects.Level != connectors.Fine {
		c.Printf("Warning: %s. %s", projects.Message, projects.Advice)
	}
	c.Printf("Next: graft serve --open")
	return nil
}

// clearEmptied forgets a saved setting whose flag was given as empty.
func (c *Connection) clearEmptied(account *kanboard.Account) {
	if c.flags.Changed("ca-file") && c.given.CAFile == "" {
		account.CAFile = ""
	}
	if c.flags.Changed("auth-header") && c.given.AuthHeader == "" {
		account.AuthHeader = ""
	}
}

// askAccount asks for what is not given. An empty answer keeps what was saved.
func (c *Connection) askAccount(ctx context.Context, saved, given kanboard.Account) (_ kanboard.Account, err error) {
	if given.URL == "" {
		if given.URL, err = c.Ask(ctx, prompt("Kanboard's address", saved.URL)); err != nil {
			return given, err
		}
	}
	if _, err := kanboard.BaseURL(cmp.Or(given.URL, saved.URL)); err != nil {
		return given, err
	}
	if given.User == "" {
		if given.User, err = c.Ask(ctx, prompt("Your user name", saved.User)); err != nil {
			return given, err
		}
	}
	if given.Token == "" {
		kept := ""
		if Override(saved, given).Token != "" {
			kept = "keep the saved one"
		}
		if given.Token, err = c.AskSecret(ctx, prompt("Your API token, from My profile > API", kept)); err != nil {
			return given, err
		}
	}
	if given.CAFile != "" {
		given.CAFile, err = filepath.Abs(given.CAFile)
	}
	return Override(saved, given), err
}

func prompt(question, otherwise string) string {
	if otherwise == "" {
		return question + ": "
	}
	return fmt.Sprintf("%s [%s]: ", question, export.Inert(otherwise))
}
