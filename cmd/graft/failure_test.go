package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

func TestAWrongTokenDoesNotLockTheAccount(t *testing.T) {
	k := kanboardtest.New(t)
	u := newUser(t, k)
	wrong := u.with("GRAFT_KANBOARD_TOKEN=not-the-token")
	var atOnce sync.WaitGroup
	for range 10 {
		atOnce.Go(func() { wrong.fails("token", "show", releaseRoom) })
	}
	atOnce.Wait()
	for range 10 {
		wrong.fails("token", "show", releaseRoom)
	}
	if k.Standin != nil && k.Standin.Counts().Unauthorized != 1 {
		t.Errorf("%d failed logins", k.Standin.Counts().Unauthorized)
	}
	u.ok("show", releaseRoom)
}

func TestABrokenServerLeavesCachedDataWithItsAge(t *testing.T) {
	t.Parallel()
	for name, broken := range map[string]struct {
		reply http.HandlerFunc
		words string
	}{
		"another program": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>It works!</html>") }, "Kanboard"},
		"a redirect":      {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) }, "redirect"},
		"a failure":       {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, "502"},
		"no server":       {nil, "reach"},
	} {
		t.Run(name, func(t *testing.T) {
			k := kanboardtest.Standin(t, standin.Options{})
			var isBroken atomic.Bool
			front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if isBroken.Load() {
					broken.reply(w, r)
				} else {
					k.Standin.ServeHTTP(w, r)
				}
			}))
			defer front.Close()
			u := newUser(t, k).with("GRAFT_KANBOARD_URL=" + front.URL)
			u.ok("features", "import", releaseRoom)
			_, figures, _ := strings.Cut(u.ok("show", "release-room"), "## ")

			if isBroken.Store(true); broken.reply == nil {
				front.Close()
			}
			got := u.ok("show", "release-room", "--refresh")
			if !strings.HasPrefix(got, "Old data: last read") || !strings.Contains(got, broken.words) || !strings.HasSuffix(got, figures) {
				t.Errorf("with a cache:\n%s", got)
			}
			newUser(t, k).with("GRAFT_KANBOARD_URL="+front.URL).fails(broken.words, "show", releaseRoom)
		})
	}
}

func TestAPortInUseIsNamed(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	u := newUser(t, nil)
	u.fails("cannot use port "+port, "preview", "--port", port)
	u.fails("--pane-port", "serve", "--sample", "--open", "--port", "0", "--pane-port", port)
}
