package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"graft/internal/testkit"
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
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.StartTimeout(patience),
		chromedp.Flag("lang", "en-US"), chromedp.Flag("hide-scrollbars", true))
	return chromedp.NewExecAllocator(context.Background(), options...)
}

func findChromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{os.Getenv("GRAFT_TEST_CHROMIUM"), "chromium", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	testkit.Missing(t, "Chromium, on the PATH or named by GRAFT_TEST_CHROMIUM")
	return ""
}
