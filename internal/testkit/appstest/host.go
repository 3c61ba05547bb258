// Package appstest is a chat that supports MCP Apps, for tests. It is made of the official packages' own client and host bridge,
// which run in a browser and talk to a real `graft mcp`.
package appstest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"sync"
	"testing"

	"graft/internal/testkit/browsertest"
)

// Host is one window of the chat. Its scripts can use window.host, which host/app.mjs describes.
type Host struct {
	*browsertest.Page
	// View is the last view that was drawn.
	View *browsertest.Page

	toServer io.WriteCloser
	// waiting holds a channel for each request that the server has not answered yet, by id.
	waiting sync.Map
}

// Open starts the server, and the chat in a tab. All that the server says is also written to heard.
func Open(t testing.TB, tab *browsertest.Page, server *exec.Cmd, heard io.Writer) *Host {
	t.Helper()
	h := &Host{Page: tab, View: tab.Frame("iframe")}
	routes := http.NewServeMux()
	browsertest.ServeHarness(t, routes, "internal/testkit/appstest/host", nil)
	routes.HandleFunc("POST /rpc", h.relay)

	h.toServer, _ = server.StdinPipe() // Start reports a command that cannot be used
	fromServer, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	go h.deliver(io.TeeReader(fromServer, heard))
	site := httptest.NewServer(routes)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
		_ = h.toServer.Close()
		_ = server.Wait()
	})
	tab.Go(site.URL)
	tab.Until(`window.host`)
	return h
}

type message struct {
	ID json.RawMessage `json:"id"`
}

// relay passes one JSON-RPC message to the server, and answers with its reply if it is a request.
func (h *Host) relay(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var sent message
	_ = json.Unmarshal(body, &sent)
	reply := make(chan []byte, 1)
	h.waiting.Store(string(sent.ID), reply)
	if _, err := fmt.Fprintf(h.toServer, "%s\n", body); err != nil || sent.ID == nil {
		return
	}
	select {
	case line := <-reply:
		_, _ = w.Write(line)
	case <-r.Context().Done():
	}
}

func (h *Host) deliver(fromServer io.Reader) {
	lines := bufio.NewReader(fromServer)
	for {
		line, err := lines.ReadBytes('\n')
		var received message
		if err != nil || json.Unmarshal(line, &received) != nil {
			return
		}
		if reply, found := h.waiting.LoadAndDelete(string(received.ID)); found {
			reply.(chan []byte) <- line
		}
	}
}

// Show calls graft_show as the model would, draws the result, and gives its JSON.
func (h *Host) Show(arguments any) string {
	return browsertest.Eval[string](h.Page, `host.show(%s)`, arguments)
}

// Draw draws a result again, as a reopened conversation or another window does.
func (h *Host) Draw(result string) { h.Exec(`host.draw(%s)`, result) }

// Messages gives what the views have sent to the chat.
func (h *Host) Messages() []string { return browsertest.Eval[[]string](h.Page, `host.messages`) }
