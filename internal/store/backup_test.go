package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

func TestABackupIsOfOneMomentWhileOthersWrite(t *testing.T) {
	home, restored := t.TempDir(), filepath.Join(t.TempDir(), "a home? #2")
	db, err := Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	writing, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	begun := make(chan struct{})
	writer.Go(func() {
		for pair := 0; writing.Err() == nil; pair++ {
			if _, err := db.Exec("INSERT INTO settings (name, value) VALUES (?1 || 'a', 1), (?1 || 'b', 1)", fmt.Sprint("pair ", pair)); err != nil {
				t.Error(err)
			}
			if pair == 3 {
				close(begun)
			}
		}
	})
	<-begun
	path := filepath.Join(restored, FileName)
	if err = os.Mkdir(restored, 0o700); err == nil {
		_, err = WriteBackup(t.Context(), db, home, path, false)
	}
	stop()
	writer.Wait()
	if err != nil {
		t.Fatal(err)
	}

	files, _ := os.ReadDir(restored)
	if info, _ := os.Stat(path); len(files) != 1 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the folder holds %v, and the backup has the mode %v", files, info.Mode())
	}
	opened, err := Open(t.Context(), restored)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	var rows int
	var journal string
	err = opened.QueryRow("SELECT (SELECT count(*) FROM settings WHERE name LIKE 'pair %'), journal_mode FROM pragma_journal_mode").Scan(&rows, &journal)
	if err != nil || rows < 8 || rows%2 != 0 || journal != "wal" {
		t.Errorf("the restored home has %d rows, and the journal %q: %v", rows, journal, err)
	}
}

func TestABackupThatFailsLeavesTheEarlierOne(t *testing.T) {
	home, folder := t.TempDir(), t.TempDir()
	db, err := Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	path := filepath.Join(folder, "backup.db")
	if err := os.WriteFile(path, []byte("earlier"), 0o600); err != nil {
		t.Fatal(err)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = WriteBackup(interrupted, db, home, path, true)
	files, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(path); err == nil || string(content) != "earlier" || len(files) != 1 {
		t.Errorf("%v; the folder holds %v, and the file %.20q", err, files, content)
	}
}
