package setup

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// PluginHome is where Graft keeps a Hermes profile's features, reviews and cache.
func PluginHome(profile string) string { return filepath.Join(profile, "plugin-data", "graft") }

// FromPlugin gives the options of a Hermes profile. The settings are those of plugin.yaml, with its tokens.
func FromPlugin(profile string, given, tokens map[string]string) (Options, error) {
	settings := map[string]string{}
	for name, value := range given {
		settings[name] = strings.TrimSpace(value)
	}
	options := Options{
		Home: PluginHome(profile), HermesOwner: splitList(settings["hermes_owner"]), Settings: settings,
		Accounts: Accounts{}, unusable: map[string]error{}, inPlugin: true,
	}
	for _, app := range Apps() {
		account := app.fromPlugin(settings, tokens)
		missing := app.missingInPlugin(account)
		if missing == nil {
			options.Accounts[app.Name] = account
		} else if account.URL+account.User+account.Token != "" {
			options.unusable[app.Name] = missing
		}
	}
	readHermes, err := strconv.ParseBool(cmp.Or(settings["read_hermes"], "false"))
	if err != nil {
		return options, fmt.Errorf("the Graft plugin's setting read_hermes must be true or false, not %.40q", settings["read_hermes"])
	}
	if readHermes {
		options.HermesHome = profile
	}
	return options, nil
}

// fromPlugin reads settings that begin with the app's name. The first app's optional ones also go without it.
func (a *App) fromPlugin(settings, tokens map[string]string) Account {
	return a.AccountFrom(func(name string) string {
		switch {
		case name == tokenSetting || name == readerTokenSetting:
			return strings.TrimSpace(tokens[a.Variable(name)])
		case a == Apps()[0] && !a.Asks(name):
			return settings[name]
		default:
			return settings[a.Name+"_"+name]
		}
	})
}

// missingInPlugin names the settings that an account still needs. It is nil if there are none.
func (a *App) missingInPlugin(account Account) error {
	needed := map[string][2]string{
		urlSetting:   {account.URL, fmt.Sprintf("address (%s_url)", a.Name)},
		userSetting:  {account.User, fmt.Sprintf("username (%s_user)", a.Name)},
		tokenSetting: {account.Token, fmt.Sprintf("API token (%s)", a.Variable(tokenSetting))},
	}
	var missing []string
	for _, field := range a.Fields {
		if needed[field.Name][0] == "" {
			missing = append(missing, needed[field.Name][1])
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("no %s is connected; in Hermes, under Capabilities → Plugins → Graft, set its %s", a.Title, strings.Join(missing, ", "))
}

// Scope differs between homes and between main accounts, and stays when another app is connected. It is no secret.
func (g *Graft) Scope(options Options) string {
	main := g.Main()
	account := options.Accounts[main.Catalog().App]
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{options.Home, account.URL, cmp.Or(account.User, main.Account)})))
}
