package proxy

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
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
	open map[string]*session // by the id of its login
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

func (ss *sessions) issue(login string) string {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	now := ss.now()
	maps.DeleteFunc(ss.open, func(_ string, s *session) bool { return now.After(s.until) })
	if ss.open[login] == nil {
		ss.open[login] = &session{key: rand.Text()}
	}
	s := ss.open[login]
	s.until = now.Add(credentialLifetime)
	return s.credential(s.until.Unix())
}

func (ss *sessions) accepts(login, credential string) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[login]
	expiry, _, _ := strings.Cut(credential, ".")
	until, err := strconv.ParseInt(expiry, 10, 64)
	return s != nil && err == nil && ss.now().Unix() < until && hmac.Equal([]byte(credential), []byte(s.credential(until)))
}

func (ss *sessions) has(login string) bool {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s := ss.open[login]
	return s != nil && ss.now().Before(s.until)
}

// end ends every credential of a session.
func (ss *sessions) end(login string) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	delete(ss.open, login)
}

// checkCall fails unless a request holds a credential of the browser's present login.
// It asks the app about a cookie that came with anything but a page, since that may be another user's.
func (p *proxy) checkCall(r *http.Request) error {
	session := p.sessionOf(r)
	login := p.logins.id(session)
	if !p.sessions.accepts(login, r.Header.Get("Graft-Credential")) {
		return errLoggedOut
	}
	if p.logins.userOf(session) != 0 {
		return nil
	}
	configured, err := p.User(r.Context())
	if err != nil {
		return err
	}
	user, err := p.askWho(r.Context(), p.asVisitor(r, session))
	if errors.Is(err, errLoggedOut) || err == nil && user.ID != configured {
		p.sessions.end(login)
		return errLoggedOut
	}
	if err == nil {
		p.logins.prove(session, user.ID)
	}
	return err
}

// asVisitor gives a question the visitor's own standing, which a gateway in front of the app may demand too.
func (p *proxy) asVisitor(visit *http.Request, session string) visitor {
	standing := http.Header{"Authorization": visit.Header["Authorization"], "User-Agent": visit.Header["User-Agent"]}
	return visitor{header: p.withSession(standing, visit, session)}
}
