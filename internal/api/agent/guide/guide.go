// Package guide writes what an agent reads before making a blueprint. Every list in it comes from the code.
package guide

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"text/template"

	"graft/blueprint"
)

//go:generate go test -run TestManualIsCurrent -update

//go:embed pages/*.md
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(pageFiles, "pages/*.md"))
})

// Topics lists the pages that go deeper than the first.
func Topics() []string {
	return []string{"entities", "queries", "tables", "history", "expressions", "controls", "widgets", "cards", "places", "actions", "watches", "joins", "sources", "limits", "examples", "schema"}
}

// Page gives one topic for an app, as Markdown. The empty topic is the first page, which is enough for most blueprints.
func Page(topic string, catalog *blueprint.Catalog) (page string, known bool) {
	if name, isExample := strings.CutPrefix(topic, "examples/"); isExample {
		all, _ := examples(catalog) // a test reads every template
		page, known = all[name]
		return page, known
	}
	if strings.HasPrefix(topic, "cards/") {
		return cardExample(topic)
	}
	if topic == "" {
		topic = "first"
	} else if !slices.Contains(Topics(), topic) {
		return "", false
	}
	var out strings.Builder
	if err := pages().ExecuteTemplate(&out, topic+".md", catalog); err != nil {
		panic(err) // the pages are fixed, and a test writes each
	}
	return strings.TrimSpace(out.String()) + "\n", true
}
