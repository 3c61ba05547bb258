package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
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
	rest := slices.DeleteFunc(cookiePairs(visit), func(pair string) bool { return holdsLogin(s.session, pair) || s.isOtherLogin(pair) })
	setCookiePairs(header, append([]string{session}, rest...))
	return header
}

// askLogin asks whether a visitor's login is finished: an error page shows its user's header while the second factor is still awaited.
// The status alone does not tell, since a user who has just been disabled gets an empty 200.
func (s site) askLogin(ctx context.Context, as visitor) error {
	body, err := s.ask(ctx, s.forStatus(as), s.session.Status)
	text := strings.TrimSpace(string(body))
	switch {
	case err != nil:
		return err
	case text == "":
		return errLoggedOut
	case strings.HasSuffix(text, s.session.StatusText):
		return nil
	}
	return errNoAnswer // such as a notice of maintenance
}

func (s site) forStatus(as visitor) visitor {
	as.header = as.header.Clone()
	for name, value := range s.session.StatusHeaders {
		as.header.Set(name, value)
	}
	return as
}

// askWho asks who a visitor is. It asks for the status first, since the app would take
// a logged-out visit to a page as the place to return to.
func (s site) askWho(ctx context.Context, as visitor) (User, error) {
	if s.session.Status == s.session.Page {
		as = s.forStatus(as)
	} else if err := s.askLogin(ctx, as); err != nil {
		return User{}, err
	}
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
	if s.changesLogin(answer) { // the answer is about another session
		return http.StatusUnauthorized, nil, nil
	}
	body, err = io.ReadAll(io.LimitReader(answer.Body, maxHeaderBytes))
	return answer.StatusCode, body, err
}
