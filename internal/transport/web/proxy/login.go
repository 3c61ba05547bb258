package proxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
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
