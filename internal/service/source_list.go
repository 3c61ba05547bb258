package service

import (
	"context"
	"slices"
	"time"

	"graft/connectors/declared"
	"graft/engine/table"
	"graft/internal/store"
)

// SourceList is what the owner sees of the declared sources. It holds no secret.
type SourceList struct {
	Sources []SourceStatus `json:"sources"`
	Drafts  []SourceDraft  `json:"drafts"`
	// MayAdd is false for a member who is no administrator. They see only the sources that they may read.
	MayAdd bool `json:"may_add"`
	// Members are those among whom an administrator chooses a source's readers.
	Members []SourceReader `json:"members,omitempty"`
}

// SourceReader is a member who could be let read a source.
type SourceReader struct {
	Login string `json:"login"`
	Name  string `json:"name"`
	IsMe  bool   `json:"is_me"`
}

// SourceStatus is a source, and how its last read went.
type SourceStatus struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	// Target is its file, address or command. It is empty for someone who could not have added it.
	Target string        `json:"target,omitempty"`
	Tables []SourceTable `json:"tables"`
	// Readers is given to a team's administrators.
	Readers *SourceReaders `json:"readers,omitempty"`
	AsOf    *time.Time     `json:"as_of,omitempty"`
	// Troubles say why the last read failed, or what it lacks.
	Troubles []string `json:"troubles,omitempty"`
}

// SourceTable is one entity, under the name by which a blueprint reads it.
type SourceTable struct {
	Name   string        `json:"name"`
	Rows   int           `json:"rows"`
	Fields []SourceField `json:"fields"`
}

// SourceField is one of its columns.
type SourceField struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Type  string `json:"type"`
}

// SourceList reads no source.
func (s Owner) SourceList(ctx context.Context) (*SourceList, error) {
	list := &SourceList{Sources: []SourceStatus{}, MayAdd: s.checkSourceAdministrator(ctx) == nil}
	all, err := s.savedSources(ctx)
	if err != nil {
		return nil, err
	}
	for _, saved := range all {
		if !list.MayAdd && !s.mayRead(saved) {
			continue
		}
		status, err := s.sourceStatus(ctx, saved, list.MayAdd)
		if err != nil {
			return nil, err
		}
		list.Sources = append(list.Sources, *status)
	}
	if list.Drafts, err = s.sourceDrafts(ctx); err != nil || !list.MayAdd {
		return list, err
	}
	members, err := store.NewMembers(s.home.DB).List(ctx)
	for _, member := range members {
		list.Members = append(list.Members, SourceReader{member.HandleAmong(members), member.Name, member.Key == s.config.Member})
	}
	return list, err
}

func (s *workspace) sourceStatus(ctx context.Context, saved store.Source, isAdministrator bool) (*SourceStatus, error) {
	source, err := s.openSource(saved)
	if err != nil {
		return nil, err
	}
	reading, err := source.App(s.sourceViewer).Read(ctx, source.Everything())
	if err != nil {
		return nil, err
	}
	m := source.Manifest()
	status := &SourceStatus{
		Name: saved.Name, Title: source.Catalog().Title, Kind: string(m.Kind()),
		Tables: tablesOf(source, reading.Snapshot), AsOf: instant(reading.AsOf, zoneOf(reading.Snapshot)),
	}
	if reading.Trouble != "" {
		status.Troubles = []string{s.withoutPaths(reading.Trouble)}
	}
	for _, gap := range reading.Snapshot.Gaps {
		status.Troubles = append(status.Troubles, gap.Reason)
	}
	if isAdministrator && (!s.config.Remote || m.URL != "") {
		status.Target = m.Target()
	}
	if isAdministrator && s.config.Member != "" {
		status.Readers, err = s.readersOf(ctx, saved)
	}
	return status, err
}

func tablesOf(source *declared.Source, snapshot *table.Snapshot) (tables []SourceTable) {
	catalog := source.Catalog()
	for _, entity := range catalog.Entities {
		listed := SourceTable{Name: catalog.App, Rows: snapshot.Tables[entity.Name].Len}
		if len(catalog.Entities) > 1 {
			listed.Name += "." + entity.Name
		}
		for _, field := range entity.Fields {
			if !field.Hidden {
				listed.Fields = append(listed.Fields, SourceField{field.Name, field.Label, field.Type.String()})
			}
		}
		tables = append(tables, listed)
	}
	return tables
}

func (s *workspace) readersOf(ctx context.Context, saved store.Source) (*SourceReaders, error) {
	readers := &SourceReaders{Everyone: saved.Everyone, Logins: []string{}}
	members, err := store.NewMembers(s.home.DB).List(ctx)
	for _, member := range members {
		if slices.Contains(saved.Readers, member.Key) {
			readers.Logins = append(readers.Logins, member.HandleAmong(members))
		}
	}
	return readers, err
}
