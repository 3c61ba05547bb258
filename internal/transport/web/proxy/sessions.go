package proxy

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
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

const (
	// statusTimeout bounds the question of whether a login is finished.
	statusTimeout = 15 * time.Second
	// statusTries and statusPause bound how often it is asked while the app answers with a server error.
	statusTries = 4
	statusPause = 100 * time.Millisecond
	// maxStatusBytes bounds what is read of the answer about a login.
	maxStatusBytes = 1 << 10
)

// checkLogin asks the app whether a session's login is finished:
// an error page shows its user's header while the second factor is still awaited.
// The status alone does not tell, since a user who has just been disabled gets an empty 200.
// It asks again after a server error, which is how an app on SQLite answers while another request writes.
func (p *proxy) checkLogin(visit *http.Request, session string) error {
	ctx, cancel := context.WithTimeout(visit.Context(), statusTimeout)
	defer cancel()
	status, text, err := p.loginStatus(ctx, visit, session)
	for try := 1; try < statusTries && status >= http.StatusInternalServerError; try++ {
		time.Sleep(statusPause)
		status, text, err = p.loginStatus(ctx, visit, session)
	}
	if err == nil && (status != http.StatusOK || !strings.HasSuffix(text, p.Slots.Session.StatusText)) {
		return fmt.Errorf("the app does not count its visitor as logged in (%d %s)", status, http.StatusText(status))
	}
	return err
}

func (p *proxy) loginStatus(ctx context.Context, visit *http.Request, session string) (status int, text string, err error) {
	question, err := http.NewRequestWithContext(ctx, http.MethodGet, p.Upstream.String()+p.Slots.Session.Status, nil)
	if err != nil {
		return 0, "", err
	}
	p.askAs(question, visit, session)
	answer, err := p.Transport.RoundTrip(question)
	if err != nil {
		return 0, "", err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxStatusBytes))
	return answer.StatusCode, strings.TrimSpace(string(body)), err
}

// askAs gives a question the visitor's own standing, which a gateway in front of the app may demand too.
// It leaves out the cookie with which the app would start another session and answer for that one.
func (p *proxy) askAs(question, visit *http.Request, session string) {
	for _, name := range []string{"Authorization", "User-Agent"} {
		question.Header[name] = visit.Header[name]
	}
	for name, value := range p.Slots.Session.StatusHeaders {
		question.Header.Set(name, value)
	}
	question.AddCookie(&http.Cookie{Name: p.Slots.Session.Cookie, Value: session})
	for _, cookie := range visit.Cookies() {
		if cookie.Name != p.Slots.Session.Cookie && cookie.Name != p.Slots.Session.Remember {
			question.AddCookie(cookie)
		}
	}
}
