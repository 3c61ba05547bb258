package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// network stands between a connector and its app's server.
type network struct {
	address string
	secrets []string

	mu       sync.Mutex
	requests int
	meddle   meddler
}

// meddler answers the nth request, from 1, in the app's place or around it.
type meddler func(n int, w http.ResponseWriter, r *http.Request)

// serve gives a network with no address if there is no app to serve.
func serve(t testing.TB, app http.Handler, secrets []string) *network {
	n := &network{secrets: secrets}
	if app == nil {
		return n
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		n.requests++
		count, meddle := n.requests, n.meddle
		n.mu.Unlock()
		if meddle == nil {
			app.ServeHTTP(w, r)
			return
		}
		meddle(count, w, r)
	}))
	t.Cleanup(server.Close)
	n.address = server.URL
	return n
}

// reset counts from 0 again, and hands each request to meddle unless that is nil.
func (n *network) reset(meddle meddler) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.requests, n.meddle = 0, meddle
}

func (n *network) count() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.requests
}

// The ways in which a request fails. Some repeat the secrets, as a careless error page may.
const (
	serverError = iota
	signOnPage
	halfAnAnswer
	kindsOfFailure
)

func (n *network) fail(kind int, app http.Handler, w http.ResponseWriter, r *http.Request) {
	switch kind {
	case serverError:
		http.Error(w, fmt.Sprint("Failed for ", n.secrets), http.StatusInternalServerError)
	case signOnPage:
		fmt.Fprint(w, "<html>Sign on, ", n.secrets, "</html>")
	default:
		whole := httptest.NewRecorder()
		app.ServeHTTP(whole, r)
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
	}
}
