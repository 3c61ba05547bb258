// Package browsertest drives Chromium and Firefox for tests. Its selectors reach into shadow roots,
// its steps wait for their conditions, and a failed step ends the test.
package browsertest

import (
	_ "embed"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"graft/internal/testkit"
)

// stepTimeout bounds one step. It is long, since a loaded machine must not fail a test.
const stepTimeout = 60 * time.Second

//go:embed helpers.js
var helpers string

// Page is one tab. The test fails if a script throws, logs an error or breaks the page's CSP, unless it takes those with Errors.
type Page struct {
	t       testing.TB
	driver  driver
	clicked click // the last

	mu     sync.Mutex
	errors []string
}

// driver is what the steps need of one browser's tab.
type driver interface {
	navigate(address string) error
	// evaluate gives a script's awaited value as JSON, or nothing for undefined.
	evaluate(script string) ([]byte, error)
	click(x, y float64) error
	press(keys string) error
	screenshot() ([]byte, error)
	newTab(t testing.TB) *Page
}

func newPage(t testing.TB, d driver) *Page {
	p := &Page{t: t, driver: d}
	t.Cleanup(func() {
		for _, message := range p.Errors() {
			t.Errorf("in the page: %s", message)
		}
	})
	return p
}

// NewTab opens a tab that shares this one's cookies and storage.
func (p *Page) NewTab() *Page { return p.driver.newTab(p.t) }

// Errors takes the exceptions, logged errors and CSP violations seen so far. Failed requests are not among them.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.errors
	p.errors = nil
	return taken
}

func (p *Page) addError(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.errors = append(p.errors, message)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// findBrowser gives the program that a variable names, or else the first of the names that is on the PATH.
func findBrowser(t testing.TB, variable string, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short starts no browser")
	}
	candidates := append([]string{os.Getenv(variable)}, names...)
	for _, name := range candidates {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	testkit.Missing(t, names[0]+", on the PATH or named by "+variable)
	return ""
}
