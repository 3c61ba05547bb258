package guide

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"graft/fixtures/blueprints"
	"graft/internal/xslices"
)

// cardKinds names the examples of cards. Tests answer each, so none can go out of date.
func cardKinds() ([]string, error) {
	files, err := fs.Glob(blueprints.Cards, "cards/*.json")
	return xslices.Map(files, func(file string) string { return strings.TrimSuffix(path.Base(file), ".json") }), err
}

// cardExample gives the blueprint of a topic such as cards/quiz, on one line.
func cardExample(topic string) (string, bool) {
	document, err := blueprints.Cards.ReadFile(topic + ".json")
	var line bytes.Buffer
	if err != nil || json.Compact(&line, document) != nil {
		return "", false
	}
	return line.String(), true
}
