// Package browsertest drives Chromium for tests. Its selectors reach into shadow roots,
// its steps wait for their conditions, and a failed step ends the test.
package browsertest

import (
	"context"
	_ "embed"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

//go:embed helpers.js
var helpers string

// Page is one tab.
type Page struct {
	t       testing.TB
	ctx     context.Context
	clicked click // the last

	mu     sync.Mutex
	errors []string
}

// Open gives a test a tab with a profile of its own, in a Chromium of its own unless the package calls Share.
// The test fails if a script throws, logs an error or breaks the page's CSP, unless it takes those with Errors.
func Open(t testing.TB) *Page {
	t.Helper()
	path := findChromium(t)
	if shared != nil {
		return newPage(shared.browser(t, path), t, chromedp.WithNewBrowserContext())
	}
	allocator, stop := allocate(path)
	t.Cleanup(stop)
	return newPage(allocator, t)
}

// NewTab opens a tab that shares this one's cookies and storage.
func (p *Page) NewTab() *Page { return newPage(p.ctx, p.t) }

// NewProfile opens a tab that shares nothing with this one.
func (p *Page) NewProfile() *Page { return p.ProfileFor(p.t) }

// ProfileFor is NewProfile for a subtest, which is spared starting a Chromium of its own.
func (p *Page) ProfileFor(t testing.TB) *Page {
	return newPage(p.ctx, t, chromedp.WithNewBrowserContext())
}

func newPage(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *Page {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		for _, message := range p.Errors() {
			t.Errorf("in the page: %s", message)
		}
		cancel()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	go p.collect(chromedp.Console(ctx))
	Call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: helpers})
	Call(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.Resize(wideWidth, height)
	return p
}

func (p *Page) collect(messages func(func(chromedp.ConsoleMessage, error) bool)) {
	for message, err := range messages {
		if err != nil {
			return
		}
		if message.IsException() || message.Type == chromedp.ConsoleError && message.Source != "network" {
			p.mu.Lock()
			p.errors = append(p.errors, message.Text)
			p.mu.Unlock()
		}
	}
}

// Errors takes the exceptions, logged errors and CSP violations seen so far. Failed requests are not among them.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.errors
	p.errors = nil
	return taken
}

// Context is the tab's chromedp context, for what this package does not offer.
func (p *Page) Context() context.Context { return p.ctx }
