package service

import (
	"context"
	"slices"

	"graft/connectors"
	"graft/engine/table"
	"graft/engine/view"
)

// Identify gives the ids of the records that a page names only by their handles, such as a project's identifier.
// A record that the user cannot read is left out.
func (s Page) Identify(ctx context.Context, handles map[string]string) (view.Page, error) {
	app, err := s.findApp(s.app)
	if err != nil || app.Pages == nil {
		return nil, err
	}
	page := view.Page{}
	for key, lookup := range app.Pages.Slots.Page {
		if !lookup.IsHandle || handles[key] == "" {
			continue
		}
		entity, _ := app.Catalog().Stored(app.Catalog().Page[key])
		id, err := findByHandle(ctx, app, table.FieldName{Entity: entity.Name, Field: entity.Handle}, handles[key])
		if err != nil {
			return nil, err
		}
		if id != 0 {
			page[key] = id
		}
	}
	return page, nil
}

// findByHandle calls the app only for a handle that is not cached, since a page waits for the answer.
func findByHandle(ctx context.Context, source connectors.Source, field table.FieldName, handle string) (int64, error) {
	need := connectors.Need{Fields: []table.FieldName{field}}
	find := func() (int64, error) {
		reading, err := source.Read(ctx, need)
		if err != nil || reading.Snapshot.Tables[field.Entity] == nil {
			return 0, err
		}
		columns := reading.Snapshot.Tables[field.Entity].Columns
		handles, _ := columns[field.Field].(table.Texts)
		row := slices.IndexFunc(handles.Codes, func(code int32) bool { return code >= 0 && handles.Words[code] == handle })
		if row < 0 {
			return 0, nil
		}
		return int64(columns["id"].(table.Numbers)[row]), nil
	}
	if id, err := find(); id != 0 || err != nil {
		return id, err
	}
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	if err := source.Sync(limited, need, connectors.Recent); err != nil {
		return 0, err
	}
	return find()
}
