package declared

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/connectors"
	"graft/internal/filelock"
)

// TestMain lets the test's own program be a local server, and a process that such a server leaves behind.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLE") {
	case "server":
		runServer()
	case "straggler":
		unlock, _ := filelock.Wait(context.Background(), os.Getenv("LOCK"))
		fmt.Println()
		time.Sleep(time.Minute)
		unlock()
	case "broken":
		fmt.Fprintln(os.Stderr, "cannot log in with", os.Getenv("KEY"))
	default:
		os.Exit(m.Run())
	}
}

func runServer() {
	straggler := exec.Command(os.Args[0])
	straggler.Env = append(os.Environ(), "ROLE=straggler")
	if started, err := straggler.StdoutPipe(); err == nil && straggler.Start() == nil {
		_, _ = started.Read(make([]byte, 1))
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "local"}, nil)
	addTool(server, mcp.Tool{Name: "list"}, func(string) string {
		return fmt.Sprintf(`[{"own": %q, "given": %t}]`, os.Getenv("GRAFT_KANBOARD_TOKEN"), os.Getenv("KEY") == testSecret)
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func addTool(server *mcp.Server, tool mcp.Tool, answer func(arguments string) string) {
	if tool.InputSchema == nil {
		tool.InputSchema = map[string]any{"type": "object"}
	}
	server.AddTool(&tool, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text := answer(string(call.Params.Arguments))
		result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: !json.Valid([]byte(text))}
		if strings.HasPrefix(text, "{") {
			result.StructuredContent = json.RawMessage(text)
		}
		return result, nil
	})
}

func (s *trial) grantTools() {
	s.t.Helper()
	tools, err := s.ListTools(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	s.grant.Tools = map[string]string{}
	for _, tool := range tools {
		s.grant.Tools[tool.Name] = tool.Digest
	}
}

func serveMCP(t *testing.T, server *mcp.Server) string {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+testSecret {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}).URL
}

const remoteTool = `{"url": %q, "secrets": [{"name": "token", "header": "Authorization", "prefix": "Bearer "}], "entities": [{"name": "rows", "tool": %q,
	"arguments": {"q": "x"}, "rows": "items", "paging": {"kind": "cursor", "param": "after", "next": "next"}, "fields": [{"name": "id", "type": "text"}]}]}`

func TestAToolIsCalledOnlyAsItWasGranted(t *testing.T) {
	var calls atomic.Int32
	answer := func(arguments string) string {
		calls.Add(1)
		return map[string]string{`{"q":"x"}`: `{"items": [{"id": 1}], "next": "b"}`, `{"after":"b","q":"x"}`: `{"items": [{"id": 9007199254740993}]}`}[arguments]
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "remote"}, nil)
	addTool(server, mcp.Tool{Name: "list"}, answer)
	addTool(server, mcp.Tool{Name: "delete", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}}, answer)
	address := serveMCP(t, server)
	for tool, refusal := range map[string]string{"delete": "changes data", "lsit": "It has: delete, list."} {
		if _, err := open(t, remoteTool, address, tool).ListTools(t.Context()); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s gave %v", tool, err)
		}
	}

	s := open(t, remoteTool, address, "list")
	s.expect(connectors.Recent, "rows", "id=", "Grant the source again")
	s.grantTools()
	const rows = "id='1','9007199254740993'"
	s.expect(connectors.Recent, "rows", rows, "")
	for _, changed := range []mcp.Tool{
		{Name: "list", Description: "Now deletes too."},
		{Name: "list", InputSchema: map[string]any{"type": "object", "required": []string{"force"}}},
	} {
		addTool(server, changed, answer)
		s.expect(connectors.Anew, "rows", rows, "has changed since it was granted")
	}
	if calls.Load() != 2 {
		t.Errorf("there were %d calls for two pages", calls.Load())
	}

	addTool(server, mcp.Tool{Name: "list"}, func(string) string { return "no access for " + testSecret })
	s.expect(connectors.Anew, "rows", rows, "failed: no access for [hidden]")
	s.options.Secrets["token"] = "wrong"
	s.expect(connectors.Anew, "rows", rows, "refused the secret")
}

func TestARemoteServerCannotRedirect(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) {})
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	_, err := open(t, remoteTool, server.URL, "list").ListTools(t.Context())
	if err == nil || !strings.Contains(err.Error(), "redirects") || other.calls.Load() > 0 {
		t.Errorf("got %v, and %d calls went elsewhere", err, other.calls.Load())
	}
}

const localTool = `{"command": [%q], "env": {"ROLE": %q, "LOCK": %q}, "secrets": [{"name": "token", "env": "KEY"}],
	"entities": [{"name": "rows", "tool": "list", "fields": [{"name": "own", "type": "text"}, {"name": "given", "type": "bool"}]}]}`

func TestACommandGetsOnlyItsOwnSecretAndLeavesNothingRunning(t *testing.T) {
	t.Setenv("GRAFT_KANBOARD_TOKEN", "the owner's")
	lock := filepath.Join(t.TempDir(), "lock")
	s := open(t, localTool, os.Args[0], "server", lock)
	s.grantTools()
	s.expect(connectors.Recent, "rows", "id=1 own='' given=true", "")
	if runtime.GOOS == "windows" {
		return
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	unlock, err := filelock.Wait(ctx, lock)
	if err != nil {
		t.Fatalf("what the server started still runs: %v", err)
	}
	unlock()
}

func TestACommandThatFailsSaysWhy(t *testing.T) {
	broken := open(t, localTool, os.Args[0], "broken", "")
	if _, err := broken.ListTools(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot log in with [hidden]") {
		t.Errorf("got %v", err)
	}
	if fault := faults(broken.sync(connectors.Recent)); fault == "" || strings.Contains(fault, "log in") {
		t.Errorf("a reader is told %q", fault)
	}
	open(t, localTool, filepath.Join(t.TempDir(), "absent"), "", "").expect(connectors.Recent, "rows", "id= own= given=", "cannot be started")
}

// TestOnARealMemoryServer takes a command such as "npx -y @modelcontextprotocol/server-memory".
func TestOnARealMemoryServer(t *testing.T) {
	command := strings.Fields(os.Getenv("GRAFT_TEST_MCP_MEMORY"))
	if len(command) == 0 {
		t.Skip("GRAFT_TEST_MCP_MEMORY is not set")
	}
	memory := tempFile(t, `{"type":"entity","name":"Ann","entityType":"person","observations":["Owns the release"]}
{"type":"entity","name":"Shop","entityType":"project","observations":[]}`)
	s := open(t, `{"command": %s, "env": {"MEMORY_FILE_PATH": %q}, "entities": [
		{"name": "people", "tool": "search_nodes", "arguments": {"query": "person"}, "rows": "entities", "fields": [{"name": "name", "type": "text"}]},
		{"name": "notes", "tool": "open_nodes", "for_each": {"entity": "people", "as": "person"}, "arguments": {"names": ["{name}"]},
			"rows": "entities.*.observations", "fields": [{"name": "text", "path": ".", "type": "text"}]}]}`, encode(command, ""), memory)
	s.grantTools()
	s.expect(connectors.Recent, "people", "id=1 name='Ann' notes=[→0]", "")
	s.expect(connectors.Recent, "notes", "id='1/1' person=→0 text='Owns the release'", "")
}
