package browsertest

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"graft/internal/testkit"
)

// ServeHarness serves a folder of the repository: its index.html at the root, and its app.mjs with all that it imports at /app.js.
// That may be the renderer's packages, and the files that aliases put in the place of others.
func ServeHarness(t testing.TB, routes *http.ServeMux, folder string, aliases map[string]string) {
	t.Helper()
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{testkit.Repository(folder + "/app.mjs")},
		Alias:       aliases,
		NodePaths:   []string{filepath.Dir(testkit.NodeModule(t, "react"))},
		Bundle:      true,
		Format:      api.FormatESModule,
	})
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, testkit.Repository(folder+"/index.html"))
	})
	routes.HandleFunc("GET /app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(result.OutputFiles[0].Contents)
	})
}
