package service

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"graft/blueprint"
	"graft/internal/store"
)

func openStorage(t *testing.T, home string) Owner {
	t.Helper()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return (&Home{DB: db}).Workspace(Config{}).Owner()
}

func contentOf(title string, widgetIDs ...string) store.Content {
	bp := &blueprint.Blueprint{Version: 1, Title: title, App: "tracker"}
	for _, id := range widgetIDs {
		bp.Widgets = append(bp.Widgets, blueprint.Widget{ID: id, Type: "table"})
	}
	return store.Content{Spec: bp}
}

func mustGet[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestIDsComeFromTitlesAndOrderIsTheOwners(t *testing.T) {
	saved := openStorage(t, t.TempDir()).features
	for _, title := range []string{"Données / Clients!", "données clients", "看板", "--"} {
		mustGet(saved.Create(t.Context(), FeatureID(title), contentOf(title), ""))
	}
	if err := saved.Reorder(t.Context(), []string{"feature", "donnees-clients-2"}); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, feature := range mustGet(saved.List(t.Context())) {
		ids = append(ids, feature.ID)
	}
	if diff := cmp.Diff([]string{"feature", "donnees-clients-2", "donnees-clients", "feature-2"}, ids); diff != "" {
		t.Error(diff)
	}
	err := saved.SetHidden(t.Context(), "featur", true)
	if !errors.Is(err, store.ErrNotFound) || !strings.Contains(err.Error(), `did you mean "feature"`) {
		t.Errorf("got %v", err)
	}
}

func TestHistoryOnlyGrowsAndSaysWhatChanged(t *testing.T) {
	s := openStorage(t, t.TempDir())
	saved := s.features
	mustGet(saved.Create(t.Context(), "room", contentOf("Room", "a", "b"), "Published"))
	second := contentOf("Hall", "a", "c")
	second.Spec.Widgets[0].Title = "Late"
	mustGet(saved.Revise(t.Context(), "room", 1, second, "Published"))
	restored := mustGet(saved.Restore(t.Context(), "room", 1))
	mustGet(saved.Revise(t.Context(), "room", 3, contentOf("Room", "b", "a"), "Published"))

	if restored.Revision != 3 || !cmp.Equal(restored.Spec, contentOf("Room", "a", "b").Spec) {
		t.Errorf("restored %+v", restored)
	}
	history := mustGet(s.History(t.Context(), "room"))
	want := [][]string{
		{"Changed the widget order"},
		{`Renamed from "Hall" to "Room"`, "Changed widget a: title", "Added widget b", "Removed widget c"},
		{`Renamed from "Room" to "Hall"`, "Changed widget a: title", "Added widget c", "Removed widget b"},
		nil,
	}
	for i, revision := range history {
		if diff := cmp.Diff(want[i], revision.Changes); diff != "" {
			t.Errorf("revision %d: %s", revision.Revision, diff)
		}
	}
	if !strings.Contains(history[2].Diff, "-  \"title\": \"Room\",\n+  \"title\": \"Hall\",") {
		t.Errorf("diff:\n%s", history[2].Diff)
	}
	if _, err := saved.Restore(t.Context(), "room", 9); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAgentsRevisingAtOnceLoseNoRevision(t *testing.T) {
	const agents, revisionsEach = 4, 5
	home := t.TempDir()
	mustGet(openStorage(t, home).features.Create(t.Context(), "room", contentOf("Room"), ""))

	var group errgroup.Group
	for agent := range agents {
		saved := openStorage(t, home).features
		group.Go(func() error {
			for done := 0; done < revisionsEach; {
				seen := mustGet(saved.Get(t.Context(), "room"))
				seen.Spec.Widgets = append(seen.Spec.Widgets, blueprint.Widget{ID: fmt.Sprint(agent, "-", done)})
				_, err := saved.Revise(t.Context(), "room", seen.Revision, seen.Content, "")
				if _, lostRace := errors.AsType[*store.ConflictError](err); err != nil && !lostRace {
					return err
				} else if !lostRace {
					done++
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	final := mustGet(openStorage(t, home).features.Get(t.Context(), "room"))
	if final.Revision != 1+agents*revisionsEach || len(final.Spec.Widgets) != agents*revisionsEach {
		t.Errorf("revision %d with %d widgets", final.Revision, len(final.Spec.Widgets))
	}
}

func TestEditsChangeOnePartByID(t *testing.T) {
	widget := func(id, kind string) map[string]any { return map[string]any{"id": id, "type": kind} }
	edited := mustGet(blueprint.Read(mustGet(applyEdits(contentOf("Room", "a", "b", "c").Spec, []Edit{
		{In: "widgets", Put: widget("b", "bar")},
		{In: "widgets", Put: widget("d", "pie")},
		{In: "widgets", Put: widget("c", "line"), Before: "b"},
		{In: "widgets", Remove: "a"},
	}))))
	want := []blueprint.Widget{{ID: "c", Type: "line"}, {ID: "b", Type: "bar"}, {ID: "d", Type: "pie"}}
	if diff := cmp.Diff(want, edited.Widgets); diff != "" {
		t.Error(diff)
	}

	_, err := applyEdits(contentOf("Room", "late").Spec, []Edit{
		{In: "widgets", Remove: "lat"}, {In: "queries"}, {In: "queries", Put: map[string]any{"where": "open"}},
	})
	wantProblems := blueprint.Problems{
		{Path: "/edits/0/remove", Message: `no widget has the id "lat"`, Hint: `did you mean "late"?`},
		{Path: "/edits/1", Message: "an edit has either put or remove"},
		{Path: "/edits/2/put/id", Message: `"id" is required`, Hint: "put takes a whole query"},
	}
	if diff := cmp.Diff(error(wantProblems), err); diff != "" {
		t.Error(diff)
	}
}
