package site

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Meter stands between Graft and Kanboard. Its URL takes the place of Kanboard's.
type Meter struct {
	URL   string
	Close func()

	kanboard http.Handler
	mu       sync.Mutex
	usage    Usage
}

// Usage is what Kanboard was asked.
type Usage struct {
	// Logins has the time of each call with a personal token, batched or not.
	Logins []time.Time
	// ReaderCalls counts those with the application token, and Pages the requests that are not for the API.
	ReaderCalls, Pages int
	// Busy is the time until each reply was whole, which bounds the processor time that it took.
	Busy time.Duration
}

// NewMeter listens on a free port.
func NewMeter(kanboard string) (*Meter, error) {
	direct, err := url.Parse(kanboard)
	if err != nil {
		return nil, err
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: direct.Scheme, Host: direct.Host})
	proxy.ErrorLog = log.New(io.Discard, "", 0) // Graft may hang up, and is told of any other failure
	m := &Meter{kanboard: proxy}
	server := httptest.NewServer(m)
	m.URL, m.Close = server.URL+direct.Path, server.Close
	return m, nil
}

func (m *Meter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	started, reply := time.Now(), httptest.NewRecorder()
	m.kanboard.ServeHTTP(reply, r)

	m.mu.Lock()
	m.usage.Busy += time.Since(started)
	calls := bytes.Count(body, []byte(`"method"`))
	switch name, _, _ := r.BasicAuth(); {
	case !strings.HasSuffix(r.URL.Path, "/jsonrpc.php"):
		m.usage.Pages++
	case name == "jsonrpc":
		m.usage.ReaderCalls += calls
	default:
		m.usage.Logins = append(m.usage.Logins, slices.Repeat([]time.Time{started}, calls)...)
	}
	m.mu.Unlock()
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // Graft may have hung up
}

// Take gives what was measured since the last call.
func (m *Meter) Take() (usage Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	usage, m.usage = m.usage, Usage{}
	return usage
}

// LoginsInBusiestMinute sorts the logins.
func (u Usage) LoginsInBusiestMinute() (most int) {
	slices.SortFunc(u.Logins, time.Time.Compare)
	first := 0
	for last, at := range u.Logins {
		for at.Sub(u.Logins[first]) >= time.Minute {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}
