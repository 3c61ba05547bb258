package redmine

import (
	"bytes"
	"embed"
	"maps"

	"graft/connectors"
	shared "graft/connectors/templates"
)

//go:embed overview.json
var overview []byte

//go:embed templates/*.json
var templateFiles embed.FS

var templates, templateGroups = allTemplates()

func allTemplates() (all map[string][]byte, groups map[string]string) {
	all, groups = shared.For("redmine"), maps.Clone(shared.Groups)
	delete(all, "weighted-backlog") // it puts a column's cards in order, and Redmine's issues have none
	for name, document := range all {
		all[name] = bytes.ReplaceAll(document, []byte(`"label": "Swimlane"`), []byte(`"label": "Target version"`))
	}
	maps.Copy(all, connectors.Templates(templateFiles))
	groups["kanban-board"], groups["roadmap"] = "Daily work", "Planning"
	return all, groups
}
