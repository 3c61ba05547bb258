package browsertest

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// shared is set while a package's tests run under Share.
var shared *chromium

type chromium struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Share runs a package's tests, from its TestMain, with one Chromium that starts when the first needs it.
func Share(m *testing.M) {
	shared = &chromium{stop: func() {}}
	m.Run()
	shared.stop()
}

func (c *chromium) browser(t testing.TB, path string) context.Context {
	t.Helper()
	c.once.Do(func() {
		allocator, stop := allocate(path)
		ctx, cancel := chromedp.NewContext(allocator)
		c.ctx, c.stop, c.err = ctx, func() { cancel(); stop() }, chromedp.Do(ctx)
	})
	if c.err != nil {
		t.Fatalf("starting Chromium: %v", c.err)
	}
	return c.ctx
}

func allocate(path string) (context.Context, context.CancelFunc) {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.StartTimeout(stepTimeout),
		chromedp.Flag("lang", "en-US"), chromedp.Flag("hide-scrollbars", true),
		// A sandboxed frame then shares its tab's process, where Frame can reach it.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,IsolateSandboxedIframes"))
	return chromedp.NewExecAllocator(context.Background(), options...)
}

// Open gives a test a tab with a profile of its own, in a Chromium of its own unless the package calls Share.
func Open(t testing.TB) *Page {
	t.Helper()
	path := findBrowser(t, "GRAFT_TEST_CHROMIUM", "chromium", "google-chrome")
	if shared != nil {
		return openChromiumTab(shared.browser(t, path), t, chromedp.WithNewBrowserContext())
	}
	allocator, stop := allocate(path)
	t.Cleanup(stop)
	return openChromiumTab(allocator, t)
}

// NewProfile opens a tab that shares nothing with this one.
func (p *Page) NewProfile() *Page { return p.ProfileFor(p.t) }

// ProfileFor is NewProfile for a subtest, which is spared starting a Chromium of its own.
func (p *Page) ProfileFor(t testing.TB) *Page {
	return openChromiumTab(p.Context(), t, chromedp.WithNewBrowserContext())
}

func openChromiumTab(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *Page {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	t.Cleanup(cancel)
	p := newPage(t, chromiumTab{ctx})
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
			p.addError(message.Text)
		}
	}
}

// Context is the tab's chromedp context, for what this package does not offer. Whatever uses it needs Chromium.
func (p *Page) Context() context.Context { return p.driver.(chromiumTab).ctx }

// Run runs a chromedp action and gives its value.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := try(p.Context(), action)
	check(p.t, err)
	return value
}

// Call sends one DevTools command.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	return Run(p, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

func try[T any](ctx context.Context, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func do[T any](ctx context.Context, action chromedp.Action[T]) error {
	_, err := try(ctx, action)
	return err
}

type chromiumTab struct{ ctx context.Context }

func (c chromiumTab) navigate(address string) error { return do(c.ctx, chromedp.Navigate(address)) }
func (c chromiumTab) click(x, y float64) error      { return do(c.ctx, chromedp.MouseClickXY(x, y)) }
func (c chromiumTab) press(keys string) error       { return do(c.ctx, chromedp.KeyEvent(keys)) }
func (c chromiumTab) screenshot() ([]byte, error)   { return try(c.ctx, chromedp.FullScreenshot(100)) }
func (c chromiumTab) newTab(t testing.TB) *Page     { return openChromiumTab(c.ctx, t) }

func (c chromiumTab) evaluate(script string) ([]byte, error) {
	return try(c.ctx, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
}
