package service_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/xslices"
)

type params = kanboardtest.Params

// watchRig is a home, and a stand-in Kanboard with two empty projects. Both run by one simulated clock.
type watchRig struct {
	*testing.T
	*kanboardtest.Target
	*setup.Graft
	home     string
	settings map[string]string
	clock    *standin.Clock
	web, app *kanboardtest.Project
}

func newWatchRig(t *testing.T) *watchRig {
	t.Parallel()
	r := &watchRig{T: t, home: t.TempDir(), clock: standin.NewClock(time.Date(2099, 3, 2, 12, 0, 0, 0, time.UTC))} // a Monday
	r.Target = kanboardtest.Standin(t, standin.Options{Now: r.clock.Now, Data: func(now time.Time) *site.Site {
		s := sample.Cast(now)
		for project := sample.Website; project <= sample.ViewOnly; project++ {
			delete(s.Projects.Get(project).Members, sample.Dana)
		}
		return s
	}})
	r.web, r.app = r.NewProject(), r.NewProject()
	r.after(0)
	t.Cleanup(func() { r.Close() })
	return r
}

// after moves the clock on, and goes on as a new process would.
func (r *watchRig) after(wait time.Duration) *watchRig {
	r.clock.Advance(wait)
	if r.Graft != nil {
		r.Close()
	}
	var err error
	r.Graft, err = setup.Open(r.Context(), setup.Options{
		Home: r.home, Settings: r.settings, Anew: true, ViewTime: r.clock.Now(), Accounts: setup.Accounts{"kanboard": {URL: r.URL, User: r.User, Token: r.Token}},
	})
	r.must(err)
	return r
}

func (r *watchRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// watched is a blueprint whose queries end in one called q. Its keys after the watches may be given too.
func watched(queries, watches string, more ...string) []byte {
	return fmt.Appendf(nil, `{"version": 1, "title": "Launch", "app": "kanboard", "queries": [%s],
		"widgets": [{"id": "list", "type": "table", "query": "q"}], "watches": [%s] %s}`, queries, watches, strings.Join(more, ""))
}

const (
	urgentTasks = `{"id": "q", "from": "open_tasks", "where": "priority == 3"}`
	tellOfRows  = `{"id": "w", "title": "News", "query": "q"}`
)

var urgent = params{"priority": 3}

// publish saves the feature launch, or its next revision.
func (r *watchRig) publish(document []byte) *service.ViewResult {
	r.Helper()
	p := service.Publication{Document: document}
	if saved, err := r.Saved(r.Context(), "launch"); err == nil {
		p.ID, p.Base = saved.ID, saved.Revision
	}
	_, result, err := r.Publish(r.Context(), p)
	r.must(err)
	return result
}

func (r *watchRig) manage(c service.Command) {
	r.Helper()
	c.ID = "launch"
	_, err := r.Manage(r.Context(), c)
	r.must(err)
}

func (r *watchRig) update(task int64, fields params) {
	r.Helper()
	all := params{"id": task}
	for name, value := range fields {
		all[name] = value
	}
	r.clock.Advance(5 * time.Second)
	r.Call("updateTask", all)
}

// tick makes a pass a minute later, and checks that its news has exactly one notice with each of these words, in order.
func (r *watchRig) tick(want ...string) (news []store.Notice) {
	r.Helper()
	r.must(r.after(time.Minute).RunPass(r.Context()))
	r.must(r.TellNews(r.Context(), func(told []store.Notice) error { news = told; return nil }))
	got := xslices.Map(news, func(n store.Notice) string { return string(n.Kind) + ": " + n.Text })
	if !slices.EqualFunc(got, want, strings.Contains) {
		r.Fatalf("the news is %q, not %q", got, want)
	}
	return news
}

func (r *watchRig) inbox(filter store.NoticeFilter) *service.Inbox {
	r.Helper()
	inbox, err := r.Inbox(r.Context(), filter)
	r.must(err)
	return inbox
}

// fail makes the calls about a project fail, or all calls for nil, until the function returned is called.
func (r *watchRig) fail(project *kanboardtest.Project) (mend func()) {
	r.Standin.SetFaults(func(request api.Request) standin.Fault {
		about := func(c api.Call) bool {
			return project == nil || c.Method != "createTask" && fmt.Sprint(c.Params["project_id"]) == fmt.Sprint(project.ID)
		}
		if slices.ContainsFunc(request.Calls(), about) {
			return standin.Fault{Kind: standin.StatusBeforeCommit, Status: http.StatusInternalServerError}
		}
		return standin.Fault{}
	})
	return func() { r.Standin.SetFaults(nil) }
}

func (r *watchRig) setRole(project *kanboardtest.Project, role string) {
	r.Standin.Edit(func(s *site.Site) { s.Projects.Get(project.ID).Members[sample.Dana] = role })
}
