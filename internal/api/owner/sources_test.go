package owner_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/connectors"
	"graft/connectors/declared"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
)

// guardedServer answers only to the token s3cr3t, and counts every request.
func guardedServer(t *testing.T, handler http.Handler) (address string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1); r.Header.Get("Authorization") != "Bearer s3cr3t" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, calls
}

var oneRow = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `[{"name": "Payday"}]`) })

// manifestFor takes the keys of its entity's request.
func manifestFor(address, request string) string {
	return fmt.Sprintf(`{"url": %q, "secrets": [{"name": "token", "label": "Access token", "header": "Authorization", "prefix": "Bearer "}],
		"entities": [{"name": "rows", %s, "fields": [{"name": "name", "type": "text"}]}]}`, address, request)
}

var withToken = service.SourceConsent{Secrets: map[string]string{"token": "s3cr3t"}}

func grantsAndRemovesASource(t *testing.T, p *browsertest.Page) {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	tool := &mcp.Tool{Name: "search", Description: "Finds notes.", InputSchema: map[string]any{"type": "object", "required": []string{"query"}}}
	server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: `[{"name": "Release"}]`}}}, nil
	})
	address, calls := guardedServer(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	r := newRig(t)
	if err := r.DraftSource(t.Context(), "notes", []byte(manifestFor(address, `"tool": "search", "arguments": {"query": "a\u202eb"}`))); err != nil {
		t.Fatal(err)
	}
	r.inPane(p, "&reviews")
	p.ClickText(".channel-alert button", "Review")
	p.WaitText("[data-draft=notes]", address)
	p.WaitText("[data-draft=notes]", "a⟨U+202E⟩b")
	if calls.Load() > 0 {
		t.Error("a draft called its server")
	}

	const submit = `deep("[data-draft]").requestSubmit() ?? true` // two quick presses of one button would be a double click
	p.Set("[data-draft] [type=password]", "wrong")
	p.Until(submit)
	p.WaitText(".source-problem", "refused the secret")
	p.Set("[data-draft] [type=password]", "s3cr3t")
	p.Until(submit)
	p.WaitText("[data-tool=search]", `"query"`)
	p.Screenshots("source-draft")
	p.ClickText("[data-draft] button", "Allow these tools")
	p.WaitText("[data-source=notes]", "1 row")

	p.ClickText("[data-source=notes] button", "Remove")
	p.ClickText("[data-source=notes] [role=alert] button", "Remove")
	p.WaitText(".owner-empty", "No sources yet")
}

func TestOnlyTheDraftThatWasSeenIsGrantedAndItsSecretStaysWithItsAddress(t *testing.T) {
	address, _ := guardedServer(t, oneRow)
	other, callsToOther := guardedServer(t, oneRow)
	r := newRig(t)
	draft := func(address, path string) string {
		return r.call(owner.Request{Op: owner.OpDraftSource, ID: "days", Document: manifestFor(address, `"path": "`+path+`"`)}).Sources.Drafts[0].Digest
	}
	grant := func(digest string, consent service.SourceConsent, refusal string) {
		t.Helper()
		reply := r.try(owner.Request{Op: owner.OpGrantSource, Digest: digest, Source: consent})
		if !strings.Contains(reply.Error, refusal) || refusal == "" && reply.Error != "" || strings.Contains(jsonOf(reply), "s3cr3t") {
			t.Errorf("got %s, want the refusal %q", jsonOf(reply), refusal)
		}
	}
	seen := draft(address, "/a")
	draft(other, "/a")
	grant(seen, withToken, "changed")
	grant(draft(address, "/a"), withToken, "")
	grant(draft(address, "/b"), service.SourceConsent{}, "")
	grant(draft(other, "/b"), service.SourceConsent{}, "Enter “Access token”")
	if listed := r.call(owner.Request{Op: owner.OpSources}).Sources.Sources; callsToOther.Load() > 0 || listed[0].Target != address {
		t.Errorf("the other address was called %d times, and the sources are %v", callsToOther.Load(), listed)
	}
}

func TestARemoteAdministratorGetsNothingOfTheServersMachine(t *testing.T) {
	address, calls := guardedServer(t, oneRow)
	s, join := startTeam(t)
	admin, zoe := join("admin"), join("zoe")
	refuses := func(m teammate, request owner.Request, refusal string) {
		t.Helper()
		if reply := m.Own(request); !strings.Contains(reply.Error, refusal) {
			t.Errorf("%s of %s gave %q, want %q", request.Op, m.Login, reply.Error, refusal)
		}
	}
	web := owner.Request{Op: owner.OpDraftSource, ID: "days", Document: manifestFor(address, `"path": "/"`)}
	refuses(zoe, web, "only an administrator")
	for _, local := range []string{t.TempDir() + "/rows.csv", `{"command": ["server"], "entities": [{"name": "a", "tool": "b", "fields": [{"name": "c", "type": "text"}]}]}`} {
		refuses(admin, owner.Request{Op: owner.OpDraftSource, ID: "days", Document: local}, "server's terminal")
	}
	digest := admin.own(web).Sources.Drafts[0].Digest
	refuses(admin, owner.Request{Op: owner.OpGrantSource, Digest: digest, Source: withToken}, "own network")
	if calls.Load() > 0 {
		t.Error("the server's own network was reached")
	}

	// The server's terminal may add it. Its secret then serves no manifest from the pane.
	manifest, err := declared.ReadManifest([]byte(web.Document))
	if err != nil {
		t.Fatal(err)
	}
	terminal := s.Server().Home.Workspace(service.Config{Member: admin.Member.Key, Apps: []connectors.App{admin.Seat().Graft.Main()}}).Owner()
	if _, err := terminal.AddSource(t.Context(), service.NewSource{Name: "days", Manifest: *manifest, SourceConsent: withToken}); err != nil {
		t.Fatal(err)
	}
	refuses(admin, owner.Request{Op: owner.OpGrantSource, Digest: admin.own(web).Sources.Drafts[0].Digest}, "Enter “Access token”")

	for _, readers := range [][]string{{"admin"}, {"zoe"}, {}} {
		admin.own(owner.Request{Op: owner.OpSourceReaders, ID: "days", Source: service.SourceConsent{Readers: &service.SourceReaders{Logins: readers}}})
		got := zoe.tool("data", `{"uses": ["days"], "queries": [{"id": "q", "from": "days"}]}`)
		if strings.Contains(got, "Payday") != slices.Contains(readers, "zoe") {
			t.Errorf("with the readers %v, zoe got %s", readers, got)
		}
	}
}
