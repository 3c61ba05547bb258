package proxy

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// credentialLifetime is how long a page's credential lasts. The page renews it half-way.
const credentialLifetime = 5 * time.Minute

// sessions holds the app's sessions that have been seen to be the configured user's.
// A credential is an expiry signed with one session's key, so it is useless without that session's cookie.
type sessions struct {
	now  func() time.Time
	mu   sync.Mutex
	open map[string]*session // by the cookie's value
}

type session struct {
	key   string
	until time.Time // when its newest credential ends
}

func (s *session) credential(until int64) string {
	signature := hmac.New(sha256.New, []byte(s.key))
	fmt.Fprint(signature, until)
	return fmt.Sprintf("%d.%x", until, signature.Sum(nil))
}

func (ss *sessions) issue(cookie string) string {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	now := ss.now()
	maps.DeleteFunc(ss.open, func(_ string, s *session) bool { return now.After(s.until) })
	if ss.open[cookie] == nil {
		ss.open[cookie] = &session{key: rand.Text()}
	}
	s := ss.open[cookie]
	s.until = now.Add(credentialLifetime)
	return s.credential(s.until.Unix())
}

func (ss *sessions) accepts(cookie, credential string) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[cookie]
	expiry, _, _ := strings.Cut(credential, ".")
	until, err := strconv.ParseInt(expiry, 10, 64)
	return s != nil && err == nil && ss.now().Unix() < until && hmac.Equal([]byte(credential), []byte(s.credential(until)))
}

func (ss *sessions) has(cookie string) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[cookie]
	return s != nil && ss.now().Before(s.until)
}

// end ends every credential of a session.
func (ss *sessions) end(cookie string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	delete(ss.open, cookie)
}

// checkLogin asks the app whether a session's login is finished:
// an error page shows its user's header while the second factor is still awaited.
func (p *proxy) checkLogin(visit *http.Request, session string) error {
	// The question has the visitor's own standing, which a gateway in front of the app may demand too.
	standing := http.Header{"Authorization": visit.Header["Authorization"], "User-Agent": visit.Header["User-Agent"]}
	return p.askLogin(visit.Context(), visitor{header: p.withSession(standing, visit, session)})
}
