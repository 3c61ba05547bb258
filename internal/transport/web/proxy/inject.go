package proxy

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime"
	"net/http"
	"slices"
	"time"

	"graft/internal/api/page"
)

// maxFirstPageBytes bounds a session's first page, which is held back until it ends.
const maxFirstPageBytes = 32 << 20

// addScript adds one script tag to a full page that needs it. It changes no other byte.
func (p *proxy) addScript(response *http.Response, session string) {
	if !isHTML(response) {
		return
	}
	start := p.header.read(response.Body)
	if start.user != 0 && !p.sessions.has(p.logins.id(session)) {
		// The app saves a session as its page ends. Asked about the login before then, it would save it twice at once.
		rest, _ := io.ReadAll(io.LimitReader(response.Body, maxFirstPageBytes)) // a failed body fails again below
		start.bytes = append(start.bytes, rest...)
	}
	tag, err := p.tagFor(response.Request, start, session)
	if err != nil {
		p.Log.Printf("a page is shown without its features: %v", err)
	}
	start.putBack(response, tag)
}

// putBack returns the start of a response to its body, with a tag at the end of the head if one is given.
func (o opening) putBack(response *http.Response, tag []byte) {
	if tag != nil {
		o.bytes = slices.Insert(o.bytes, o.headEnd, tag...)
		response.ContentLength = -1
		response.Header.Del("Content-Length")
		response.Header.Del("ETag")
		response.Header.Set("Cache-Control", "no-store")
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(o.bytes), response.Body), response.Body}
}

// isHTML is false for an uploaded file, whatever it holds.
func isHTML(response *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind == "text/html" && response.Header.Get("Content-Disposition") == ""
}

// tagFor gives the renderer's tag, with a new credential, for a page that shows the configured user.
// The login page and another user's pages get the visitor's tag, and any other page gets none.
func (p *proxy) tagFor(request *http.Request, start opening, session string) ([]byte, error) {
	login := p.logins.id(session)
	if start.login {
		p.sessions.end(login)
		return p.visitorTag(request, "login"), nil
	}
	if start.user == 0 || session == "" {
		return nil, nil
	}
	user, err := p.User(request.Context())
	if err != nil {
		return nil, err
	}
	if start.user != user {
		p.sessions.end(login)
		return p.visitorTag(request, "other"), nil
	}
	if !p.sessions.has(login) {
		if err := p.askLogin(request.Context(), p.asVisitor(request, session)); err != nil {
			return nil, err
		}
	}
	p.logins.prove(session, user)
	boot, err := json.Marshal(page.Boot{
		App: p.App, Address: p.address.String(), User: user, Account: p.Account, Slots: p.Slots, Pane: p.Pane,
		Endpoint: p.ownPath(endpointPath), Credential: p.sessions.issue(login),
	})
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `<script defer src="%s" data-graft="%s"></script>`, html.EscapeString(p.sourceOf(p.script)), html.EscapeString(string(boot))), nil
}

// visitorTag runs the script that empties the browser of what the renderer kept there. It is told nothing but
// the kind of page. A page that is only fetched runs no script, and is left as it is.
func (s site) visitorTag(request *http.Request, kind string) []byte {
	if request.Header.Get("Sec-Fetch-Dest") != "document" {
		return nil
	}
	return fmt.Appendf(nil, `<script async src="%s" data-page="%s"></script>`, html.EscapeString(s.sourceOf(s.visitor)), kind)
}

// script is one of the bundles. It holds no data, and its address changes with its text, so browsers keep it.
type script struct {
	path    string
	text    []byte
	version string
}

func newScript(path string, text []byte) script {
	sum := sha256.Sum256(text)
	return script{path: path, text: text, version: hex.EncodeToString(sum[:8])}
}

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.text))
}
