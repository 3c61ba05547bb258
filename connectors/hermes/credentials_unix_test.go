//go:build unix

package hermes_test

import (
	"path/filepath"
	"syscall"
	"testing"
)

// Opening a pipe that has no writer blocks, so this test ends only if none is opened.
func TestNoCredentialsFileIsOpened(t *testing.T) {
	f := busyHome(t)
	for _, name := range []string{".env", "auth.json", "config.yaml"} {
		if err := syscall.Mkfifo(filepath.Join(f.dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if gaps := f.snapshot().Gaps; len(gaps) > 0 {
		t.Error(gaps)
	}
}
