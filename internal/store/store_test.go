package store_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"graft/internal/store"
)

func TestHomeIsPrivateAndDurable(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a home #1 100%")
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		var got string
		if err := db.QueryRow("PRAGMA " + pragma).Scan(&got); err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", pragma, got, err, want)
		}
	}
	if runtime.GOOS == "windows" {
		return
	}
	for name, want := range map[string]os.FileMode{".": 0o700, store.FileName: 0o600, store.FileName + "-wal": 0o600} {
		if info, err := os.Stat(filepath.Join(home, name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v; want mode %v", name, info, err, want)
		}
	}
}

func TestManyOpenANewHomeAtOnce(t *testing.T) {
	home := t.TempDir()
	var group errgroup.Group
	for range 12 {
		group.Go(func() error {
			db, err := store.Open(t.Context(), home)
			if err != nil {
				return err
			}
			return db.Close()
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestNewerDatabaseIsRefusedUntouched(t *testing.T) {
	home := t.TempDir()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.Exec("PRAGMA user_version = 999"); err != nil {
		t.Fatal(err)
	}
	db.Close()
	before, _ := os.ReadFile(filepath.Join(home, store.FileName))

	if _, err := store.Open(t.Context(), home); !errors.Is(err, store.ErrNewer) {
		t.Fatalf("got %v, want ErrNewer", err)
	}
	if after, _ := os.ReadFile(filepath.Join(home, store.FileName)); len(after) == 0 || !bytes.Equal(before, after) {
		t.Error("the database changed")
	}
}

// The driver works only with the exact libc that it names, and another module can lift that.
func TestLibcIsTheDriversOwn(t *testing.T) {
	goList := func(format, module string) string {
		out, err := exec.Command("go", "list", "-m", "-f", format, module).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	driverMod, err := os.ReadFile(goList("{{.GoMod}}", "modernc.org/sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	if linked := goList("{{.Path}} {{.Version}}", "modernc.org/libc"); !strings.Contains(string(driverMod), linked+"\n") {
		t.Errorf("the driver does not name %s", linked)
	}
}
