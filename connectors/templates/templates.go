// Package templates holds the ready-made features that run in any app whose catalog has Kanboard's names.
// Each file is a whole blueprint for Kanboard, so that it can also be published as it is.
package templates

import (
	"bytes"
	"embed"
	"strings"
)

//go:embed *.json
var files embed.FS

// For gives the templates, by name, as blueprints of an app.
func For(app string) map[string][]byte {
	templates := map[string][]byte{}
	entries, _ := files.ReadDir(".") // what is embedded can always be read
	for _, entry := range entries {
		document, _ := files.ReadFile(entry.Name())
		name := strings.TrimSuffix(entry.Name(), ".json")
		templates[name] = bytes.Replace(document, []byte(`"app": "kanboard"`), []byte(`"app": "`+app+`"`), 1)
	}
	return templates
}
