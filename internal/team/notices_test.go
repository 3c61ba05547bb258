package team_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/owner"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
)

// hook is a webhook's server on this machine.
type hook struct {
	*httptest.Server
	down     atomic.Bool
	requests atomic.Int32
	mu       sync.Mutex
	taken    string
}

func newHook(t *testing.T) *hook {
	h := &hook{}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		if h.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.taken += string(must(io.ReadAll(r.Body)))
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *hook) text() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.taken
}

func (h *hook) allowed() teamtest.Options {
	return teamtest.Options{Settings: map[string]string{"channel_networks": h.Listener.Addr().String()}}
}

func (r rig) addChannel(p *teamtest.Person, name, kind string, settings channel.Settings) {
	r.t.Helper()
	if reply := p.Own(owner.Request{Op: owner.OpAddChannel, Channel: service.NewChannel{Name: name, Kind: kind, Settings: settings}}); reply.Error != "" {
		r.t.Fatal(reply.Error)
	}
}

func (r rig) pass() {
	r.t.Helper()
	r.Advance(time.Minute)
	if err := r.RunPass(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) addTask(project int64, title string) {
	r.App.As("sean").Call("createTask", kanboardtest.Params{"project_id": project, "title": title})
}

func TestAChannelReachesTheServersNetworkOnlyWhereAllowed(t *testing.T) {
	allowed, other := newHook(t), newHook(t)
	redirect := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer redirect.Close()
	options := allowed.allowed()
	options.Settings["channel_networks"] += ", " + redirect.Listener.Addr().String()
	r := newRig(t, options)
	zoe := r.Join("zoe")
	failureOf := func(name, kind string, settings channel.Settings) string {
		r.addChannel(zoe, name, kind, settings)
		channels := zoe.Own(owner.Request{Op: owner.OpTestChannel, ID: name}).Overview.Channels
		return string(must(json.Marshal(channels[len(channels)-1].Failure)))
	}
	const refused = "on the server's own network"
	r.wantText(failureOf("allowed", "webhook", channel.Settings{"url": allowed.URL}), "null")
	r.wantText(failureOf("by address", "webhook", channel.Settings{"url": other.URL}), refused)
	r.wantText(failureOf("by name", "slack", channel.Settings{"url": strings.Replace(other.URL, "127.0.0.1", "localhost", 1)}), refused)
	r.wantText(failureOf("mail", "email", channel.Settings{"server": other.Listener.Addr().String(), "from": "a@example.org", "to": "b@example.org"}), refused)
	r.wantText(failureOf("redirect", "webhook", channel.Settings{"url": redirect.URL}), "redirects")
	if allowed.requests.Load() != 1 || other.requests.Load() != 0 {
		t.Errorf("the allowed server got %d requests, and the other %d", allowed.requests.Load(), other.requests.Load())
	}
}

func TestEachMemberIsSentTheirOwnNoticesWithPublicLinks(t *testing.T) {
	h := newHook(t)
	r := newRig(t, h.allowed())
	for _, login := range []string{"dana", "sean"} {
		p := r.Join(login)
		p.Publish(watchOf("Of " + login))
		r.addChannel(p, "hook", "webhook", channel.Settings{"url": h.URL})
	}
	r.pass()
	r.addTask(sample.Hidden, "Not for dana")
	r.pass()
	for _, wanted := range []string{"Of sean", "Not for dana", r.URL + "?controller=TaskViewController", r.PaneURL + "#board=of-sean"} {
		r.wantText(h.text(), wanted)
	}
	if strings.Contains(h.text(), "Of dana") || strings.Contains(h.text(), r.App.URL) {
		t.Errorf("sent: %s", h.text())
	}
}

func TestALostProjectLeavesTheInboxTheOutboxAndTheReviews(t *testing.T) {
	h := newHook(t)
	r := newRig(t, h.allowed())
	zoe := r.Join("zoe")
	zoe.Publish(watchOf("Mine"))
	r.addChannel(zoe, "hook", "webhook", channel.Settings{"url": h.URL})
	r.pass()
	h.down.Store(true)
	r.addTask(sample.Website, "Secret task")
	r.addTask(sample.MobileApp, "Open task")
	r.pass()
	lost, kept := r.propose(zoe, 1, "Secret title"), r.propose(zoe, 2, "Open title")
	digest := zoe.Own(owner.Request{Op: owner.OpReview, ID: lost}).Review.Digest
	everything := func() string {
		return string(must(json.Marshal(zoe.Own(owner.Request{Op: owner.OpOverview})))) + zoe.Tool("graft_inbox", nil) + zoe.Tool("graft_reviews", nil)
	}
	r.wantText(everything(), "Secret task")

	r.App.As("sean").Call("removeProjectUser", kanboardtest.Params{"project_id": sample.Website, "user_id": sample.Zoe})
	r.Advance(time.Minute)
	if told := everything(); strings.Contains(told, "Secret") || strings.Contains(told, lost) || !strings.Contains(told, kept) {
		t.Errorf("zoe is told %s", told)
	}
	r.wantText(zoe.Own(owner.Request{Op: owner.OpConfirm, ID: lost, Digest: digest}).Error, "can no longer read")
	h.down.Store(false)
	zoe.Own(owner.Request{Op: owner.OpTestChannel, ID: "hook"})
	if sent := h.text(); strings.Contains(sent, "Secret") || !strings.Contains(sent, "Open task") {
		t.Errorf("sent: %s", sent)
	}

	r.App.As("sean").Call("addProjectUser", kanboardtest.Params{"project_id": sample.Website, "user_id": sample.Zoe})
	r.Advance(time.Minute)
	r.wantText(everything(), "Secret title")
}

func TestNothingWaitingIsSentOnceAccessIsLost(t *testing.T) {
	for name, lose := range map[string]func(*standin.Server){
		"disabled": func(k *standin.Server) { k.Edit(func(s *site.Site) { s.User("zoe").Disabled = true }) },
		"removed": func(k *standin.Server) {
			k.Edit(func(s *site.Site) { delete(s.Projects.Get(sample.Website).Members, sample.Zoe) })
		},
		"cannot be proved": func(k *standin.Server) {
			k.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHook(t)
			r := newRig(t, h.allowed())
			zoe := r.Join("zoe")
			r.addChannel(zoe, "hook", "webhook", channel.Settings{"url": h.URL})
			r.propose(zoe, 1, "Secret title")
			graft := zoe.Seat().Graft // as a server's passes hold it, with no request to check the member
			lose(r.App.Standin)
			r.Advance(time.Minute)
			_ = graft.RunPass(t.Context())
			if n := h.requests.Load(); n > 0 {
				t.Errorf("sent: %s", h.text())
			}
		})
	}
}

func TestAReviewThatOnlyNamesATaskOfALostProjectIsWithheldToo(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	dana := r.Join("dana")
	rename := func(task int) any { return map[string]any{"task": task, "action": "set_title", "title": "Renamed"} }
	r.wantText(dana.Tool("graft_propose", map[string]any{"changes": []any{rename(1), rename(4)}}), "you can only view")
	r.App.Standin.Edit(func(s *site.Site) { delete(s.Projects.Get(sample.ViewOnly).Members, sample.Dana) })
	r.Advance(time.Minute)
	if open := dana.Own(owner.Request{Op: owner.OpOverview}).Overview.Open; len(open) > 0 {
		t.Errorf("dana is shown %+v", open)
	}
}

func TestARunningServerDeliversForSomeoneWhoJoinsLater(t *testing.T) {
	h := newHook(t)
	options := h.allowed()
	options.Passes = true
	r := newRig(t, options)
	zoe := r.Join("zoe")
	r.addChannel(zoe, "hook", "webhook", channel.Settings{"url": h.URL})
	id := r.propose(zoe, 1, "Renamed")
	for deadline := time.Now().Add(time.Minute); h.text() == "" && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	r.wantText(h.text(), r.PaneURL+"#review="+id)
}
