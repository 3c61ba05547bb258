package owner_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/engine/widget"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/site"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/testkit/pagetest"
	"graft/internal/transport/web"
	"graft/review"
)

// rig is a pane over a home of its own, and a project in a Kanboard.
type rig struct {
	*setup.Graft
	t        *testing.T
	kanboard *kanboardtest.Target
	project  *kanboardtest.Project
	pane     *web.Pane
	address  string
}

func newRig(t *testing.T) *rig { return rigOn(t, kanboardtest.Standin(t, standin.Options{})) }

func rigOn(t *testing.T, k *kanboardtest.Target) *rig {
	t.Helper()
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	if err != nil {
		t.Fatal(err)
	}
	if k.Standin != nil {
		k.Standin.Edit(func(s *site.Site) { s.User(k.User).Theme, s.User(k.User).Zone = "auto", tokyo })
	}
	r := &rig{Graft: pagetest.New(t, k).Graft, t: t, kanboard: k, project: k.NewProject()}
	r.pane, r.address = servePane(t, r.Graft)
	r.call(owner.Request{Op: owner.OpSetWait, Seconds: 0})
	return r
}

func servePane(t *testing.T, graft *setup.Graft) (*web.Pane, string) {
	t.Helper()
	listener := httptest.NewUnstartedServer(nil)
	address := listener.Listener.Addr().String()
	life, end := context.WithCancel(context.Background())
	pane, err := web.NewPane(life, owner.Handler{Owner: graft.Owner}, graft.Home, address)
	if err != nil {
		t.Fatal(err)
	}
	listener.Config.Handler = pane
	listener.Start()
	t.Cleanup(func() {
		listener.Close()
		end()
		pane.Wait()
	})
	return pane, address
}

func secretOf(pane *web.Pane) string {
	_, secret, _ := strings.Cut(pane.Link(), "#key=")
	return secret
}

// request is what the pane's own page would send.
func (r *rig) request(body owner.Request) *http.Request {
	text, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.pane.PublicLink()+"api", bytes.NewReader(text))
	request.Header.Set("Authorization", "Bearer "+secretOf(r.pane))
	request.Header.Set("Origin", "http://"+r.address)
	return request
}

func (r *rig) send(request *http.Request) (int, http.Header, []byte) {
	r.t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		r.t.Fatal(err)
	}
	return response.StatusCode, response.Header, body
}

func (r *rig) try(request owner.Request) (reply owner.Reply) {
	r.t.Helper()
	_, _, body := r.send(r.request(request))
	if err := json.Unmarshal(body, &reply); err != nil {
		r.t.Fatalf("%v in %s", err, body)
	}
	return reply
}

func (r *rig) call(request owner.Request) owner.Reply {
	r.t.Helper()
	reply := r.try(request)
	if reply.Error != "" {
		r.t.Fatalf("%s: %s", request.Op, reply.Error)
	}
	return reply
}

func reassign(task, to int64) blueprint.Change {
	return blueprint.Change{Action: "reassign", Record: blueprint.NumberID(task), Values: map[string]any{"owner": float64(to)}}
}

func (r *rig) propose(reason string, changes ...blueprint.Change) *review.Review {
	r.t.Helper()
	proposed, err := r.ProposeSelected(r.t.Context(), "", service.Selected{Resolved: widget.Resolved{Changes: changes}}, reason)
	if err != nil {
		r.t.Fatal(err)
	}
	return r.call(owner.Request{Op: owner.OpReview, ID: proposed.ID}).Review
}

func (r *rig) publish(publication service.Publication) string {
	r.t.Helper()
	feature, _, err := r.Publish(r.t.Context(), publication)
	if err != nil {
		r.t.Fatal(err)
	}
	return feature.ID
}

func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("never true: %s", what)
		}
	}
}

func (r *rig) awaitState(id string, want review.State) {
	r.t.Helper()
	r.until("the review is "+string(want), func() bool { return r.call(owner.Request{Op: owner.OpReview, ID: id}).Review.State == want })
}

func (r *rig) wantOwner(task, want int64) {
	r.t.Helper()
	if got := r.kanboard.Task(task).Get("owner_id").Int(); got != want {
		r.t.Errorf("task %d belongs to %d, want %d", task, got, want)
	}
}

// addTasks adds unowned tasks, and then starts counting writes.
func (r *rig) addTasks(titles ...string) []int64 {
	ids := make([]int64, len(titles))
	for i, title := range titles {
		ids[i] = r.project.AddTask(title, nil)
	}
	if r.kanboard.Standin != nil {
		r.kanboard.Standin.ResetLog()
	}
	return ids
}

func (r *rig) wantWrites(want int) {
	r.t.Helper()
	if got := r.kanboard.Standin.WritesSent(); len(got) != want {
		r.t.Errorf("%d writes were sent, want %d: %v", len(got), want, got)
	}
}
