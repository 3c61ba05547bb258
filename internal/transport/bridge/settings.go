package bridge

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"graft/connectors/kanboard"
	"graft/internal/setup"
)

// Home is where Graft keeps a profile's features, reviews and cache.
func Home(profile string) string { return filepath.Join(profile, "plugin-data", "graft") }

func (r Request) setting(name string) string { return strings.TrimSpace(r.Settings[name]) }

func (r Request) options() (setup.Options, error) {
	options := setup.Options{Home: Home(r.Profile), HermesOwner: setup.SplitList(r.setting("hermes_owner"))}
	options.Account, options.Unconnected = r.account()
	readHermes, err := strconv.ParseBool(cmp.Or(r.setting("read_hermes"), "false"))
	if err != nil {
		return options, fmt.Errorf("the Graft plugin's setting read_hermes must be true or false, not %.40q", r.setting("read_hermes"))
	}
	if readHermes {
		options.HermesHome = r.Profile
	}
	return options, nil
}

// account is empty unless all three of its settings are given. Features that need no app work without one.
func (r Request) account() (kanboard.Account, error) {
	account := kanboard.Account{
		URL: r.setting("kanboard_url"), User: r.setting("kanboard_user"), Token: strings.TrimSpace(r.Token),
		AuthHeader: r.setting("auth_header"), CAFile: r.setting("ca_file"), DoneColumns: setup.SplitList(r.setting("done_columns")),
	}
	var missing []string
	for _, needed := range [][2]string{
		{account.URL, "address (kanboard_url)"}, {account.User, "username (kanboard_user)"}, {account.Token, "API token (GRAFT_KANBOARD_TOKEN)"},
	} {
		if needed[0] == "" {
			missing = append(missing, needed[1])
		}
	}
	if missing != nil {
		return kanboard.Account{}, fmt.Errorf("no Kanboard is connected; in Hermes, under Capabilities → Plugins → Graft, set its %s",
			strings.Join(missing, ", "))
	}
	return account, nil
}
