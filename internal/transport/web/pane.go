package web

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/hex"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"

	"graft/internal/api/owner"
	"graft/internal/store"
	"graft/renderer"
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
	*confirmer
	handler owner.Handler
	secret  string
	address string
	alias   string // the same port under the name localhost
	routes  *http.ServeMux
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
	p := &Pane{confirmer: &confirmer{life: life}, handler: handler, secret: key, address: address, alias: "localhost:" + port, routes: pageRoutes(paneHTML)}
	p.routes.HandleFunc("GET /proof", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(proof(p.secret, p.address, r.FormValue("challenge")))
	})
	p.routes.Handle("POST /api", p.forOwner(http.HandlerFunc(p.serveAPI)))
	return p, nil
}

// pageRoutes serves a pane's page and its script, which hold nothing of anyone's.
func pageRoutes(html []byte) *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(html) })
	routes.HandleFunc("GET /owner.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, renderer.Bundles, "dist/owner.js")
	})
	return routes
}

func setGuardHeaders(w http.ResponseWriter) {
	for name, value := range guardHeaders {
		w.Header().Set(name, value)
	}
}

// Link opens the pane and holds its secret. It is for the owner's terminal and browser only.
func (p *Pane) Link() string { return secretLink(p.address, p.secret) }

// PublicLink is the pane's address alone, which an app's page may be given.
// It works in a browser that has opened Link before.
func (p *Pane) PublicLink() string { return "http://" + p.address + "/" }

func (p *Pane) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setGuardHeaders(w)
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

// forOwner passes on only the requests that hold the pane's secret.
func (p *Pane) forOwner(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if subtle.ConstantTimeCompare([]byte(given), []byte(p.secret)) != 1 {
			refuse(w, http.StatusUnauthorized, "open the owner pane by the link that graft printed when it started")
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (p *Pane) serveAPI(w http.ResponseWriter, r *http.Request) {
	p.serveOwner(w, r, p.handler, owner.MaxUploadBytes)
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
