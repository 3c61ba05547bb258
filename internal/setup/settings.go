package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/unicode/norm"

	"graft/connectors/kanboard"
)

const accountFile = "account.json"

// FromEnvironment gives what `graft connect` saved, overridden by the GRAFT_ variables.
func FromEnvironment() (Options, error) {
	home, err := homeFolder()
	if err != nil {
		return Options{}, err
	}
	options := Options{Home: home, HermesHome: setting("HERMES_HOME"), HermesOwner: splitList(setting("HERMES_OWNER")), Settings: variables()}
	saved, err := loadAccount(home)
	options.Unconnected = err
	if info, err := os.Stat(filepath.Join(home, accountFile)); err == nil {
		options.connected = info.ModTime()
	}
	options.Account = Override(saved, accountFromVariables())
	return options, nil
}

// accountFromVariables gives the parts of an account that GRAFT_KANBOARD_ variables set.
func accountFromVariables() kanboard.Account {
	return kanboard.Account{
		URL: setting("KANBOARD_URL"), User: setting("KANBOARD_USER"), Token: setting("KANBOARD_TOKEN"),
		ReaderToken: setting("KANBOARD_READER_TOKEN"), AuthHeader: setting("KANBOARD_AUTH_HEADER"), CAFile: setting("KANBOARD_CA_FILE"),
		DoneColumns: splitList(setting("KANBOARD_DONE_COLUMNS")),
	}
}

func setting(name string) string { return strings.TrimSpace(os.Getenv("GRAFT_" + name)) }

// variables gives every GRAFT_ variable, under the name that a connector knows it by.
func variables() map[string]string {
	settings := map[string]string{}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if name, ours := strings.CutPrefix(name, "GRAFT_"); ours {
			settings[strings.ToLower(name)] = setting(name)
		}
	}
	return settings
}

// splitList reads names that are separated by commas.
func splitList(text string) []string {
	var names []string
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func homeFolder() (string, error) {
	if home := setting("HOME"); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("set GRAFT_HOME to a folder for Graft's data: %w", err)
	}
	return filepath.Join(config, "graft"), nil
}

// Override puts what is given over a saved account. A token stays with the address and the user that it was saved for.
func Override(saved, given kanboard.Account) kanboard.Account {
	saved, given = saved.Trimmed(), given.Trimmed()
	if norm.NFC.String(given.User) == norm.NFC.String(saved.User) {
		given.User = saved.User // reviews and the cache are bound to the name as it was saved
	}
	if given.URL != "" && saved.URL != "" && !sameAddress(saved.URL, given.URL) {
		saved = kanboard.Account{User: saved.User}
	}
	if given.User != "" && saved.User != "" && given.User != saved.User {
		saved.Token, saved.ReaderToken = "", ""
	}
	if given.DoneColumns == nil {
		given.DoneColumns = saved.DoneColumns
	}
	return kanboard.Account{
		URL: cmp.Or(given.URL, saved.URL), User: cmp.Or(given.User, saved.User), Token: cmp.Or(given.Token, saved.Token),
		ReaderToken: cmp.Or(given.ReaderToken, saved.ReaderToken),
		AuthHeader:  cmp.Or(given.AuthHeader, saved.AuthHeader), CAFile: cmp.Or(given.CAFile, saved.CAFile), DoneColumns: given.DoneColumns,
	}
}

func sameAddress(a, b string) bool {
	first, firstErr := kanboard.BaseURL(a)
	second, secondErr := kanboard.BaseURL(b)
	return firstErr == nil && secondErr == nil && first.String() == second.String()
}

func loadAccount(home string) (kanboard.Account, error) {
	var account kanboard.Account
	path := filepath.Join(home, accountFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return account, nil
	}
	if err != nil {
		return account, err
	}
	// The decoder's own message could quote the token.
	if json.Unmarshal(data, &account) != nil {
		return kanboard.Account{}, fmt.Errorf("%s is damaged; run `graft connect` to write it again", path)
	}
	return account, nil
}

// SaveAccount writes the account, tokens included, to a new file that only its owner can read.
func SaveAccount(home string, account kanboard.Account) (string, error) {
	data, err := json.MarshalIndent(account, "", "  ")
	if err != nil {
		return "", err
	}
	path := filepath.Join(home, accountFile)
	return path, atomic.WriteFile(path, bytes.NewReader(data))
}
