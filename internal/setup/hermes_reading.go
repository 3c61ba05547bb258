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

	"github.com/natefinch/atomic"
)

const hermesReadingFile = "hermes.json"

// hermesReading is the plugin's settings for reading Hermes, as it leaves them in its home. A command cannot see the
// plugin's own, and without them `graft tick` would not run the duty board's watches, or would send other people's text.
type hermesReading struct {
	Home  string   `json:"home,omitempty"`
	Owner []string `json:"owner,omitempty"`
}

// SaveHermesReading leaves the plugin's settings for the commands that are run in its home. It writes only when they have changed.
func SaveHermesReading(options Options) error {
	path := filepath.Join(options.Home, hermesReadingFile)
	wanted, _ := json.Marshal(hermesReading{options.HermesHome, options.HermesOwner}) // text cannot fail
	saved, _ := os.ReadFile(path)
	if cmp.Or(string(saved), "{}") == string(wanted) {
		return nil
	}
	return atomic.WriteFile(path, bytes.NewReader(wanted))
}

// withHermesReading fills in what the variables leave unset.
func withHermesReading(options Options) (Options, error) {
	path := filepath.Join(options.Home, hermesReadingFile)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return options, nil // opening the home explains a path that is no folder
	}
	var saved hermesReading
	if err := cmp.Or(err, json.Unmarshal(data, &saved)); err != nil {
		return options, fmt.Errorf("%s cannot be read; delete it, and the Hermes plugin writes it again: %w", path, err)
	}
	options.HermesHome = cmp.Or(options.HermesHome, saved.Home)
	if options.HermesOwner == nil {
		options.HermesOwner = saved.Owner
	}
	return options, nil
}
