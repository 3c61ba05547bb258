package viewtest

import (
	"bytes"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"graft/internal/testkit"
)

// harnessFiles packs the renderer from its sources, so that the harness is in no shipped bundle.
func harnessFiles(t testing.TB) *http.ServeMux {
	t.Helper()
	testkit.NodeModule(t, "preact")
	entry := testkit.Repository("renderer/src/testing/harness.tsx")
	result := api.Build(api.BuildOptions{EntryPoints: []string{entry}, Bundle: true, Outdir: "out", Target: api.ES2022})
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	routes := http.NewServeMux()
	for _, file := range result.OutputFiles {
		routes.HandleFunc("GET /"+filepath.Base(file.Path), func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, file.Path, time.Time{}, bytes.NewReader(file.Contents))
		})
	}
	return routes
}
