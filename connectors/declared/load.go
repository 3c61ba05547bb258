package declared

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"graft/blueprint"
)

// LoadManifest reads what the owner gave as a source: a manifest, or a table, for which it makes one.
// The manifest's file is made absolute. So is the folder that it gives, in which a command runs.
func LoadManifest(file string, reading Reading) (m *Manifest, folder string, err error) {
	if file, err = filepath.Abs(file); err != nil {
		return nil, "", err
	}
	data, err := readFile(file)
	if err != nil {
		return nil, "", err
	}
	folder, m = filepath.Dir(file), &Manifest{File: file}
	if isManifest(data) {
		if m, err = ReadManifest(data); err != nil {
			return nil, "", err
		}
	}
	if m.File != "" && !filepath.IsAbs(m.File) {
		m.File = filepath.Join(folder, m.File)
	}
	m, err = m.ReadAs(reading)
	return m, folder, err
}

// Reading settles what a file leaves open. Each of its values may be empty, and otherwise replaces the manifest's own.
type Reading struct {
	Decimal  string `json:"decimal,omitempty"`
	Dates    string `json:"dates,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

// ReadAs gives a checked copy of the manifest, with the owner's choices.
func (m Manifest) ReadAs(r Reading) (*Manifest, error) {
	m.Decimal, m.Dates, m.Encoding = cmp.Or(r.Decimal, m.Decimal), cmp.Or(r.Dates, m.Dates), cmp.Or(r.Encoding, m.Encoding)
	return ReadManifest([]byte(m.Indented()))
}

// isManifest tells a manifest, even a faulty one, from a table in JSON.
func isManifest(data []byte) bool {
	if len(data) > blueprint.MaxFileBytes {
		return false
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is not JSON is no manifest
	document, _ := parseJSON(text, "")
	object, _ := document.(map[string]any)
	if object["url"] != nil || object["command"] != nil || object["file"] != nil {
		isNear := func(key string) bool {
			_, near := blueprint.Nearest(key, []string{"entities", "secrets"})
			return near && key != "entries"
		}
		return len(tablePaths(object, "", 0)) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(object)), isNear)
	}
	_, hasFields := lookUp(object, "entities.0.fields.0.type")
	return hasFields
}
