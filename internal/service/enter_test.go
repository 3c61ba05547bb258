package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"graft/engine/view"
)

func openWithLaunch(t *testing.T) Owner {
	s := openStorage(t, t.TempDir())
	mustGet(s.features.Create(t.Context(), "launch", contentOf("Launch"), ""))
	return s
}

func enter(t *testing.T, s Owner, entry view.Entry) any {
	t.Helper()
	kept, err := s.saveEntry(t.Context(), "launch", entry)
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

func noteEntry(base, text string) view.Entry {
	return view.Entry{Widget: "notes", Key: "text", Value: text, Base: &base}
}

func TestEntriesAreKeptByWidgetAndKey(t *testing.T) {
	s := openWithLaunch(t)
	enter(t, s, view.Entry{Widget: "steps", Key: "a", Value: true})
	enter(t, s, view.Entry{Widget: "steps", Key: "b", Value: true})
	enter(t, s, view.Entry{Widget: "pick", Key: "a", Value: "red"})
	enter(t, s, view.Entry{Widget: "pick", Key: "a", Value: "blue"})
	enter(t, s, view.Entry{Widget: "steps", Key: "a"})

	got, err := s.entries.Of(t.Context(), "launch")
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
			s := openWithLaunch(t)
			enter(t, s, noteEntry("", c.base))
			enter(t, s, noteEntry(c.base, c.first))
			if got := enter(t, s, noteEntry(c.base, c.second)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestSavesAtOnceLoseNoLine(t *testing.T) {
	s := openWithLaunch(t)
	var tabs errgroup.Group
	for tab := range 8 {
		tabs.Go(func() error {
			_, err := s.saveEntry(t.Context(), "launch", noteEntry("", fmt.Sprintf("tab %d\n", tab)))
			return err
		})
	}
	if err := tabs.Wait(); err != nil {
		t.Fatal(err)
	}
	kept, _ := s.entries.Of(t.Context(), "launch")
	for tab := range 8 {
		if text := kept["notes"]["text"].(string); !strings.Contains(text, fmt.Sprintf("tab %d\n", tab)) {
			t.Errorf("tab %d is missing from %q", tab, text)
		}
	}
}

func TestRefusedEntriesChangeNothing(t *testing.T) {
	s := openWithLaunch(t)
	enter(t, s, noteEntry("", "kept"))
	for name, entry := range map[string]view.Entry{
		"too long": noteEntry("kept", strings.Repeat("é", maxEntryCharacters+1)),
		"no key":   {Widget: "notes", Value: "x"},
	} {
		if _, err := s.saveEntry(t.Context(), "launch", entry); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	got, _ := s.entries.Of(t.Context(), "launch")
	if diff := cmp.Diff(view.Entries{"notes": {"text": "kept"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnEntrySentAgainIsSavedOnce(t *testing.T) {
	s := openWithLaunch(t)
	first, tick := noteEntry("", "Ship"), view.Entry{ID: "2", Widget: "steps", Key: "a", Value: true}
	first.ID = "1"
	enter(t, s, first)
	enter(t, s, tick)
	enter(t, s, noteEntry("Ship", "Launch on Monday"))
	enter(t, s, view.Entry{ID: "3", Widget: "steps", Key: "a"})

	if kept := enter(t, s, first); kept != "Launch on Monday" {
		t.Errorf("the note is %q", kept)
	}
	if kept := enter(t, s, tick); kept != nil {
		t.Errorf("the tick came back: %v", kept)
	}
}
