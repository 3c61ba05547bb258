package teamtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"time"

	"github.com/chromedp/cdproto/network"

	"graft/fixtures/standin/sample"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/team"
	"graft/internal/testkit/browsertest"
)

// Person reaches a team's server over HTTP, with cookies of their own.
type Person struct {
	Login string
	// Token, Member and AgentKey are set by Join.
	Token    string
	Member   team.Member
	AgentKey string
	// Heard, if set, is given every reply.
	Heard func(request *http.Request, sent []byte, reply Reply)

	server *Server
	client *http.Client
}

// Reply is what a request got.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Nobody has no login anywhere.
func (s *Server) Nobody() *Person {
	jar, _ := cookiejar.New(nil) // it cannot fail
	client := &http.Client{Jar: jar, Timeout: 2 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
	return &Person{server: s, client: client}
}

var formToken = regexp.MustCompile(`name="csrf_token" value="([^"]+)"`)

// Visitor is logged in to Kanboard at the team's address, and has not joined.
func (s *Server) Visitor(login string) *Person {
	s.t.Helper()
	p := s.Nobody()
	p.Login = login
	p.LogIn()
	return p
}

// LogIn logs the person in to Kanboard.
func (p *Person) LogIn() {
	p.server.t.Helper()
	const login = "?controller=AuthController&action="
	token := formToken.FindSubmatch(p.Send("GET", p.server.URL+login+"login", nil).Body)
	if token == nil {
		p.server.t.Fatalf("%s is shown no login form", p.Login)
	}
	form := url.Values{"username": {p.Login}, "password": {passwordOf(p.Login)}, "csrf_token": {string(token[1])}}
	p.Send("POST", p.server.URL+login+"check", []byte(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

func passwordOf(login string) string {
	return cmp.Or(map[string]string{"admin": "admin"}[login], sample.Password)
}

// Join gives a member who is logged in to Kanboard and signed in to the pane, and has an agent key. Their Kanboard token is made anew.
func (s *Server) Join(login string) *Person {
	s.t.Helper()
	p := s.Visitor(login)
	p.Token = s.App.NewToken(login, passwordOf(login))
	p.SignIn()
	p.AgentKey = p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Test"}).NewKey
	return p
}

// SignIn signs the person in to the pane with their token.
func (p *Person) SignIn() {
	p.server.t.Helper()
	reply := p.Membership(membership.Request{Op: membership.OpSignIn, Login: p.Login, Token: p.Token})
	if reply.Member == nil {
		p.server.t.Fatalf("%s cannot sign in: %+v", p.Login, reply.Error)
	}
	p.Member = *reply.Member
}

// Seat gives the member's workspace, for what needs no HTTP.
func (p *Person) Seat() team.Seat {
	p.server.t.Helper()
	seat, err := p.server.ByKey(p.server.t.Context(), p.Member.Key)
	p.server.check(err)
	return seat
}

// Cookies gives those that the person would send to one of the server's addresses.
func (p *Person) Cookies(address string) []*http.Cookie {
	site, _ := url.Parse(address) // the server made it
	return p.client.Jar.Cookies(site)
}

// Open gives a browser the person's cookies, so that it is logged in to Kanboard and signed in to the pane.
func (p *Person) Open(browser *browsertest.Page) {
	for _, address := range []string{p.server.URL, p.server.PaneURL} {
		for _, cookie := range p.Cookies(address) {
			browsertest.Call(browser, network.SetCookie, network.SetCookieParams{URL: address, Name: cookie.Name, Value: cookie.Value})
		}
	}
}

// Send makes any request. Headers are names and values in turn.
func (p *Person) Send(method, address string, body []byte, headers ...string) Reply {
	p.server.t.Helper()
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	p.server.check(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := p.client.Do(request)
	p.server.check(err)
	defer response.Body.Close()
	reply := Reply{Status: response.StatusCode, Header: response.Header}
	reply.Body, err = io.ReadAll(response.Body)
	p.server.check(err)
	if p.Heard != nil {
		p.Heard(request, body, reply)
	}
	return reply
}

// post gives the text of a reply that is not JSON, such as a refusal.
func (p *Person) post(address string, request, reply any, headers ...string) (other string) {
	p.server.t.Helper()
	body, err := json.Marshal(request)
	p.server.check(err)
	got := p.Send("POST", address, body, append(headers, "Content-Type", "application/json")...)
	if json.Unmarshal(got.Body, reply) != nil {
		return http.StatusText(got.Status) + ": " + string(got.Body)
	}
	return ""
}

// Welcome asks what a page of Kanboard is to show.
func (p *Person) Welcome() (welcome page.Welcome) {
	p.post(p.server.URL+"__graft/welcome", nil, &welcome)
	return welcome
}

// Ask sends a request of the page protocol from a page of Kanboard.
func (p *Person) Ask(request page.Request) (reply page.Reply) {
	refusal := p.post(p.server.URL+"__graft/call", request, &reply, "Graft-Credential", p.Member.Key)
	reply.Error += refusal
	return reply
}

// Own sends a request of the owner's protocol from the pane.
func (p *Person) Own(request owner.Request) (reply owner.Reply) {
	refusal := p.post(p.server.PaneURL+"api", request, &reply, "Graft-Member", p.Member.Key)
	reply.Error += refusal
	return reply
}

// Membership sends a request about the person themselves from the pane.
func (p *Person) Membership(request membership.Request) (reply membership.Reply) {
	p.post(p.server.PaneURL+"membership", request, &reply, "Graft-Member", p.Member.Key)
	return reply
}

// MCP sends one request to /mcp with the person's agent key, and gives its result. That is empty after a refusal.
func (p *Person) MCP(method string, params any) json.RawMessage {
	var reply struct{ Result json.RawMessage }
	request := map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	p.post(p.server.PaneURL+"mcp", request, &reply, "Authorization", "Bearer "+p.AgentKey, "Accept", "application/json, text/event-stream")
	return reply.Result
}

// Tool calls a tool as the person's agent, and gives the text of its result. Arguments may be a json.RawMessage.
func (p *Person) Tool(name string, arguments any) string {
	var result struct{ Content []struct{ Text string } }
	_ = json.Unmarshal(p.MCP("tools/call", map[string]any{"name": name, "arguments": arguments}), &result) // a refusal has no content
	if len(result.Content) == 0 {
		return ""
	}
	return result.Content[0].Text
}

// Publish saves a blueprint as the person's agent, and gives the feature's id.
func (p *Person) Publish(document string) string {
	p.server.t.Helper()
	text := p.Tool("graft_publish", map[string]any{"spec": json.RawMessage(document)})
	var result struct {
		ID string `json:"feature_id"`
	}
	if json.Unmarshal([]byte(text), &result) != nil || result.ID == "" {
		p.server.t.Fatalf("%s cannot publish: %s", p.Login, text)
	}
	return result.ID
}
