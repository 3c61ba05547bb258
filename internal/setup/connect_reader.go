package setup

import (
	"cmp"
	"context"
	"errors"

	"graft/connectors"
	"graft/connectors/kanboard"
)

const readerOffer = "If you administer this Kanboard, you can also give Graft a reader token: the application token, from Settings > API. " +
	"Graft then reads about ten times faster, shows changes within seconds, and no longer makes other people's edits fail."

// chooseReaderToken gives the reader token to save, if any. One that is new must work. One that was saved is kept
// even if it is refused, so that a person who no longer has the application token can still change their own.
func (c *Connection) chooseReaderToken(ctx context.Context, o opening, given Account) (_ string, err error) {
	saved, entered := o.account.ReaderToken, given.ReaderToken
	// Someone who gave their own token beforehand, as a script does, is asked nothing.
	if entered == "" && given.Token == "" {
		entered, err = c.askReaderToken(ctx, saved != "")
	} else if entered != "" {
		c.Printf("%s", kanboard.ReaderPower)
	}
	o.account.ReaderToken = cmp.Or(entered, saved)
	if err != nil || o.account.ReaderToken == "" {
		return "", err
	}
	connector, err := openKanboard(o)
	if err != nil {
		return "", err
	}
	err = connector.CheckReader(ctx)
	if err != nil && entered == "" {
		c.Printf("Warning: %v. Graft reads with your own token until you give a new one.", err)
		return saved, nil
	}
	return o.account.trimmed().ReaderToken, err
}

func (c *Connection) askReaderToken(ctx context.Context, saved bool) (string, error) {
	c.Printf("%s", readerOffer)
	c.Printf("%s", kanboard.ReaderPower)
	otherwise := "none"
	if saved {
		otherwise = "keep the saved one"
	}
	return c.AskSecret(ctx, prompt("Reader token", otherwise))
}

// forgetReaderToken needs no answer from Kanboard, so that it works whatever has become of the account.
func (c *Connection) forgetReaderToken(ctx context.Context, options Options) error {
	allowed := 1
	if c.flags.Changed("app") {
		allowed++
	}
	if c.flags.NFlag() > allowed {
		return errors.New("give --forget-reader-token by itself")
	}
	saved, err := kanboardApp.load(options.Home)
	if err != nil {
		return err
	}
	if kanboardApp.fromVariables().ReaderToken != "" {
		defer c.Printf("Warning: GRAFT_KANBOARD_READER_TOKEN is set, and Graft uses it until you unset it.")
	}
	if saved.ReaderToken == "" {
		c.Printf("No reader token is saved.")
		return nil
	}
	saved.ReaderToken = ""
	if err := kanboardApp.Save(options.Home, saved); err != nil {
		return err
	}
	options.Accounts = options.Accounts.with(kanboardApp, saved)
	g, err := Open(ctx, options)
	if err != nil {
		return err
	}
	defer g.Close()
	if app := g.app(kanboardName); app.Unavailable == nil {
		_ = app.Sync(ctx, connectors.Need{}, connectors.Recent) // it clears the cache before it calls Kanboard
	}
	c.Printf("The reader token is deleted. Restart graft serve if it is running.")
	c.Printf("Kanboard still accepts the token, until an administrator resets it under Settings > API.")
	return nil
}
