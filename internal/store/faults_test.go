package store_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"graft/blueprint"
	"graft/internal/store"
)

func TestAFaultOfTheHomeNamesItsCauseAndRemedy(t *testing.T) {
	home := t.TempDir()
	writeAfter := func(pragma string) error {
		db, err := store.Open(t.Context(), home)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		_, err = db.ExecContext(t.Context(), pragma+"; INSERT INTO settings (name, value) VALUES ('large', hex(zeroblob(1000000)))")
		return err
	}
	full, readOnly := writeAfter("PRAGMA max_page_count = 1"), writeAfter("PRAGMA query_only = true")
	if err := os.WriteFile(filepath.Join(home, store.FileName), []byte(strings.Repeat("not a database ", 99)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, damaged := store.Open(t.Context(), home)
	inHome := func(cause error) error {
		return &fs.PathError{Op: "open", Path: filepath.Join(home, "locks/a"), Err: cause}
	}

	for fault, want := range map[error]string{
		full:                   "is full. Free some space",
		inHome(syscall.ENOSPC): "is full. Free some space",
		readOnly:               "may not write to " + home,
		inHome(syscall.EROFS):  "may not write to " + home,
		inHome(syscall.EACCES): "may not write to " + home,
		damaged:                "graft.db is damaged. Put a backup",
	} {
		explained := store.Explain(fault, home)
		if sentence := blueprint.SentenceOf(explained); sentence == nil || strings.Count(explained.Error(), want) != 1 || !errors.Is(explained, fault) {
			t.Errorf("want %q, got %v", want, explained)
		}
	}
	elsewhere := &fs.PathError{Op: "open", Path: "/elsewhere/blueprint.json", Err: syscall.EACCES}
	if explained := store.Explain(elsewhere, home); blueprint.SentenceOf(explained) != nil {
		t.Errorf("another file's fault is blamed on the home: %v", explained)
	}
}
