package leaktest

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"graft/internal/testkit/teamtest"
)

// surface is where a text was received.
type surface string

const (
	inKanboard    surface = "Kanboard's own page"
	inPage        surface = "a page"
	inRedminePage surface = "a page of Redmine"
	inPane        surface = "the pane"
	byAgent       surface = "an agent"
	inChannel     surface = "a channel"
	inFile        surface = "a project's files"
	inLog         surface = "the log or the metrics"
)

// audience says whether a person may receive something now.
type audience func(p *person, on surface) bool

func nobody(*person, surface) bool { return false }

// mark is a text that gives away where it was planted.
type mark struct {
	kind    string
	allowed audience
}

// markForm survives becoming an id, a file name or an address.
var markForm = regexp.MustCompile(`zq[a-z]+\d+x`)

// auditor keeps the marks, and judges all that anyone receives.
type auditor struct {
	mu    sync.Mutex
	marks map[string]mark
	// secrets are marks whose text Graft or Kanboard chose.
	secrets map[string]mark
	// reached has the kinds that someone has rightly received.
	reached map[string]bool
	// leaks are by kind and surface.
	leaks map[string]*leak
}

// leak has one example, and every kind of request through which the same was received.
type leak struct {
	example string
	through map[string]bool
}

func newAuditor() *auditor {
	return &auditor{marks: map[string]mark{}, secrets: map[string]mark{}, reached: map[string]bool{}, leaks: map[string]*leak{}}
}

// plant gives a new mark. Its kind is in lower-case letters.
func (a *auditor) plant(kind string, allowed audience) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	text := fmt.Sprintf("zq%s%dx", kind, len(a.marks))
	a.marks[text] = mark{kind, allowed}
	return text
}

// guard treats a text as a mark from now on.
func (a *auditor) guard(kind, text string, allowed audience) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if text != "" {
		a.secrets[text] = mark{kind, allowed}
	}
}

// judge searches what a person received. What they sent themselves may come back, as in "there is no feature X".
func (a *auditor) judge(p *person, on surface, request string, sent, received []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	check := func(text string, found mark) {
		switch {
		case found.allowed(p, on):
			a.reached[found.kind] = true
		case !bytes.Contains(sent, []byte(text)):
			what, at := fmt.Sprintf("%s reached %s", found.kind, on), bytes.Index(received, []byte(text))
			if a.leaks[what] == nil {
				around := received[max(at-150, 0):min(at+150, len(received))]
				a.leaks[what] = &leak{fmt.Sprintf("%s received …%s… for %.300s", p.Login, around, sent), map[string]bool{}}
			}
			a.leaks[what].through[request] = true
		}
	}
	for _, text := range markForm.FindAll(received, -1) {
		if found, isOurs := a.marks[string(text)]; isOurs {
			check(string(text), found)
		}
	}
	for text, found := range a.secrets {
		if bytes.Contains(received, []byte(text)) {
			check(text, found)
		}
	}
}

// listen judges every reply that a person gets, headers included, and notes what was called.
func (w *world) listen(p *person) {
	p.Heard = func(request *http.Request, sent []byte, reply teamtest.Reply) {
		on := inKanboard
		switch address := request.URL.String(); {
		case address == w.PaneURL+"mcp":
			on = byAgent
		case strings.HasPrefix(address, w.PaneURL):
			on = inPane
		case strings.HasPrefix(address, w.MonitorURL):
			on = inLog
		case strings.HasPrefix(address, w.RedmineURL):
			on = inRedminePage
		case strings.Contains(address, "/__graft/"):
			on = inPage
		}
		names := w.calls.note(request, sent, reply)
		w.judge(p, on, names[0], sent, append(fmt.Append(nil, reply.Header), reply.Body...))
	}
}
