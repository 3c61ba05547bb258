package history

import (
	"database/sql"
	"reflect"
	"testing"

	"graft/blueprint"
	"graft/internal/store"
)

func openDB(t testing.TB, home string) *sql.DB {
	t.Helper()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestAnAddedLogComesBackAsItWasGiven(t *testing.T) {
	s := Store{DB: openDB(t, t.TempDir()), Site: "https://example.org/"}
	project, dana := blueprint.TextID("WEB"), blueprint.NumberID(2)
	given := &Log{
		Tasks: []Task{{Key: 1, ID: blueprint.TextID("WEB-7"), Created: 100, Values: map[string]Value{
			"project": RefValue(project), "title": TextValue("Ünï"), "spent": NumberValue(-1.5), "due": TimeValue(0),
		}}},
		Events: []Event{
			{ID: idsPerTask + 1, Task: 1, Project: project, Kind: Created, Since: 100, At: 100, By: dana},
			{ID: idsPerTask + 2, Task: 1, Project: project, Kind: Changed, Field: "due", Before: TimeValue(9e9), After: TimeValue(0), Since: 90, At: 130},
			{ID: idsPerTask + 3, Task: 1, Project: project, Kind: Commented, Since: 140, At: 140, Audience: "managers"},
		},
		Watched: []Span{{Task: 1, Project: project, Fields: []string{"due"}, From: 100, To: 120}, {Project: project, Fields: []string{Existence}, From: 1, To: 200}},
		Names:   []Name{{Entity: "users", ID: dana, Name: "Dana"}},
		Time:    []TimeEntry{{ID: idsPerTask + 4, Task: 1, User: dana, At: 150, Hours: 0.1, Exact: true}},
	}
	if err := s.Add(t.Context(), given); err != nil {
		t.Fatal(err)
	}
	got, err := s.Changed(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	head := got.Head
	got.Head, got.Watched, got.Names = nil, append(got.Watched, head.Watched...), head.Names
	if !reflect.DeepEqual(got, given) {
		t.Errorf("got  %+v\nwant %+v", got, given)
	}
	if later, err := s.Changed(t.Context(), head.Revision); err != nil || len(later.Tasks) != 0 {
		t.Errorf("after the last revision: %+v, %v", later, err)
	}
}
