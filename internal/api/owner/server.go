package owner

import (
	"context"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"

	"graft/internal/store"
	"graft/renderer"
	"graft/review"
)

//go:embed pane.html
var paneHTML []byte

// guardHeaders keep the pane out of frames and beyond the reach of a page that opened it.
var guardHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
}

// ServerOptions says where the pane lives.
type ServerOptions struct {
	// Home keeps the secret, so that links outlast a restart. Empty means a new secret each time.
	Home string
	// Address is the loopback host and port being listened on.
	Address string
}

// Server is the owner's web page and its API, on an origin of their own.
type Server struct {
	desk    Handler
	secret  string
	address string
	alias   string // the same port under the name localhost
	routes  *http.ServeMux

	life     context.Context
	appliers sync.WaitGroup
}

// NewServer serves desk to whoever holds the secret. It applies the reviews confirmed
// through it, whether or not their page stays open, until life ends.
func NewServer(life context.Context, desk Handler, options ServerOptions) (*Server, error) {
	_, port, err := net.SplitHostPort(options.Address)
	if err != nil {
		return nil, err
	}
	key, err := store.KeepSecret(options.Home, secretFile)
	if err != nil {
		return nil, fmt.Errorf("cannot keep the owner pane's secret: %w", err)
	}
	s := &Server{desk: desk, secret: key, address: options.Address, alias: "localhost:" + port, routes: http.NewServeMux(), life: life}
	s.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(paneHTML) })
	s.routes.HandleFunc("GET /owner.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, renderer.Bundles, "dist/owner.js")
	})
	s.routes.HandleFunc("GET /proof", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(proof(s.secret, s.address, r.FormValue("challenge")))
	})
	s.routes.HandleFunc("POST /api", s.serveAPI)
	return s, nil
}

// Link opens the pane and holds its secret. It is for the owner's terminal and browser only.
func (s *Server) Link() string { return secretLink(s.address, s.secret) }

// PublicLink is the pane's address alone, which an app's page may be given.
// It works in a browser that has opened Link before.
func (s *Server) PublicLink() string { return "http://" + s.address + "/" }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range guardHeaders {
		w.Header().Set(name, value)
	}
	switch origin := r.Header.Get("Origin"); {
	case r.Host != s.address && r.Host != s.alias:
		refuse(w, http.StatusForbidden, "the owner pane answers only at "+s.PublicLink())
	case origin != "" && origin != "http://"+r.Host:
		refuse(w, http.StatusForbidden, "the owner pane answers only its own page")
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if subtle.ConstantTimeCompare([]byte(given), []byte(s.secret)) != 1 {
		refuse(w, http.StatusUnauthorized, "open the owner pane by the link that graft printed when it started")
		return
	}
	var request Request
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, MaxRequestBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		refuse(w, http.StatusBadRequest, "cannot read the request: "+err.Error())
		return
	}
	answer(w, http.StatusOK, s.handle(r.Context(), request))
}

func (s *Server) handle(ctx context.Context, request Request) Reply {
	if request.Op != OpConfirm {
		return s.desk.Handle(ctx, request)
	}
	// A confirm outlives its request, so that a tab closed at that moment leaves nothing queued and undriven.
	reply := s.desk.Handle(s.life, request)
	if reply.Review != nil && reply.Review.State.Running() {
		// The ledger records whatever becomes of each item, an applier's own failure too.
		s.appliers.Go(func() { _, _ = s.desk.Owner.Apply(s.life, request.ID, review.UntilDone) })
	}
	return reply
}

// Wait returns once no review is being applied. After life has ended, that is when the write on its way is recorded.
// Call it when requests have stopped.
func (s *Server) Wait() { s.appliers.Wait() }

func refuse(w http.ResponseWriter, status int, reason string) {
	answer(w, status, Reply{Error: reason})
}

func answer(w http.ResponseWriter, status int, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only when the browser has gone
}
