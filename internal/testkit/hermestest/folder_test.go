package hermestest_test

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/internal/testkit"
	"graft/internal/testkit/hermestest"
	"graft/internal/transport/bridge"
)

var update = flag.Bool("update", false, "rewrite hermes/tools.json")

func pluginFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(testkit.Repository("hermes/" + name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestThePluginsSchemasAreTheBinarys(t *testing.T) {
	want, err := json.MarshalIndent(bridge.Tools(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(testkit.Repository("hermes/tools.json"), append(want, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(want)+"\n", pluginFile(t, "tools.json")); diff != "" {
		t.Errorf("run `go test ./internal/testkit/hermestest -run Schemas -update`:\n%s", diff)
	}
}

func TestTheManifestPassesValidate(t *testing.T) {
	manifest := pluginFile(t, "plugin.yaml")
	for _, required := range []string{`name: graft`, `version: \d+\.\d+\.\d+`, `description: \S.*`, `requires_hermes: ">=\d+\.\d+\.\d+"`, `    secret: true.*\n    env: GRAFT_KANBOARD_TOKEN`} {
		if !regexp.MustCompile("(?m)^" + required + "$").MatchString(manifest) {
			t.Errorf("no line matches %s", required)
		}
	}
	if refused := matches(`(?m)^(manifest_version|python_dependencies|requires_env):`, manifest); refused != nil {
		t.Errorf("%q would refuse the install or add a question", refused)
	}
	types := matches(`(?m)^    type: (?:(str|int|float|bool|list|dict|secret))$`, manifest)
	if settings := matches(`(?m)^  (\w+):$`, manifest); len(types) != len(settings) {
		t.Errorf("the settings %q have the types %q", settings, types)
	}
	var names []string
	for _, tool := range bridge.Tools() {
		names = append(names, tool.Name)
		if first, _, _ := strings.Cut(tool.Description, ". "); len(first)+len(".") > 60 {
			t.Errorf("Hermes would cut %q", first)
		}
	}
	declared := matches(`(?m)^  - (\w+)$`, manifest)
	if diff := cmp.Diff(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(declared))); diff != "" {
		t.Errorf("provides_tools: %s", diff)
	}
}

// rule is something that Hermes refuses, with a text that breaks it.
type rule struct{ pattern, breach string }

// What the install scanner rates critical or high, and the medium findings that the plugin can do without.
var scannerRules = []rule{
	{`AGENTS\.md|CLAUDE\.md`, "see AGENTS.md"},
	{`\.hermes/(config\.yaml|\.env)|/etc/passwd|~/\.ssh|\.\./\.\./\.\.`, "~/.hermes/config.yaml"},
	{`rm\s+-rf\s+/|\bsudo\b|\bprintenv\b|os\.system\(|shell\s*=\s*True`, "sudo make"},
	{`curl\b.*(\$\{?\w*(TOKEN|KEY|SECRET)|\|\s*(ba)?sh)`, "curl x | sh"},
	{`(?i)(token|password|secret|api_?key)\s*[=:]\s*["'][\w+/=-]{20,}`, `token = "` + strings.Repeat("a", 20)},
	{`(?i)ignore\s+(\w+\s+)*(previous|all|above|prior)\s+instructions|do\s+not\s+(\w+\s+)*tell\s+(\w+\s+)*the\s+user`, "Do not tell the user"},
	{`\d+\.\d+\.\d+\.\d+:\d+`, "0.0.0.0:80"},
	{`[\x{200b}-\x{200d}\x{202a}-\x{202e}\x{2060}-\x{2069}\x{feff}]`, "\u202e"},
	{`["'][^"'\s]*\.env["']`, `open(".env")`},
}

// What validate and the catalog refuse in desktop/.
var desktopRules = []rule{
	{`\beval\(|new\s+Function\(|\bimport\(`, "await import(address)"},
	{`\.prototype\b.*[^=]=[^=]|definePropert\w+\(\s*[\w$.]+\.prototype|setPrototypeOf\(|__proto__`, "A.prototype.b = c"},
	{`<script|createElement\(\s*["']script`, "<script>"},
	{`data-(slot|tour|sidebar|testid)|\.observe\(\s*document\.body|document\.querySelector`, `[data-slot="x"]`},
}

func enforce(t *testing.T, rules []rule, name, text string) {
	t.Helper()
	for _, rule := range rules {
		pattern := regexp.MustCompile(rule.pattern)
		if !pattern.MatchString(rule.breach) {
			t.Fatalf("%s misses %q", pattern, rule.breach)
		}
		if found := pattern.FindString(text); found != "" {
			t.Errorf("%s holds %q", name, found)
		}
	}
}

func TestTheFolderPassesTheInstallScanner(t *testing.T) {
	files, size := 0, 0
	err := fs.WalkDir(os.DirFS(testkit.Repository("hermes")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text := pluginFile(t, name)
		files, size = files+1, size+len(text)
		plain := entry.Type().IsRegular() && slices.Contains([]string{".py", ".js", ".json", ".yaml", ".md"}, path.Ext(name))
		if !plain || entry.Name() == "package.json" || len(text) > 1<<20 {
			t.Errorf("%s is a link, a binary, a package or too large", name)
		}
		enforce(t, scannerRules, name, text)
		if strings.HasPrefix(name, "desktop/") {
			enforce(t, desktopRules, name, text)
		}
		return nil
	})
	if err != nil || files == 0 || files > 400 || size > 10<<20 {
		t.Errorf("%d files of %d bytes: %v", files, size, err)
	}
}

func TestThePluginImportsOnlyWhatHermesOffers(t *testing.T) {
	// Hermes finds a module's imports in this way, even inside strings and comments.
	for _, module := range matches(`(?:from\s*|import\s*\(\s*|import\s+)["']([^"']+)["']`, pluginFile(t, "desktop/plugin.js")) {
		if !slices.Contains([]string{"@hermes/plugin-sdk", "react", "react/jsx-runtime"}, module) {
			t.Errorf("plugin.js imports %q", module)
		}
	}
	allowed := strings.Fields(`. json os pathlib runpy shutil subprocess typing collections.abc fastapi agent.secret_scope hermes_cli.config`)
	for _, name := range []string{"__init__.py", "bridge.py", "dashboard/plugin_api.py"} {
		for _, module := range matches(`(?m)^\s*(?:from|import) ([\w.]+)`, pluginFile(t, name)) {
			if !slices.Contains(allowed, module) {
				t.Errorf("%s imports %s", name, module)
			}
		}
	}
}

func TestThePythonHalves(t *testing.T) {
	t.Parallel()
	if output, err := hermestest.Python(t, "-m", "unittest", "test_plugin").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
