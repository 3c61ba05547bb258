package store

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

// minSecretLength is that of crypto/rand.Text: 128 bits.
const minSecretLength = 26

// KeepSecret gives the secret in one of a home's files, making it the first time.
func KeepSecret(home, file string) (string, error) {
	secret, err := ReadSecret(home, file)
	if errors.Is(err, fs.ErrNotExist) {
		secret = rand.Text()
		err = atomic.WriteFile(filepath.Join(home, file), strings.NewReader(secret+"\n"))
	}
	return secret, err
}

// ReadSecret gives a secret that has been made already.
func ReadSecret(home, file string) (string, error) {
	path := filepath.Join(home, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(string(content))
	if len(secret) < minSecretLength {
		return "", fmt.Errorf("%s is damaged; delete it and Graft will make a new one", path)
	}
	return secret, nil
}
