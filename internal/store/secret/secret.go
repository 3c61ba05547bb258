// Package secret keeps random secrets in files of a home, so that they outlast a restart.
package secret

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// minLength is that of crypto/rand.Text: 128 bits.
const minLength = 26

// Keep gives the secret in one of a home's files, making it the first time. With no home, it is new at each call.
func Keep(home, file string) (string, error) {
	if home == "" {
		return rand.Text(), nil
	}
	secret, err := Read(home, file)
	if errors.Is(err, fs.ErrNotExist) {
		secret = rand.Text()
		err = atomic.WriteFile(filepath.Join(home, file), strings.NewReader(secret+"\n"))
	}
	return secret, err
}

// Read gives a secret that has been made already.
func Read(home, file string) (string, error) {
	path := filepath.Join(home, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(string(content))
	if len(secret) < minLength {
		return "", fmt.Errorf("%s is damaged; delete it and Graft will make a new one", path)
	}
	return secret, nil
}
