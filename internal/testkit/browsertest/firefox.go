package browsertest

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

//go:embed firefox-prefs.js
var firefoxPrefs []byte

// clientOrigin is only a name, by which Firefox admits this client.
const clientOrigin = "http://browsertest.invalid"

// webDriverKeys gives WebDriver's codes for Backspace, Tab, Enter and Escape.
var webDriverKeys = strings.NewReplacer("\b", "\ue003", "\t", "\ue004", "\r", "\ue007", "\x1b", "\ue00c")

type object = map[string]any

// OpenFirefox gives a test a tab in a Firefox of its own, driven over WebDriver BiDi.
// It can load pages, run scripts, click, type and take a screenshot; the other steps need Chromium.
func OpenFirefox(t testing.TB) *Page {
	t.Helper()
	socket, err := websocket.Dial(startFirefox(t)+"/session", "", clientOrigin)
	check(t, err)
	f := &firefox{socket: socket, pages: map[string]*Page{}}
	t.Cleanup(func() {
		_ = f.call("browser.close", object{}, nil) // if this fails, the process is killed
		socket.Close()
	})
	check(t, f.call("session.new", object{"capabilities": object{}}, nil))
	check(t, f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	check(t, f.call("script.addPreloadScript", object{"functionDeclaration": "() => {" + helpers + "}"}, nil))
	return f.newTab(t)
}

// startFirefox gives the address at which it listens.
func startFirefox(t testing.TB) string {
	t.Helper()
	path, profile := findBrowser(t, "GRAFT_TEST_FIREFOX", "firefox-esr"), t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), firefoxPrefs, 0o600))
	command := exec.Command(path, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port=0", "--remote-allow-origins="+clientOrigin, "about:blank")
	// With this variable, Firefox would sooner crash than connect to another machine.
	command.Env = append(os.Environ(), "HOME="+profile, "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	output, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	killSoon := func() *time.Timer { return time.AfterFunc(stepTimeout, func() { _ = command.Process.Kill() }) }
	t.Cleanup(func() {
		defer killSoon().Stop()
		_ = command.Wait()
	})
	defer killSoon().Stop()

	var printed bytes.Buffer
	lines := bufio.NewScanner(io.TeeReader(output, &printed))
	for lines.Scan() {
		address, listening := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
		if listening {
			go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the process
			return address
		}
	}
	t.Fatalf("Firefox did not start:\n%s", &printed)
	return ""
}

// firefox is a session with one command under way at a time.
type firefox struct {
	socket *websocket.Conn
	lastID int
	pages  map[string]*Page // by browsing context
}

// call sends a command and decodes its result, unless that is nil. Errors logged meanwhile go to their pages.
func (f *firefox) call(method string, params object, result any) error {
	f.lastID++
	_ = f.socket.SetDeadline(time.Now().Add(stepTimeout)) // a closed socket fails the next line too
	if err := websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var message struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct {
				Level, Text string
				Source      struct{ Context string }
			}
		}
		if err := websocket.JSON.Receive(f.socket, &message); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		page := f.pages[message.Params.Source.Context]
		switch {
		case page != nil && message.Params.Level == "error":
			page.addError(message.Params.Text)
		case message.ID != f.lastID:
		case message.Error != "":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

// newTab opens a window, since a tab behind another is hidden and stops polling.
func (f *firefox) newTab(t testing.TB) *Page {
	t.Helper()
	var created struct{ Context string }
	check(t, f.call("browsingContext.create", object{"type": "window"}, &created))
	viewport := object{"width": wideWidth, "height": height}
	check(t, f.call("browsingContext.setViewport", object{"context": created.Context, "viewport": viewport}, nil))
	f.pages[created.Context] = newPage(t, firefoxTab{f, created.Context})
	return f.pages[created.Context]
}

type firefoxTab struct {
	*firefox
	context string
}

func (f firefoxTab) navigate(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.context, "url": address, "wait": "complete"}, nil)
}

// evaluate takes an expression only, since BiDi gives a value as JSON only if the script writes it so.
func (f firefoxTab) evaluate(script string) ([]byte, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	expression := "Promise.resolve((" + script + ")).then(JSON.stringify)"
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		return nil, errors.New(reply.ExceptionDetails.Text)
	}
	return []byte(reply.Result.Value), err
}

func (f firefoxTab) click(x, y float64) error {
	return f.perform("pointer", []object{
		{"type": "pointerMove", "x": int(x), "y": int(y)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	})
}

func (f firefoxTab) press(keys string) error {
	actions := []object{}
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions)
}

func (f firefoxTab) perform(device string, actions []object) error {
	return f.call("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f firefoxTab) screenshot() ([]byte, error) {
	var image struct{ Data []byte }
	err := f.call("browsingContext.captureScreenshot", object{"context": f.context, "origin": "document"}, &image)
	return image.Data, err
}
