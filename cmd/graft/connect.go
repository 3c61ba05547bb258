package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"graft/connectors/kanboard"
	"graft/internal/export"
	"graft/internal/setup"
)

func connectCommand() *cobra.Command {
	var given kanboard.Account
	cmd := &cobra.Command{
		Use:   "connect",
		Short: "Ask for Kanboard's address, your user name and your token; check and save them",
		Long: "Asks for whatever the flags and the GRAFT_KANBOARD_ variables do not give, tries it once, and saves it if it works.\n" +
			"The token is typed, piped in or taken from GRAFT_KANBOARD_TOKEN. Make one in Kanboard under My profile > API.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return connect(cmd, given) },
	}
	cmd.Flags().StringVar(&given.URL, "url", "", "Kanboard's `ADDRESS`, or that of any of its pages")
	cmd.Flags().StringVar(&given.User, "user", "", "your user `NAME`")
	cmd.Flags().StringSliceVar(&given.DoneColumns, "done-columns", nil, "the `NAMES` of the only columns whose tasks count as done; '' returns to the usual names")
	cmd.Flags().StringVar(&given.CAFile, "ca-file", "", "a PEM `FILE` with the certificate of a private authority; '' forgets the saved one")
	cmd.Flags().StringVar(&given.AuthHeader, "auth-header", "", "the `HEADER` that Kanboard's API_AUTHENTICATION_HEADER names; '' forgets the saved one")
	return cmd
}

func connect(cmd *cobra.Command, given kanboard.Account) error {
	ctx := cmd.Context()
	options, err := options(cmd)
	if err != nil {
		return err
	}
	if options.Sample != nil {
		return errors.New("the sample needs no account; leave out --sample")
	}
	if options.Account, err = askAccount(ctx, options.Account, setup.Override(setup.AccountFromVariables(), given)); err != nil {
		return err
	}
	clearEmptied(cmd, &options.Account)
	g, err := setup.Open(ctx, options)
	if err != nil {
		return err
	}
	defer g.Close()
	if g.Kanboard == nil {
		return g.Apps()[0].Unavailable
	}
	identity, err := g.Kanboard.Check(ctx)
	if err != nil {
		return fmt.Errorf("%w\nNothing was saved", err)
	}
	options.Account.URL = g.Kanboard.Base().String()
	path, err := setup.SaveAccount(g.Home, options.Account)
	if err != nil {
		return err
	}
	g.Introduce(ctx)
	say("Connected to %s as %s, whose time zone is %s.", options.Account.URL, identity.Name, identity.Zone)
	say("The token is kept in %s, which only you can read.", path)
	if projects := g.Kanboard.CheckProjects(ctx); projects.Level != kanboard.Fine {
		say("Warning: %s. %s", projects.Message, projects.Advice)
	}
	say("Next: graft serve --open")
	return nil
}

// clearEmptied forgets a saved setting whose flag was given as empty.
func clearEmptied(cmd *cobra.Command, account *kanboard.Account) {
	for name, setting := range map[string]*string{"ca-file": &account.CAFile, "auth-header": &account.AuthHeader} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			*setting = ""
		}
	}
}

// askAccount asks for what is not given. An empty answer keeps what was saved.
func askAccount(ctx context.Context, saved, given kanboard.Account) (_ kanboard.Account, err error) {
	if given.URL == "" {
		if given.URL, err = ask(ctx, prompt("Kanboard's address", saved.URL)); err != nil {
			return given, err
		}
	}
	if _, err := kanboard.BaseURL(cmp.Or(given.URL, saved.URL)); err != nil {
		return given, err
	}
	if given.User == "" {
		if given.User, err = ask(ctx, prompt("Your user name", saved.User)); err != nil {
			return given, err
		}
	}
	if given.Token == "" {
		kept := ""
		if setup.Override(saved, given).Token != "" {
			kept = "keep the saved one"
		}
		if given.Token, err = askSecret(ctx, prompt("Your API token, from My profile > API", kept)); err != nil {
			return given, err
		}
	}
	if given.CAFile != "" {
		given.CAFile, err = filepath.Abs(given.CAFile)
	}
	return setup.Override(saved, given), err
}

func prompt(question, otherwise string) string {
	if otherwise == "" {
		return question + ": "
	}
	return fmt.Sprintf("%s [%s]: ", question, export.Inert(otherwise))
}
