package proxy

import (
	"crypto/sha256"
	"maps"
	"sync"
	"time"
)

const (
	// keptCookies is how many of a login's cookies are known. Requests under way may carry any of the last few.
	keptCookies = 64
	// idleLogin is how long a login is remembered without a request. The app is then asked about it anew.
	idleLogin = time.Hour
)

// logins tells which session cookies belong to one login, where the app changes the cookie with each page.
// That one cookie followed another proves nothing, since the app may have changed the user with it.
// So each login also notes the one cookie whose user the app has named since. It keeps only hashes of cookies.
type logins struct {
	now      func() time.Time
	mu       sync.Mutex
	byCookie map[string]*login
	swept    time.Time
}

type login struct {
	id      string
	cookies []string // the oldest first
	proved  string
	user    int64
	used    time.Time
}

func hashOf(cookie string) string {
	sum := sha256.Sum256([]byte(cookie))
	return string(sum[:])
}

// id names a cookie's login. A cookie that followed no other is a login of its own.
func (l *logins) id(cookie string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	hash := hashOf(cookie)
	known := l.byCookie[hash]
	if known == nil {
		return hash
	}
	known.used = l.now()
	return known.id
}

// follow notes that the app has replaced a cookie.
func (l *logins) follow(before, after string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known, hash := l.find(before), hashOf(after)
	known.proved = ""
	known.cookies, l.byCookie[hash] = append(known.cookies, hash), known
	if len(known.cookies) > keptCookies {
		delete(l.byCookie, known.cookies[0])
		known.cookies = known.cookies[1:]
	}
}

// prove notes whom the app has named as a cookie's user.
func (l *logins) prove(cookie string, user int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.find(cookie)
	known.proved, known.user = hashOf(cookie), user
}

// userOf is 0 unless the app has named this very cookie's user, and has not replaced a cookie of its login since.
func (l *logins) userOf(cookie string) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	hash := hashOf(cookie)
	if known := l.byCookie[hash]; known != nil && known.proved == hash {
		return known.user
	}
	return 0
}

// find gives a cookie's login, which it makes if need be. The caller holds the lock.
func (l *logins) find(cookie string) *login {
	now, hash := l.now(), hashOf(cookie)
	if now.Sub(l.swept) > time.Minute {
		maps.DeleteFunc(l.byCookie, func(_ string, known *login) bool { return now.Sub(known.used) > idleLogin })
		l.swept = now
	}
	if l.byCookie[hash] == nil {
		l.byCookie[hash] = &login{id: hash, cookies: []string{hash}}
	}
	l.byCookie[hash].used = now
	return l.byCookie[hash]
}
