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
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		fmt.Fprint(w, `<!doctype html><main><template shadowrootmode="open">
			<label>Name <input></label><label><input type="checkbox">Sure</label><p hidden>unseen</p>
			</template></main><script>1</script>`)
	}))
	defer server.Close()
	page := browsertest.Open(t)
	page.Go(server.URL)
	page.Type("main >>> input", "Bo")
	page.ClickText("label", "Sure")
	page.Until(`deep("input").value === "Bo" && deep(":checked")`)
	if got := page.Text("main"); got != "Name Sure" {
		t.Errorf("the text is %q", got)
	}
	page.Axe("main")

	var logged []string
	for deadline := time.Now().Add(time.Minute); logged == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		logged = page.Errors()
	}
	if len(logged) != 1 || !strings.Contains(logged[0], "Content Security Policy") {
		t.Errorf("the errors are %q", logged)
	}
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
