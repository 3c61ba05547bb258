package teamtest

import (
	"net/url"
	"regexp"

	"graft/fixtures/redmine"
	"graft/internal/api/membership"
	"graft/internal/api/page"
)

// JoinWithRedmine gives a member who has only a Redmine account, is signed in to the pane, and has an agent key.
func (s *Server) JoinWithRedmine(login string) *Person {
	s.t.Helper()
	p := s.Nobody()
	p.Login = login
	p.giveKey(membership.OpSignIn, redmine.KeyOf(login))
	p.AgentKey = p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Test"}).NewKey
	return p
}

// AddRedmine gives a member who is signed in the Redmine account with a key.
func (p *Person) AddRedmine(key string) {
	p.server.t.Helper()
	p.giveKey(membership.OpAddAccount, key)
}

func (p *Person) giveKey(op membership.Op, key string) {
	p.server.t.Helper()
	reply := p.Membership(membership.Request{Op: op, App: "redmine", Token: key})
	if reply.Member == nil {
		p.server.t.Fatalf("%s cannot give their Redmine key: %+v", p.Login, reply.Error)
	}
	p.Member = *reply.Member
}

var redmineFormToken = regexp.MustCompile(`name="authenticity_token" value="([^"]+)"`)

// LogInToRedmine logs the person in at the team's address of Redmine, as any of its users.
func (p *Person) LogInToRedmine(login string) {
	p.server.t.Helper()
	address := p.server.RedmineURL + "login"
	form := url.Values{"username": {login}, "password": {redmine.Password}}
	if token := redmineFormToken.FindSubmatch(p.Send("GET", address, nil).Body); token != nil {
		form.Set("authenticity_token", string(token[1]))
	}
	p.Send("POST", address, []byte(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// AskInRedmine sends a request of the page protocol from a page of Redmine.
func (p *Person) AskInRedmine(request page.Request) (reply page.Reply) {
	refusal := p.post(p.server.RedmineURL+"__graft/call", request, &reply, "Graft-Credential", p.Member.Key)
	reply.Error += refusal
	return reply
}
