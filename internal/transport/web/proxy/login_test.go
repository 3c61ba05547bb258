package proxy_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestTheLoginIsCheckedOnlyOnceItsPageHasEnded(t *testing.T) {
	asked := make(chan struct{}, 1)
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("action") == "status" {
			asked <- struct{}{}
			fmt.Fprint(w, "OK")
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, document(header(profileLink(dana))))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-asked:
			t.Error("asked while the page was being made")
		case <-time.After(200 * time.Millisecond):
		}
		fmt.Fprint(w, "the end")
	})
	if markup := s.get("/kb/", "dana"); !strings.Contains(markup, "data-graft") || !strings.HasSuffix(markup, "the end") {
		t.Error(markup)
	}
}

func TestABusyAppIsAskedAboutTheLoginAgain(t *testing.T) {
	for failures, want := range map[int32]bool{2: true, 100: false} {
		var asked atomic.Int32
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get("action") == "status" && asked.Add(1) <= failures {
				http.Error(w, "database is locked", http.StatusInternalServerError)
				return
			}
			app(w, r)
		})
		if got := strings.Contains(s.get("/kb/", "dana"), "data-graft"); got != want {
			t.Errorf("after %d failures the page has its script: %t", failures, got)
		}
	}
}
