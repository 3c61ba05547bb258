package declared_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/connectors"
	"graft/connectors/declared"
	"graft/internal/testkit/conformance"
)

// openGranted opens a source as a process would, with the manifest for its server's address and the tools that were granted.
func openGranted(t testing.TB, now func() time.Time, tools map[string]string, manifest func(address string) string) func(connectors.Environment, string) connectors.App {
	return func(env connectors.Environment, address string) connectors.App {
		return granted(t, manifest(address), tools, declared.Options{CacheDir: env.CacheDir, LockDir: env.LockDir, Now: now}).
			App(func(context.Context) (*time.Location, string) { return time.UTC, "en" })
	}
}

func granted(t testing.TB, manifest string, tools map[string]string, options declared.Options) *declared.Source {
	read, err := declared.ReadManifest([]byte(manifest))
	if err != nil {
		t.Fatal(err)
	}
	options.Secrets = map[string]string{"token": conformanceToken}
	return declared.Open(declared.Grant{ID: "grant", Name: "depot", Manifest: *read, Tools: tools}, options)
}

const conformanceToken = "s3cr3t-of-the-depot"

func TestConformanceOfAFile(t *testing.T) {
	conformance.Run(t, func(t testing.TB, now func() time.Time) conformance.Subject {
		file, rows := filepath.Join(t.TempDir(), "parts.csv"), "id,name,count,due\nB-2,Bolt,40,2027-03-01\nA-10,Axle,,\n"
		save := func(text string) {
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		save(rows)
		return conformance.Subject{
			Open: openGranted(t, now, nil, func(string) string {
				return fmt.Sprintf(`{"file": %q, "entities": [{"name": "parts", "fields": [{"name": "id", "type": "text"}, {"name": "name", "type": "text"},
					{"name": "count", "type": "number"}, {"name": "due", "type": "date"}]}]}`, file)
			}),
			Change: func() {
				rows += fmt.Sprintf("C-%d,Cog,1,\n", len(rows))
				save(rows)
			},
			Break: func() (mend func()) {
				save("sku;label\n")
				return func() { save(rows) }
			},
		}
	})
}

// depot has parts, three to a page, each with its deliveries.
type depot struct{ added atomic.Int64 }

func (d *depot) page(number int) (parts []map[string]any) {
	parts = []map[string]any{}
	for id := 3*number - 2; id <= min(3*number, 7+int(d.added.Load())); id++ {
		parts = append(parts, map[string]any{"id": 100 - id, "name": fmt.Sprint("Part ", id), "tags": []string{"steel"}})
	}
	return parts
}

const depotParts = `"name": "parts", "paging": {"kind": "page", "param": "page"},
	"fields": [{"name": "id", "type": "number"}, {"name": "name", "type": "text"}, {"name": "tags", "type": "list"}]`

const depotSecret = `"secrets": [{"name": "token", "header": "Authorization", "prefix": "Bearer "}]`

func TestConformanceOfAnAPI(t *testing.T) {
	conformance.Run(t, func(t testing.TB, now func() time.Time) conformance.Subject {
		d, server := &depot{}, http.NewServeMux()
		server.HandleFunc("/parts", func(w http.ResponseWriter, r *http.Request) {
			number, _ := strconv.Atoi(r.FormValue("page"))
			_ = json.NewEncoder(w).Encode(d.page(number))
		})
		server.HandleFunc("/parts/{id}/deliveries", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `[{"at": "2027-03-01T10:00:00Z", "late": true}]`)
		})
		return conformance.Subject{
			Server: server, Secrets: []string{conformanceToken}, Change: func() { d.added.Add(1) },
			Open: openGranted(t, now, nil, func(address string) string {
				return fmt.Sprintf(`{"url": %q, %s, "entities": [{"path": "/parts", %s}, {"name": "deliveries", "path": "/parts/{id}/deliveries",
					"for_each": {"entity": "parts", "as": "part"}, "fields": [{"name": "at", "type": "time"}, {"name": "late", "type": "bool"}]}]}`, address, depotSecret, depotParts)
			}),
		}
	})
}

func TestConformanceOfAnMCPServer(t *testing.T) {
	type arguments struct {
		Page int `json:"page"`
	}
	conformance.Run(t, func(t testing.TB, now func() time.Time) conformance.Subject {
		d, tools := &depot{}, mcp.NewServer(&mcp.Implementation{Name: "depot"}, nil)
		d.added.Store(12) // so that its pages outnumber the requests that begin a session
		mcp.AddTool(tools, &mcp.Tool{Name: "list_parts"}, func(_ context.Context, _ *mcp.CallToolRequest, in arguments) (*mcp.CallToolResult, any, error) {
			return nil, map[string]any{"parts": d.page(in.Page)}, nil
		})
		server := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
		manifest := func(address string) string {
			return fmt.Sprintf(`{"url": %q, %s, "entities": [{"tool": "list_parts", "rows": "parts", %s}]}`, address, depotSecret, depotParts)
		}
		atTheGrant := httptest.NewServer(server)
		defer atTheGrant.Close()
		listed, err := granted(t, manifest(atTheGrant.URL), nil, declared.Options{}).ListTools(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return conformance.Subject{
			Server: server, Secrets: []string{conformanceToken}, Change: func() { d.added.Add(1) },
			Open: openGranted(t, now, map[string]string{"list_parts": listed[0].Digest}, manifest),
		}
	})
}
