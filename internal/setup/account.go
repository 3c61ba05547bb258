package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/unicode/norm"

	"graft/connectors/network"
)

// Account is one user of one installation of an app. An app takes only some of these settings.
type Account struct {
	URL         string   `json:"url"`
	User        string   `json:"user"`
	Token       string   `json:"token"`
	ReaderToken string   `json:"reader_token,omitempty"`
	AuthHeader  string   `json:"auth_header,omitempty"`
	CAFile      string   `json:"ca_file,omitempty"`
	DoneColumns []string `json:"done_columns,omitempty"`
	// Zone and Language are the user's, for an app that does not tell them.
	Zone     string `json:"zone,omitempty"`
	Language string `json:"language,omitempty"`
}

// String leaves the tokens out, so that printing an account is safe.
func (a Account) String() string { return a.User + " at " + a.URL }

func (a Account) trimmed() Account {
	for _, text := range []*string{&a.URL, &a.User, &a.Token, &a.ReaderToken, &a.AuthHeader, &a.Zone, &a.Language} {
		*text = network.TrimPasted(*text)
	}
	return a
}

// Accounts holds at most one for each app, by the app's name.
type Accounts map[string]Account

// with gives a copy in which one account is replaced.
func (a Accounts) with(app *App, account Account) Accounts {
	changed := Accounts{}
	maps.Copy(changed, a)
	changed[app.Name] = account
	return changed
}

// AccountFrom makes an account of the settings that the app takes, which it asks for by name.
func (a *App) AccountFrom(given func(setting string) string) Account {
	value := func(setting string) string {
		if !a.takes(setting) {
			return ""
		}
		return given(setting)
	}
	return Account{
		URL: value(urlSetting), User: value(userSetting), Token: value(tokenSetting), ReaderToken: value(readerTokenSetting),
		AuthHeader: value(authHeaderSetting), CAFile: value(caFileSetting), DoneColumns: splitList(value(doneColumnsSetting)),
		Zone: value(zoneSetting), Language: value(languageSetting),
	}
}

// fromVariables gives the parts of an account that the app's GRAFT_ variables set.
func (a *App) fromVariables() Account {
	return a.AccountFrom(func(name string) string { return variable(a.Variable(name)) })
}

// Override puts what is given over a saved account. A token stays with the address and the user that it was saved for.
func (a *App) Override(saved, given Account) Account {
	saved, given = saved.trimmed(), given.trimmed()
	if norm.NFC.String(given.User) == norm.NFC.String(saved.User) {
		given.User = saved.User // reviews and the cache are bound to the name as it was saved
	}
	if given.URL != "" && saved.URL != "" && !a.sameAddress(saved.URL, given.URL) {
		saved = Account{User: saved.User, Zone: saved.Zone, Language: saved.Language}
	}
	if !a.Asks(userSetting) && given.Token != "" && given.Token != saved.Token {
		saved.User = "" // the new token says whose it is
	}
	if given.User != "" && saved.User != "" && given.User != saved.User {
		saved.Token, saved.ReaderToken = "", ""
	}
	if given.DoneColumns == nil {
		given.DoneColumns = saved.DoneColumns
	}
	return Account{
		URL: cmp.Or(given.URL, saved.URL), User: cmp.Or(given.User, saved.User), Token: cmp.Or(given.Token, saved.Token),
		ReaderToken: cmp.Or(given.ReaderToken, saved.ReaderToken),
		AuthHeader:  cmp.Or(given.AuthHeader, saved.AuthHeader), CAFile: cmp.Or(given.CAFile, saved.CAFile), DoneColumns: given.DoneColumns,
		Zone: cmp.Or(given.Zone, saved.Zone), Language: cmp.Or(given.Language, saved.Language),
	}
}

func (a *App) savedIn(home string) string { return filepath.Join(home, a.file) }

func (a *App) load(home string) (Account, error) {
	var account Account
	data, err := os.ReadFile(a.savedIn(home))
	if errors.Is(err, fs.ErrNotExist) {
		return account, nil
	}
	if err != nil {
		return account, err
	}
	// The decoder's own message could quote the token.
	if json.Unmarshal(data, &account) != nil {
		return Account{}, fmt.Errorf("%s is damaged; run `%s` to write it again", a.savedIn(home), a.connectCommand())
	}
	return account, nil
}

// Save writes an account, tokens included, to a new file that only its owner can read. It does not try the account.
func (a *App) Save(home string, account Account) error {
	data, err := json.MarshalIndent(account, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(a.savedIn(home), bytes.NewReader(data))
}

// editSaved changes what `graft connect` saved, if it saved anything.
func (a *App) editSaved(home string, edit func(*Account)) error {
	saved, err := a.load(home)
	if err != nil || saved.URL == "" {
		return err
	}
	edit(&saved)
	return a.Save(home, saved)
}
