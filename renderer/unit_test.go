package renderer_test

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"graft/internal/testkit"
)

// TestUnits runs each src/**/*.test.ts in Node, with no browser.
func TestUnits(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		testkit.Missing(t, "Node")
	}
	testkit.NodeModule(t, "preact")
	err := filepath.WalkDir("src", func(path string, _ fs.DirEntry, err error) error {
		name, isTest := strings.CutSuffix(path, ".test.ts")
		if isTest {
			t.Run(filepath.Base(name), func(t *testing.T) { runInNode(t, path) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func runInNode(t *testing.T, path string) {
	script := filepath.Join(t.TempDir(), "test.mjs")
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{path},
		Outfile:     script,
		Write:       true,
		Bundle:      true,
		Platform:    api.PlatformNode,
		Format:      api.FormatESModule,
		Sourcemap:   api.SourceMapInline,
	})
	if len(built.Errors) > 0 {
		t.Fatal(api.FormatMessages(built.Errors, api.FormatMessagesOptions{}))
	}
	output, err := exec.CommandContext(t.Context(), "node", "--enable-source-maps", script).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
