package setup

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"graft/connectors/kanboard"
)

// PluginHome is where Graft keeps a Hermes profile's features, reviews and cache.
func PluginHome(profile string) string { return filepath.Join(profile, "plugin-data", "graft") }

// FromPlugin gives the options of a Hermes profile, from the settings of plugin.yaml and the two tokens.
func FromPlugin(profile string, given map[string]string, token, readerToken string) (Options, error) {
	settings := map[string]string{}
	for name, value := range given {
		settings[name] = strings.TrimSpace(value)
	}
	options := Options{Home: PluginHome(profile), HermesOwner: splitList(settings["hermes_owner"]), Settings: settings}
	options.Account, options.Unconnected = pluginAccount(settings, strings.TrimSpace(token))
	options.Account.ReaderToken = readerToken
	readHermes, err := strconv.ParseBool(cmp.Or(settings["read_hermes"], "false"))
	if err != nil {
		return options, fmt.Errorf("the Graft plugin's setting read_hermes must be true or false, not %.40q", settings["read_hermes"])
	}
	if readHermes {
		options.HermesHome = profile
	}
	return options, nil
}

// pluginAccount is empty unless all three of its settings are given. Features that need no app work without one.
func pluginAccount(settings map[string]string, token string) (kanboard.Account, error) {
	account := kanboard.Account{
		URL: settings["kanboard_url"], User: settings["kanboard_user"], Token: token,
		AuthHeader: settings["auth_header"], CAFile: settings["ca_file"], DoneColumns: splitList(settings["done_columns"]),
	}
	needed := [][2]string{{account.URL, "address (kanboard_url)"}, {account.User, "username (kanboard_user)"}, {token, "API token (GRAFT_KANBOARD_TOKEN)"}}
	var missing []string
	for _, setting := range needed {
		if setting[0] == "" {
			missing = append(missing, setting[1])
		}
	}
	if missing != nil {
		return kanboard.Account{}, fmt.Errorf("no Kanboard is connected; in Hermes, under Capabilities → Plugins → Graft, set its %s",
			strings.Join(missing, ", "))
	}
	return account, nil
}

// Scope differs between homes and between accounts. It is no secret.
func (o Options) Scope() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{o.Home, o.Account.URL, o.Account.User})))
}
