package entries_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
	"graft/internal/store/entries"
	"graft/internal/store/features"
)

func open(t *testing.T) *entries.Store {
	t.Helper()
	db, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	content := features.Content{Spec: &blueprint.Blueprint{Title: "Launch"}}
	if _, err := features.NewStore(db, time.Now).Create(t.Context(), content, ""); err != nil {
		t.Fatal(err)
	}
	return entries.NewStore(db, time.Now)
}

func enter(t *testing.T, s *entries.Store, entry view.Entry) any {
	t.Helper()
	kept, err := s.Enter(t.Context(), "launch", entry)
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

func note(base, text string) view.Entry {
	return view.Entry{Widget: "notes", Key: "text", Value: text, Base: &base}
}

func TestEntriesAreKeptByWidgetAndKey(t *testing.T) {
	s := open(t)
	enter(t, s, view.Entry{Widget: "steps", Key: "a", Value: true})
	enter(t, s, view.Entry{Widget: "steps", Key: "b", Value: true})
	enter(t, s, view.Entry{Widget: "pick", Key: "a", Value: "red"})
	enter(t, s, view.Entry{Widget: "pick", Key: "a", Value: "blue"})
	enter(t, s, view.Entry{Widget: "steps", Key: "a"})

	got, err := s.Of(t.Context(), "launch")
	if diff := cmp.Diff(view.Entries{"steps": {"b": true}, "pick": {"a": "blue"}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestTwoTabsEditOneNote(t *testing.T) {
	for _, c := range []struct{ name, base, first, second, want string }{
		{"apart", "one\ntwo\n", "ONE\ntwo\n", "one\ntwo\nthree\n", "ONE\ntwo\nthree\n"},
		{"both at the end", "plan", "plan\nÄrger", "plan\n計画", "plan\nÄrger\n計画"},
		{"the same save twice", "plan", "plan B", "plan B", "plan B"},
		{"the same words", "ship: 1", "ship: 2", "ship: 3", "ship: 2\n\nship: 3"},
		{"one clears, one adds", "old", "", "old; new", "; new"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := open(t)
			enter(t, s, note("", c.base))
			enter(t, s, note(c.base, c.first))
			if got := enter(t, s, note(c.base, c.second)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestSavesAtOnceLoseNoLine(t *testing.T) {
	s := open(t)
	var tabs errgroup.Group
	for tab := range 8 {
		tabs.Go(func() error {
			_, err := s.Enter(t.Context(), "launch", note("", fmt.Sprintf("tab %d\n", tab)))
			return err
		})
	}
	if err := tabs.Wait(); err != nil {
		t.Fatal(err)
	}
	kept, _ := s.Of(t.Context(), "launch")
	for tab := range 8 {
		if text := kept["notes"]["text"].(string); !strings.Contains(text, fmt.Sprintf("tab %d\n", tab)) {
			t.Errorf("tab %d is missing from %q", tab, text)
		}
	}
}

func TestRefusedEntriesChangeNothing(t *testing.T) {
	s := open(t)
	enter(t, s, note("", "kept"))
	for name, entry := range map[string]view.Entry{
		"too long": note("kept", strings.Repeat("é", entries.MaxCharacters+1)),
		"no key":   {Widget: "notes", Value: "x"},
	} {
		if _, err := s.Enter(t.Context(), "launch", entry); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	got, _ := s.Of(t.Context(), "launch")
	if diff := cmp.Diff(view.Entries{"notes": {"text": "kept"}}, got); diff != "" {
		t.Error(diff)
	}
}
