package service

import (
	"context"
	"fmt"
	"maps"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/view"
)

// wholePage gives what the app's own page of a record would: a task's page also knows the task's project.
func (e evaluation) wholePage(ctx context.Context, refresh Refresh) (view.Page, error) {
	page := e.request.Page
	for _, place := range e.app.Catalog().Places {
		last := len(place.Page) - 1
		if last < 1 {
			continue
		}
		if _, given := page[place.Page[last]]; given {
			return e.withOuterKeys(ctx, page, place.Page[last], place.Page[:last], refresh)
		}
	}
	return page, nil
}

// withOuterKeys reads the outer keys from the fields of key's record that have their names.
func (e evaluation) withOuterKeys(ctx context.Context, page view.Page, key string, outer []string, refresh Refresh) (view.Page, error) {
	whole := maps.Clone(page)
	delete(whole, key)
	query := blueprint.Query{From: e.app.Catalog().Page[key], Where: fmt.Sprintf("id == %d", page[key])}
	rows, err := e.service.findRows(ctx, e.app.Catalog().App, query, outer, whole, refresh)
	if err == nil && len(rows) == 0 && e.fetchPageRecord(ctx, page) {
		rows, err = e.service.findRows(ctx, e.app.Catalog().App, query, outer, whole, refresh)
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

// fetchPageRecord asks the app for a page's record, which may be newer than the cache. It says whether the app answered.
func (e evaluation) fetchPageRecord(ctx context.Context, page view.Page) bool {
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	return e.app.Sync(limited, connectors.Need{Page: page, PageOnly: true}, connectors.Recent) == nil
}
