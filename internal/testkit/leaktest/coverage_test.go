package leaktest

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"graft/internal/api/agent"
	"graft/internal/api/page"
	"graft/internal/testkit"
	"graft/internal/testkit/teamtest"
)

// calls has the name of all that was called, and whether it was ever carried out. A call that is always refused tests little.
type calls map[string]bool

// neverCarriedOut are called, and rightly refused every time.
var neverCarriedOut = []string{
	"route proof", "route connect", // they are the pane of one person's
	"owner check", "owner dismiss", "owner stop", // they need a write that has gone wrong, or is slow
	"owner import_history", // its moves are older than their task
}

// refusal matches the start of a reply that says no, in any of the protocols.
var refusal = regexp.MustCompile(`^\{"error"|^\{"now":"[^"]*","page":\{"error"|"text":"\{\\"error|\\"ok\\":false|"id":1,"error"`)

// note gives the names of what a request called.
func (c calls) note(request *http.Request, sent []byte, reply teamtest.Reply) []string {
	route := strings.TrimPrefix(path.Base(request.URL.Path), "/")
	var body struct {
		Op     string
		Page   json.RawMessage
		Params struct {
			Name      string
			Arguments json.RawMessage
		}
	}
	_ = json.Unmarshal(sent, &body) // a request may have no body
	var names []string
	switch tool := body.Params.Name; {
	case route == "api":
		names = append([]string{"owner " + body.Op}, namesIn("page", body.Page)...)
	case route == "membership":
		names = []string{"membership " + body.Op}
	case route == "call":
		names = namesIn("page", sent)
	case tool == "graft_page":
		names = append([]string{"tool " + tool}, namesIn("page", body.Params.Arguments)...)
	case tool != "":
		var arguments struct{ Action string }
		_ = json.Unmarshal(body.Params.Arguments, &arguments)
		names = []string{"tool " + tool, strings.TrimSpace("tool " + tool + " " + arguments.Action)}
	}
	names = slices.Compact(append(names, "route "+route))
	for _, name := range names {
		c[name] = c[name] || reply.Status == http.StatusOK && !refusal.Match(bytes.TrimSpace(reply.Body))
	}
	return names
}

func namesIn(protocol string, request []byte) (names []string) {
	var parts map[string]json.RawMessage
	_ = json.Unmarshal(request, &parts)
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		names = append(names, protocol+" "+part)
	}
	return names
}

// offered lists all that can be called: from the source, from the page protocol's type, and from the server's own list of tools.
func offered(t *testing.T, p *person) []string {
	const operation = `Op\s+= "(\w+)"`
	names := slices.Concat(
		[]string{"write"},
		inSource(t, "owner", "internal/api/owner", operation),
		inSource(t, "membership", "internal/api/membership", operation),
		inSource(t, "route", "internal/transport/web", `Handle(?:Func)?\("(?:[A-Z]+ )?/([\w./]*)`),
		inSource(t, "route", "internal/transport/web/proxy", `Path\s+= (?:"__graft/|ownPaths \+ ")([\w.]+)"`),
	)
	for field := range reflect.TypeFor[page.Request]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, "page "+name)
	}
	var listed struct{ Tools []struct{ Name string } }
	if err := json.Unmarshal(p.MCP("tools/list", params{}), &listed); err != nil || len(listed.Tools) <= len(agent.Definitions()) {
		t.Fatalf("the tools, with those of a chat's view, are %v: %v", listed, err)
	}
	for _, tool := range listed.Tools {
		names = append(names, "tool "+tool.Name)
	}
	for _, tool := range agent.Definitions() {
		if actions, has := tool.Parameters.Properties.Get("action"); has {
			for _, action := range actions.Enum {
				names = append(names, "tool "+tool.Name+" "+action.(string))
			}
		}
	}
	return names
}

func inSource(t *testing.T, kind, dir, pattern string) (names []string) {
	files, _ := filepath.Glob(testkit.Repository(dir + "/*.go"))
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
			names = append(names, kind+" "+string(found[1]))
		}
	}
	if names == nil {
		t.Fatalf("nothing in %s matches %s", dir, pattern)
	}
	return names
}

// neverShown are the kinds of mark that nobody may receive.
var neverShown = []string{"webhook", "webhooktoken", "sourcetoken"}

// checkCoverage fails where the run shows less than it claims.
func (w *world) checkCoverage(all []string) {
	for _, name := range all {
		carriedOut, called := w.calls[name]
		if !called {
			w.t.Errorf("the leak test does not call %q; add it to calls_test.go", name)
		} else if !carriedOut && !slices.Contains(neverCarriedOut, name) {
			w.t.Errorf("%q was refused every time; give it arguments that work in calls_test.go", name)
		}
	}
	for _, planted := range w.marks {
		if !w.reached[planted.kind] && !slices.Contains(neverShown, planted.kind) {
			w.reached[planted.kind] = true
			w.t.Errorf("not even those who may see %q received it, so its leak would not show", planted.kind)
		}
	}
	if !w.kindsOfNotice["digest"] || len(w.kindsOfNotice) < 2 || w.delivered.Load() == 0 {
		w.t.Errorf("the kinds of notice were %v, and channels got %d messages", w.kindsOfNotice, w.delivered.Load())
	}
}
