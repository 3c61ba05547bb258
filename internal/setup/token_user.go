package setup

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// userLimit bounds the wait for an app's word on whose token it is.
const userLimit = 5 * time.Second

// userOfToken names the user of an account that was given as an address and a token alone, so that their reviews and inbox
// outlast a new token. It asks the app the first time that it sees a token. It is empty while the app does not tell.
func (a *App) userOfToken(ctx context.Context, o opening) string {
	file := filepath.Join(o.CacheDir, fmt.Sprintf("user-%.16x", sha256.Sum256([]byte(o.account.URL+"\n"+o.account.Token))))
	if login, err := os.ReadFile(file); err == nil {
		return string(login)
	}
	ctx, cancel := context.WithTimeout(ctx, userLimit)
	defer cancel()
	connected, err := a.check(ctx, o)
	if err != nil {
		return "" // the first read tells why
	}
	if os.MkdirAll(o.CacheDir, 0o700) == nil {
		_ = atomic.WriteFile(file, strings.NewReader(connected.Login)) // or else it is asked again
	}
	return connected.Login
}
