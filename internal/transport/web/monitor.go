package web

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"graft/connectors"
)

// checkTimeout bounds each check of health.
const checkTimeout = 2 * time.Second

// monitor is the handler of the private port. It tells figures, and names no person, project or feature.
func (s *TeamServer) monitor() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /health", s.serveHealth)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !connectors.IsLoopback(&url.URL{Host: r.Host}) {
			http.Error(w, "This port answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

// checks say whether each part works. The main app's is "proxy", and any other's has its name too.
func (s *TeamServer) checks() map[string]func(context.Context) error {
	checks := map[string]func(context.Context) error{"database": s.team.Server().CheckDatabase}
	for i, app := range s.team.Server().Apps() {
		name := "proxy"
		if i > 0 {
			name += "_" + app.Name
		}
		checks[name] = s.proxies[app.Name].Health
	}
	return checks
}

// passes gives up on a check that hangs, as one does on a disk that has stalled.
func passes(ctx context.Context, check func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- check(ctx) }()
	select {
	case err := <-result:
		return err == nil
	case <-ctx.Done():
		return false
	}
}

func (s *TeamServer) serveHealth(w http.ResponseWriter, r *http.Request) {
	status, results := http.StatusOK, map[string]string{}
	for name, check := range s.checks() {
		results[name] = "ok"
		if !passes(r.Context(), check) {
			status, results[name] = http.StatusServiceUnavailable, "failing"
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(results) // it fails only when the caller has gone
}
