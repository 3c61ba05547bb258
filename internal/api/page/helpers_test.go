package page_test

import (
	"os"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

var inKanboard = "kanboard"

func TestMain(m *testing.M) { browsertest.Share(m) }

func standinFixture(t testing.TB) *pagetest.Fixture {
	return pagetest.New(t, kanboardtest.Standin(t, standin.Options{}))
}

func example(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// visit logs dana in through a proxy.
func visit(t *testing.T, d *pagetest.Fixture) (*pagetest.Proxy, *browsertest.Page) {
	site := d.Serve()
	browser := browsertest.Open(t)
	site.LogIn(browser, "dana")
	return site, browser
}

// until waits for an expression to give a value, and brings the page's polls forward meanwhile.
func until(browser *browsertest.Page, expression string, want any) {
	const hurry = `new Promise(done => setTimeout(done, 100)).then(() => void document.dispatchEvent(new Event("visibilitychange")))`
	browser.Until(`JSON.stringify(`+expression+`) === JSON.stringify(%s) || `+hurry, want)
}
