package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// questionTimeout bounds one question about a visitor.
	questionTimeout = 15 * time.Second
	// questionTries and questionPause bound how often it is asked while the app answers with a server error.
	questionTries = 4
	questionPause = 100 * time.Millisecond
)

var (
	errLoggedOut = errors.New("the app does not count its visitor as logged in")
	errNoAnswer  = errors.New("the app did not say who its visitor is")
)

// visitor is how a question to the app is sent, so that the app takes it for one of a browser's own requests.
type visitor struct {
	header http.Header
	// host is empty for that of the app's address.
	host string
}

// withSession gives headers a visitor's cookies, with this session. It leaves out the cookie
// with which the app would start another session and answer for that one.
func (s site) withSession(header http.Header, visit *http.Request, session string) http.Header {
	question := http.Request{Header: header}
	header.Del("Cookie")
	question.AddCookie(&http.Cookie{Name: s.session.Cookie, Value: session})
	for pair := range strings.SplitSeq(strings.Join(visit.Header.Values("Cookie"), ";"), ";") {
		if name := cookieName(pair); name != "" && name != s.session.Cookie && name != s.session.Remember {
			header.Set("Cookie", header.Get("Cookie")+"; "+strings.TrimSpace(pair))
		}
	}
	return header
}

// askLogin asks whether a visitor's login is finished.
// The status alone does not tell, since a user who has just been disabled gets an empty 200.
func (s site) askLogin(ctx context.Context, as visitor) error {
	as.header = as.header.Clone()
	for name, value := range s.session.StatusHeaders {
		as.header.Set(name, value)
	}
	body, err := s.ask(ctx, as, s.session.Status)
	text := strings.TrimSpace(string(body))
	switch {
	case err != nil || strings.HasSuffix(text, s.session.StatusText):
		return err
	case text == "":
		return errLoggedOut
	}
	return errNoAnswer // such as a notice of maintenance
}

// askUser asks who a visitor is. Call it after askLogin, since the app would take
// a logged-out visit to a page as the place to return to.
func (s site) askUser(ctx context.Context, as visitor) (User, error) {
	markup, err := s.ask(ctx, as, s.session.Page)
	if err != nil {
		return User{}, err
	}
	user := User{ID: s.header.read(bytes.NewReader(markup)).user, Name: s.header.nameIn(markup)}
	if user.ID == 0 || user.Name == "" {
		return User{}, errNoAnswer
	}
	return user, nil
}

// ask fetches one of the app's pages. It asks again after a server error, which is how an app on SQLite answers while another request writes.
func (s site) ask(ctx context.Context, as visitor, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, questionTimeout)
	defer cancel()
	status, body, err := s.askOnce(ctx, as, path)
	for try := 1; try < questionTries && status >= http.StatusInternalServerError; try++ {
		time.Sleep(questionPause)
		status, body, err = s.askOnce(ctx, as, path)
	}
	switch {
	case err != nil || status == http.StatusOK:
		return body, err
	case status == http.StatusUnauthorized || status == http.StatusFound:
		return nil, errLoggedOut
	}
	return nil, fmt.Errorf("%w (%d %s)", errNoAnswer, status, http.StatusText(status))
}

func (s site) askOnce(ctx context.Context, as visitor, path string) (status int, body []byte, err error) {
	question, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address.String()+path, nil)
	if err != nil {
		return 0, nil, err
	}
	question.Header, question.Host = as.header, as.host
	answer, err := s.transport.RoundTrip(question)
	if err != nil {
		return 0, nil, err
	}
	defer answer.Body.Close()
	answer.Request = question
	if s.sessionAfter(answer) != s.sessionOf(question) { // the answer is about another session
		return http.StatusUnauthorized, nil, nil
	}
	body, err = io.ReadAll(io.LimitReader(answer.Body, maxHeaderBytes))
	return answer.StatusCode, body, err
}
