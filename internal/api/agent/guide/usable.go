package guide

import (
	"fmt"
	"strings"

	"graft/blueprint"
)

// Usable lists the tables of some apps and sources, under the names by which a blueprint that uses them reads them.
func Usable(catalogs []*blueprint.Catalog) string {
	var out strings.Builder
	out.WriteString("\n## What can be used\n")
	if len(catalogs) == 0 {
		out.WriteString("Nothing yet. Only the user can add a source or connect another app.\n")
	}
	for _, catalog := range catalogs {
		used := new(blueprint.Catalog).Using(catalog)
		fmt.Fprintf(&out, "### %s (%s)\n", catalog.App, catalog.Title)
		for _, entity := range used.Entities {
			name := entity.Name
			if len(used.Entities) == 1 {
				name = catalog.App
			}
			fmt.Fprintf(&out, "- %s: %s\n", name, strings.TrimSpace(firstSentence(entity.Doc)+" "+fieldsByType(entity)))
		}
	}
	return out.String()
}
