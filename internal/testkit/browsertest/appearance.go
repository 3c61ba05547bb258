package browsertest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"graft/internal/testkit"
)

const (
	wideWidth   = 1280
	narrowWidth = 400
	height      = 900
)

// Resize sets the window's size in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	Run(p, chromedp.EmulateViewport(width, height))
}

// Prefer sets the colour scheme that the browser asks for: light or dark.
func (p *Page) Prefer(scheme string) {
	p.t.Helper()
	Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

// EachLayout calls visit in light, in dark and in a narrow window, then restores the first.
func (p *Page) EachLayout(visit func(layout string)) {
	p.t.Helper()
	layouts := []struct {
		name, scheme string
		width        int64
	}{{"light", "light", wideWidth}, {"dark", "dark", wideWidth}, {"narrow", "light", narrowWidth}}
	for _, layout := range layouts {
		p.Prefer(layout.scheme)
		p.Resize(layout.width, height)
		p.Exec(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))`)
		visit(layout.name)
	}
	p.Resize(wideWidth, height)
}

// Screenshots saves NAME-light.png, NAME-dark.png and NAME-narrow.png, as Screenshot does.
func (p *Page) Screenshots(name string) {
	p.t.Helper()
	if os.Getenv(screenshotsVariable) != "" {
		p.EachLayout(func(layout string) { p.Screenshot(name + "-" + layout) })
	}
}

const screenshotsVariable = "GRAFT_TEST_SCREENSHOTS"

// Screenshot saves the whole page as NAME.png in the folder that GRAFT_TEST_SCREENSHOTS names, if it names one.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv(screenshotsVariable)
	if folder == "" {
		return
	}
	image, err := p.driver.screenshot()
	check(p.t, err)
	check(p.t, os.WriteFile(filepath.Join(folder, name+".png"), image, 0o644))
}

// Axe fails the test for each accessibility violation that axe-core finds within the elements selected.
func (p *Page) Axe(selector string) {
	p.t.Helper()
	axe := axeSource(p.t.(*testing.T))
	if axe == nil {
		return
	}
	if Eval[bool](p, `!window.axe`) {
		p.Exec(string(axe))
	}
	p.Wait(selector)
	violations := Eval[[]string](p, `axe.run({include: shownAll(%s)}).then(({violations}) => violations.flatMap(
		({id, nodes}) => nodes.map(node => id + ": " + node.html.slice(0, 200) + "\n" + node.failureSummary)))`, selector)
	for _, violation := range violations {
		p.t.Errorf("axe-core: %s", violation)
	}
}

// axeSource reads axe-core in a subtest, so that its absence skips this check and not the rest of the test.
func axeSource(t *testing.T) (source []byte) {
	t.Run("accessibility", func(t *testing.T) {
		var err error
		source, err = os.ReadFile(filepath.Join(testkit.NodeModule(t, "axe-core"), "axe.min.js"))
		check(t, err)
	})
	return source
}
