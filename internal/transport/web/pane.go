package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-resty/resty/v2"

	"graft/internal/api/owner"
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

const (
	// paneSecretFile holds the pane's secret within a home. Deleting it ends every link at the next start.
	paneSecretFile = "owner-secret"
	maxProofBytes  = 1 << 10
	proofTimeout   = 3 * time.Second
)

// Pane is the owner's web page and its API, on an origin of their own.
type Pane struct {
	handler owner.Handler
	secret  string
	address string
	alias   string // the same port under the name localhost
	routes  *http.ServeMux

	life     context.Context
	appliers sync.WaitGroup
}

// NewPane answers at a loopback host and port, to whoever holds the secret that the home keeps.
// It applies the reviews confirmed through it, whether or not their page stays open, until life ends.
func NewPane(life context.Context, handler owner.Handler, home, address string) (*Pane, error) {
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	key, err := store.KeepSecret(home, paneSecretFile)
	if err != nil {
		return nil, fmt.Errorf("cannot keep the owner pane's secret: %w", err)
	}
	p := &Pane{handler: handler, secret: key, address: address, alias: "localhost:" + port, routes: http.NewServeMux(), life: life}
	p.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(paneHTML) })
	p.routes.HandleFunc("GET /owner.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, renderer.Bundles, "dist/owner.js")
	})
	p.routes.HandleFunc("GET /proof", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(proof(p.secret, p.address, r.FormValue("challenge")))
	})
	p.routes.HandleFunc("POST /api", p.serveAPI)
	return p, nil
}

// Link opens the pane and holds its secret. It is for the owner's terminal and browser only.
func (p *Pane) Link() string { return secretLink(p.address, p.secret) }

// PublicLink is the pane's address alone, which an app's page may be given.
// It works in a browser that has opened Link before.
func (p *Pane) PublicLink() string { return "http://" + p.address + "/" }

func (p *Pane) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range guardHeaders {
		w.Header().Set(name, value)
	}
	origin := r.Header.Get("Origin")
	switch {
	case r.Host != p.address && r.Host != p.alias:
		refuse(w, http.StatusForbidden, "the owner pane answers only at "+p.PublicLink())
	case origin != "" && origin != "http://"+r.Host:
		refuse(w, http.StatusForbidden, "the owner pane answers only its own page")
	default:
		p.routes.ServeHTTP(w, r)
	}
}

func (p *Pane) serveAPI(w http.ResponseWriter, r *http.Request) {
	given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if subtle.ConstantTimeCompare([]byte(given), []byte(p.secret)) != 1 {
		refuse(w, http.StatusUnauthorized, "open the owner pane by the link that graft printed when it started")
		return
	}
	var request owner.Request
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, owner.MaxRequestBytes+owner.MaxUploadBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		refuse(w, http.StatusBadRequest, "cannot read the request: "+err.Error())
		return
	}
	if decoder.InputOffset()-int64(len(request.Upload)) > owner.MaxRequestBytes {
		refuse(w, http.StatusBadRequest, "the request is too large")
		return
	}
	answer(w, http.StatusOK, p.handle(r.Context(), request))
}

func (p *Pane) handle(ctx context.Context, request owner.Request) owner.Reply {
	if request.Op != owner.OpConfirm {
		return p.handler.Handle(ctx, request)
	}
	// A confirm outlives its request, so that a tab closed at that moment leaves nothing queued and undriven.
	reply := p.handler.Handle(p.life, request)
	if reply.Review != nil && reply.Review.State.Running() {
		// The ledger records whatever becomes of each item, an applier's own failure too.
		p.appliers.Go(func() { _, _ = p.handler.Owner.Apply(p.life, request.ID, review.UntilDone) })
	}
	return reply
}

// Wait returns once no review is being applied. After life has ended, that is when the write on its way is recorded.
// Call it when requests have stopped.
func (p *Pane) Wait() { p.appliers.Wait() }

func refuse(w http.ResponseWriter, status int, reason string) {
	answer(w, status, owner.Reply{Error: reason})
}

func answer(w http.ResponseWriter, status int, reply owner.Reply) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply) // it fails only when the browser has gone
}

// FindPane reports whether address is served by this home's pane, and gives the link to it.
// Whatever listens there must prove that it knows the secret, and is told nothing.
func FindPane(ctx context.Context, home, address string) (link string, ok bool) {
	key, err := store.ReadSecret(home, paneSecretFile)
	if err != nil {
		return "", false
	}
	challenge := rand.Text()
	client := resty.New().SetTimeout(proofTimeout).SetRedirectPolicy(resty.NoRedirectPolicy()).SetResponseBodyLimit(maxProofBytes)
	reply, err := client.R().SetContext(ctx).SetQueryParam("challenge", challenge).Get("http://" + address + "/proof")
	if err != nil || !hmac.Equal(reply.Body(), proof(key, address, challenge)) {
		return "", false
	}
	return secretLink(address, key), true
}

// proof covers the address, so that a stranger on one port cannot pass on the answer of a pane on another.
func proof(key, address, challenge string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "%s\n%s", address, challenge)
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// secretLink puts the secret in the fragment, which a browser sends to no server.
func secretLink(address, key string) string {
	return "http://" + address + "/#key=" + key
}
