package service

import (
	"context"
	"fmt"
	"maps"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/view"
	"graft/internal/xslices"
)

// wholePage gives what the app's own page of a record would: a task's page also knows the task's project.
func (f *Feature) wholePage(ctx context.Context, page view.Page, refresh Refresh) (view.Page, error) {
	for _, place := range f.Catalog().Places {
		last := len(place.Page) - 1
		if last < 1 {
			continue
		}
		if _, given := page[place.Page[last]]; given {
			return f.withOuterKeys(ctx, page, place.Page[last], place.Page[:last], refresh)
		}
	}
	return page, nil
}

// withOuterKeys reads the outer keys from the fields of key's record that have their names.
func (f *Feature) withOuterKeys(ctx context.Context, page view.Page, key string, outer []string, refresh Refresh) (view.Page, error) {
	whole := maps.Clone(page)
	delete(whole, key)
	query := blueprint.Query{From: f.Catalog().Page[key], Where: fmt.Sprintf("id == %d", page[key])}
	columns := xslices.Map(outer, func(name string) blueprint.Column { return blueprint.Column{Field: name} })
	rows, err := f.rowsOf(ctx, query, columns, whole, refresh)
	if err == nil && len(rows) == 0 && f.seek(ctx, page) {
		rows, err = f.rowsOf(ctx, query, columns, whole, refresh)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		where := "among those that can be read"
		for _, name := range outer {
			if id, given := page[name]; given {
				where = fmt.Sprintf("in %s %d", name, id)
			}
		}
		return nil, fmt.Errorf("there is no %s %d %s", key, page[key], where)
	}
	for _, name := range outer {
		record, _ := rows[0][name].(view.Ref)
		if id, known := record.ID.(float64); known {
			whole[name] = int64(id)
		}
	}
	whole[key] = page[key]
	return whole, nil
}

// seek has the app look for a page's record, which may be newer than what is kept. It says whether the app answered.
func (f *Feature) seek(ctx context.Context, page view.Page) bool {
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return f.app.Sync(limited, connectors.Need{Page: page, PageOnly: true}, connectors.Recent) == nil
}
