package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"graft/internal/xslices"
)

// FromEnvironment gives what `graft connect` saved, overridden by the GRAFT_ variables.
func FromEnvironment() (Options, error) {
	home, err := homeFolder()
	if err != nil {
		return Options{}, err
	}
	options := Options{
		Home: home, HermesHome: setting("HERMES_HOME"), HermesOwner: splitList(setting("HERMES_OWNER")), Settings: variables(),
		Accounts: Accounts{}, unusable: map[string]error{},
	}
	for _, app := range Apps() {
		saved, err := app.load(home)
		if err != nil {
			options.unusable[app.Name] = err
		}
		if info, err := os.Stat(app.savedIn(home)); err == nil {
			options.connected = append(options.connected, info.ModTime())
		}
		options.Accounts[app.Name] = app.Override(saved, app.fromVariables())
	}
	return withHermesReading(options)
}

// LikelyApps lists those that the person has set up. Before any is, that may be each of them.
func (o Options) LikelyApps() []*App {
	if o.Sample != nil {
		o.Accounts, o.unusable = o.Sample.accounts(), nil
	}
	if apps := xslices.Filter(Apps(), o.expects); len(apps) > 0 {
		return apps
	}
	return Apps()
}

func setting(name string) string { return variable("GRAFT_" + name) }

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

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
