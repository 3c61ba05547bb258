package setup

import (
	"context"
	"net/url"
	"strings"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
)

// recordNames gives the names of an app's records, as far as they are cached. A person is also known by each word of theirs.
func recordNames(ctx context.Context, app connectors.App) (names []string) {
	catalog := app.Catalog()
	for _, entity := range catalog.Entities {
		if entity.Recorded != nil || entity.Owned != nil {
			continue
		}
		for _, name := range cachedNames(ctx, app, entity) {
			names = append(names, name)
			if entity.Name == catalog.People {
				names = append(names, strings.Fields(name)...)
			}
		}
	}
	return names
}

func cachedNames(ctx context.Context, app connectors.App, entity blueprint.Entity) (names []string) {
	whole := &entity
	if entity.Subset != nil {
		whole, _ = app.Catalog().Entity(entity.Subset.Of)
	}
	for _, field := range []string{whole.Naming, whole.Handle} {
		if field == "" {
			continue
		}
		// Without the list of its records, an app may give only those that are open.
		reading, err := app.Read(ctx, connectors.Need{Fields: []table.FieldName{{Entity: entity.Name}, {Entity: entity.Name, Field: field}}})
		if err != nil || reading.Snapshot.Tables[whole.Name] == nil {
			continue
		}
		column, _ := reading.Snapshot.Tables[whole.Name].Columns[field].(table.Texts)
		names = append(names, column.Words...)
	}
	return names
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}
