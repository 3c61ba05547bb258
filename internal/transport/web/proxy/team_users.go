package proxy

import (
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// answerLifetime is how long the app's word on a session stands. A logout that passes the proxy ends it at once.
	answerLifetime = 2 * time.Minute
	// loginLifetime is how long after a login it still counts as new.
	loginLifetime = time.Minute
	// sessionLifetime is how long a session that is not asked about is remembered.
	sessionLifetime = 12 * time.Hour
)

// users remembers whom the app has named for each session, by the id of its login.
type users struct {
	now      func() time.Time
	mu       sync.Mutex
	sessions map[string]*userSession
	swept    time.Time
}

type userSession struct {
	// asking is held while the app is asked, so that the requests of one browser share a question.
	asking sync.Mutex
	// The rest is guarded by users.mu.
	user            User
	answered, until time.Time
	loggedIn        time.Time
}

func newUsers(now func() time.Time) *users {
	return &users{now: now, sessions: map[string]*userSession{}}
}

// find gives the record of a session, which it makes if need be.
func (u *users) find(login string) *userSession {
	u.mu.Lock()
	defer u.mu.Unlock()
	now := u.now()
	if now.Sub(u.swept) > loginLifetime {
		maps.DeleteFunc(u.sessions, func(_ string, s *userSession) bool { return now.After(s.until) })
		u.swept = now
	}
	if u.sessions[login] == nil {
		u.sessions[login] = &userSession{until: now.Add(loginLifetime)}
	}
	return u.sessions[login]
}

// begin notes that the app has just given a browser this session, in answer to a form.
func (u *users) begin(login string) {
	s := u.find(login)
	u.mu.Lock()
	defer u.mu.Unlock()
	s.loggedIn = u.now()
}

// end forgets a session. An answer about it that is on its way is then not kept.
func (u *users) end(login string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.sessions, login)
}

// has says whether a session is remembered at all.
func (u *users) has(login string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.sessions[login] != nil
}

// isKnown says whether the app has named this session's user, however long ago.
func (u *users) isKnown(login string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	s := u.sessions[login]
	return s != nil && s.user.ID != 0
}

// get gives a session's user, and calls ask unless the app has answered lately and that answer still holds.
// isNew is true once after a login.
func (u *users) get(login string, holds func(User) bool, ask func() (User, error)) (user User, isNew bool, err error) {
	s := u.find(login)
	s.asking.Lock()
	defer s.asking.Unlock()
	u.mu.Lock()
	user, age := s.user, u.now().Sub(s.answered)
	u.mu.Unlock()
	if age < answerLifetime && holds(user) {
		return user, false, nil
	}
	if user, err = ask(); err != nil {
		return User{}, false, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	now := u.now()
	isNew = now.Sub(s.loggedIn) < loginLifetime
	s.user, s.answered, s.until, s.loggedIn = user, now, now.Add(sessionLifetime), time.Time{}
	return user, isNew, nil
}

// userOf learns from the app whose session a request has.
func (p *Team) userOf(r *http.Request) (User, error) {
	session := p.sessionOf(r)
	if session == "" {
		return User{}, errLoggedOut
	}
	login := p.logins.id(session)
	holds := func(known User) bool { return !p.changesCookie() || p.logins.userOf(session) == known.ID }
	user, isNew, err := p.users.get(login, holds, func() (User, error) {
		user, err := p.askWho(r.Context(), p.asVisitor(r, session))
		if err == nil && p.changesCookie() {
			p.logins.prove(session, user.ID)
		}
		return user, err
	})
	if errors.Is(err, errLoggedOut) {
		p.users.end(login)
	}
	if isNew && p.options.LoggedIn != nil {
		p.options.LoggedIn(r.Context(), user)
	}
	return user, err
}

// shapingHeaders start the names of the headers that describe a request's body, or choose the form of its answer.
var shapingHeaders = []string{"Accept", "Connection", "Content-", "Expect", "Graft-", "If-", "Range", "Upgrade", "X-Requested-With"}

// asVisitor keeps every other header. A gateway may name the user in one, and the app ends a session that comes without it.
func (p *Team) asVisitor(visit *http.Request, session string) visitor {
	header := visit.Header.Clone()
	for _, start := range shapingHeaders {
		maps.DeleteFunc(header, func(name string, _ []string) bool { return strings.HasPrefix(name, start) })
	}
	return visitor{header: p.withSession(header, visit, session), host: p.hostFor(visit)}
}
