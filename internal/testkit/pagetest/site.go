package pagetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/page"
	"graft/internal/testkit/browsertest"
	"graft/internal/transport/web"
)

// Pane stands for the address of the owner's pane. Nothing is served there.
const Pane = "http://pane.invalid/"

// Site is a Kanboard as a browser reaches it.
type Site struct {
	// URL ends in the app's path, with its slash.
	URL string
}

// Proxy is a fixture's Kanboard with Graft in its pages.
type Proxy struct {
	Site
	fixture *Fixture
	running atomic.Pointer[http.Handler]
}

// Serve starts a proxy on loopback, until the test ends.
func (d *Fixture) Serve() *Proxy {
	p := &Proxy{fixture: d}
	p.Start()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := p.running.Load()
		if handler == nil {
			panic(http.ErrAbortHandler)
		}
		(*handler).ServeHTTP(w, r)
	}))
	d.t.Cleanup(server.Close)
	p.URL = server.URL + strings.TrimSuffix(d.Main().Pages.Base.Path, "/") + "/"
	return p
}

// Stop drops every request, as if the process had ended.
func (p *Proxy) Stop() { p.running.Store(nil) }

// Start serves at the same address, with no memory of an earlier run.
func (p *Proxy) Start() {
	handler, err := web.AppProxy(p.fixture.t.Context(), p.fixture.Graft, p.fixture.Main(), Pane)
	p.fixture.check(err)
	p.running.Store(&handler)
}

// LogIn logs a browser in as one of the cast, who then sees their dashboard.
func (s Site) LogIn(browser *browsertest.Page, user string) {
	browser.Go(s.URL)
	browser.Type("#form-username", user)
	browser.Submit("#form-password", standin.Password)
	browser.Wait("#dashboard, #form-code")
	if browsertest.Eval[bool](browser, `!deep("#dashboard")`) {
		browser.Submit("#form-code", kanboardtest.SecondFactor())
		browser.Wait("#dashboard")
	}
}

// Feature is the address of a feature that opens from the dashboard's sidebar.
func (s Site) Feature(id string) string { return page.Link(s.URL, id) }

// Board is the address of a project's board.
func (s Site) Board(project int64) string { return s.show("BoardView", "project", project) }

// Overview is the address of a project's overview.
func (s Site) Overview(project int64) string { return s.show("ProjectOverview", "project", project) }

// Task is the address of a task's page.
func (s Site) Task(task int64) string { return s.show("TaskView", "task", task) }

func (s Site) show(controller, key string, id int64) string {
	return fmt.Sprintf("%s?controller=%sController&action=show&%s_id=%d", s.URL, controller, key, id)
}
