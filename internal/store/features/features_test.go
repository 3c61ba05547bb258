package features_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"graft/blueprint"
	"graft/internal/store"
	"graft/internal/store/features"
)

func open(t *testing.T, home string) *features.Store {
	t.Helper()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return features.NewStore(db, time.Now)
}

func content(title string, widgetIDs ...string) features.Content {
	bp := &blueprint.Blueprint{Version: 1, Title: title, App: "tracker"}
	for _, id := range widgetIDs {
		bp.Widgets = append(bp.Widgets, blueprint.Widget{ID: id, Type: "table"})
	}
	return features.Content{Spec: bp}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestIDsComeFromTitlesAndOrderIsTheOwners(t *testing.T) {
	saved := open(t, t.TempDir())
	for _, title := range []string{"Données / Clients!", "données clients", "看板", "--"} {
		must(saved.Create(t.Context(), content(title), ""))
	}
	if err := saved.Reorder(t.Context(), []string{"feature", "donnees-clients-2"}); err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, feature := range must(saved.List(t.Context())) {
		ids = append(ids, feature.ID)
	}
	if diff := cmp.Diff([]string{"feature", "donnees-clients-2", "donnees-clients", "feature-2"}, ids); diff != "" {
		t.Error(diff)
	}
	err := saved.SetHidden(t.Context(), "featur", true)
	if !errors.Is(err, features.ErrNotFound) || !strings.Contains(err.Error(), `did you mean "feature"`) {
		t.Errorf("got %v", err)
	}
}

func TestHistoryOnlyGrowsAndSaysWhatChanged(t *testing.T) {
	saved := open(t, t.TempDir())
	must(saved.Create(t.Context(), content("Room", "a", "b"), "Published"))
	second := content("Hall", "a", "c")
	second.Spec.Widgets[0].Title = "Late"
	must(saved.Revise(t.Context(), "room", 1, second, "Published"))
	restored := must(saved.Restore(t.Context(), "room", 1))
	must(saved.Revise(t.Context(), "room", 3, content("Room", "b", "a"), "Published"))

	if restored.Revision != 3 || !cmp.Equal(restored.Spec, content("Room", "a", "b").Spec) {
		t.Errorf("restored %+v", restored)
	}
	history := must(saved.History(t.Context(), "room"))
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
	if _, err := saved.Restore(t.Context(), "room", 9); !errors.Is(err, features.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAgentsRevisingAtOnceLoseNoRevision(t *testing.T) {
	const agents, revisionsEach = 4, 5
	home := t.TempDir()
	must(open(t, home).Create(t.Context(), content("Room"), ""))

	var group errgroup.Group
	for agent := range agents {
		saved := open(t, home)
		group.Go(func() error {
			for done := 0; done < revisionsEach; {
				seen := must(saved.Get(t.Context(), "room"))
				seen.Spec.Widgets = append(seen.Spec.Widgets, blueprint.Widget{ID: fmt.Sprint(agent, "-", done)})
				_, err := saved.Revise(t.Context(), "room", seen.Revision, seen.Content, "")
				if _, lostRace := errors.AsType[*features.ConflictError](err); err != nil && !lostRace {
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
	final := must(open(t, home).Get(t.Context(), "room"))
	if final.Revision != 1+agents*revisionsEach || len(final.Spec.Widgets) != agents*revisionsEach {
		t.Errorf("revision %d with %d widgets", final.Revision, len(final.Spec.Widgets))
	}
}

func TestEditsChangeOnePartByID(t *testing.T) {
	widget := func(id, kind string) map[string]any { return map[string]any{"id": id, "type": kind} }
	edited := must(blueprint.Read(must(features.Apply(content("Room", "a", "b", "c").Spec, []features.Edit{
		{In: "widgets", Put: widget("b", "bar")},
		{In: "widgets", Put: widget("d", "pie")},
		{In: "widgets", Put: widget("c", "line"), Before: "b"},
		{In: "widgets", Remove: "a"},
	}))))
	want := []blueprint.Widget{{ID: "c", Type: "line"}, {ID: "b", Type: "bar"}, {ID: "d", Type: "pie"}}
	if diff := cmp.Diff(want, edited.Widgets); diff != "" {
		t.Error(diff)
	}

	_, err := features.Apply(content("Room", "late").Spec, []features.Edit{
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
