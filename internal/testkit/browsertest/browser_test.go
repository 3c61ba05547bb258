package browsertest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"graft/internal/testkit/browsertest"
)

func TestStepsReachIntoShadowRootsAndViolationsAreSeen(t *testing.T) {
	t.Run("Chromium", func(t *testing.T) { trySteps(t, browsertest.Open(t)).Axe("main") })
	t.Run("Firefox", func(t *testing.T) { trySteps(t, browsertest.OpenFirefox(t)) })
}

func trySteps(t *testing.T, page *browsertest.Page) *browsertest.Page {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		fmt.Fprint(w, `<!doctype html><main><template shadowrootmode="open">
			<label>Name <input></label><label><input type="checkbox">Sure</label><p hidden>unseen</p>
			</template></main><script>1</script>`)
	}))
	defer server.Close()
	page.Go(server.URL)
	page.Type("main >>> input", "Bo")
	page.ClickText("label", "Sure")
	page.Until(`deep("input").value === "Bo" && deep(":checked")`)
	if got := page.Text("main"); got != "Name Sure" {
		t.Errorf("the text is %q", got)
	}

	var logged []string
	deadline := time.Now().Add(time.Minute)
	for logged == nil && time.Now().Before(deadline) {
		page.Exec(`new Promise(done => setTimeout(done, 10))`)
		logged = page.Errors()
	}
	if len(logged) != 1 || !strings.Contains(logged[0], "default-src 'self'") {
		t.Errorf("the errors are %q", logged)
	}
	return page
}

func TestAClickFollowsAnElementThatMoves(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p><button id="above">Wrong</button><p><button id="wanted">Right</button><script>
			window.clicked = [];
			addEventListener("click", (event) => clicked.push(event.target.id));
			addEventListener("pointerdown", () => wanted.parentNode.after(above.parentNode), {capture: true, once: true});
			</script>`)
	}))
	defer server.Close()
	page := browsertest.Open(t)
	page.Go(server.URL)
	page.Click("#wanted")
	if got := browsertest.Eval[string](page, `clicked.join()`); got != "wanted" {
		t.Errorf("clicked %q", got)
	}
}
