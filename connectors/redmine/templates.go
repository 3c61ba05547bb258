package redmine

import (
	"embed"
	"maps"
	"strings"

	"graft/connectors"
	shared "graft/connectors/templates"
)

//go:embed overview.json
var overview []byte

//go:embed templates/*.json
var templateFiles embed.FS

var templates, templateGroups = allTemplates()

// inRedmine gives two controls the names of what they choose here, and names the changes of Redmine's own fields. And a missing swimlane
// is one that history does not know in Kanboard, but here it is an issue with no version, which Sprint must count when it is given one.
var inRedmine = strings.NewReplacer(
	`"label": "Swimlane"`, `"label": "Target version"`,
	`"label": "Tag"`, `"label": "Version, tracker or category"`,
	`field == 'reference' ? 'Reference' : `, `field == 'version' ? 'Target version' : field == 'tracker' ? 'Tracker' : `+
		`field == 'progress' ? 'Progress' : field == 'parent' ? 'Parent task' : field == 'private' ? 'Private' : `,
	`(controls.lane == null || swimlane != null) && `, ``,
)

func allTemplates() (all map[string][]byte, groups map[string]string) {
	all, groups = shared.For("redmine"), maps.Clone(shared.Groups)
	delete(all, "weighted-backlog") // it puts a column's cards in order, and Redmine's issues have none
	for name, document := range all {
		all[name] = []byte(inRedmine.Replace(string(document)))
	}
	maps.Copy(all, connectors.Templates(templateFiles))
	groups["kanban-board"], groups["roadmap"] = "Daily work", "Planning"
	return all, groups
}
