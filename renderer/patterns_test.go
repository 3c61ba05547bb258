package renderer_test

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine/enginetest"
	"graft/engine/locale"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
	"graft/renderer"
)

var (
	updateLocales = flag.Bool("update-locales", false, "rewrite engine/locale/locales.json from this Chromium")
	everyLocale   = flag.Bool("every-locale", false, "check every locale of that file against this Chromium")
)

//go:embed testdata/locale.js
var describeLocale string

// sampledLocales are the languages of the apps that Graft connects to.
const sampledLocales = `en-US en-GB af-ZA ar bg-BG bs-BA ca-ES cs-CZ da-DK de-DE el-GR es-ES es-VE fa-IR fi-FI fr-FR ga-IE hr-HR hu-HU id-ID it-IT ja-JP
	ko-KR mk-MK ms-MY nb-NO nl-NL pl-PL pt-BR pt-PT ro-RO ru-RU sk-SK sr-Latn-RS sv-SE th-TH tr-TR uk-UA vi-VN zh-CN zh-TW`

func valueWords(tag string) map[string]string {
	words := map[string]string{}
	for _, english := range []string{"Yes", "No", "None", "Unknown", "No dates", "Q{quarter} {year}"} {
		words[english] = renderer.Translator(tag)(english)
	}
	return words
}

func TestLocalePatternsHoldTheRenderersWords(t *testing.T) {
	if *updateLocales {
		writeLocales(t)
		return
	}
	for _, tag := range strings.Fields(sampledLocales) {
		for english, want := range valueWords(tag) {
			if got := locale.For(tag).Words[english]; got != want {
				t.Errorf("%s has %q for %q, and the renderer %q: run this test with -update-locales", tag, got, english, want)
			}
		}
	}
}

// writeLocales gives each locale a line.
func writeLocales(t *testing.T) {
	s := viewtest.Show(t, enginetest.Plan(t, `"widgets": [{"id": "w", "type": "table", "query": "tasks"}]`), enginetest.Input())
	var lines []string
	for _, tag := range strings.Fields(sampledLocales) {
		described := browsertest.Eval[locale.Locale](s.Page, `(0, eval)(%s)(%s)`, describeLocale, tag)
		described.Words = valueWords(tag)
		encoded, err := json.Marshal(described)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprintf("%q:%s", tag, encoded))
	}
	decimals := browsertest.Eval[string](s.Page, `JSON.stringify(Object.fromEntries(Intl.supportedValuesOf("currency")
		.map((currency) => [currency, new Intl.NumberFormat("en", {style: "currency", currency}).resolvedOptions().maximumFractionDigits])
		.filter(([, decimals]) => decimals !== 2)))`)
	content := fmt.Sprintf("{\"decimals\":%s,\"locales\":{\n%s\n}}\n", decimals, strings.Join(lines, ",\n"))
	if err := os.WriteFile("../engine/locale/locales.json", []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// TestSearchFindsEachCellAsTheBrowserWritesIt holds the engine's patterns against the renderer.
// By default it takes only a few languages, since in the others browsers differ by their age.
func TestSearchFindsEachCellAsTheBrowserWritesIt(t *testing.T) {
	var columns []string
	for _, format := range widget.Formats() {
		for kind, field := range map[blueprint.Kind]string{blueprint.KindNumber: "n", blueprint.KindTime: "at"} {
			if slices.Contains(format.Kinds, kind) {
				columns = append(columns, fmt.Sprintf(`{"field": %q, "format": %q}`, field, format.Name))
			}
		}
	}
	columns = append(columns, `{"field": "n", "format": "money:JPY"}`, `{"field": "month(at)"}`, `{"field": "year(at)"}`)
	keys := func(column string) string {
		return `"queries": [{"id": "q", "from": "tasks", "compute": [
			{"as": "n", "expr": "[0, 0.0012, 1, 2, 1.005, -1250.5, 90061, 999960000][id - 1]"},
			{"as": "at", "expr": "add_hours(now, [0, 0.5, -3, 24, -50, 500, 3000, -30000][id - 1])"}]}],
			"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [` + column + `]}]`
	}
	tags := []string{"en-US", "fr-FR", "ja-JP"}
	if *everyLocale {
		tags = strings.Fields(sampledLocales)
	}
	s := viewtest.Show(t, enginetest.Plan(t, keys(columns[0])), enginetest.Input())
	for _, column := range columns {
		plan := enginetest.Plan(t, keys(column))
		for _, tag := range tags {
			search := func(text string) view.View {
				input := enginetest.Input()
				input.Snapshot.Locale, input.Viewer.Widgets = tag, map[string]view.WidgetState{"w": {Search: text}}
				out, err := plan.Evaluate(t.Context(), input)
				if err != nil {
					t.Fatal(err)
				}
				return out.View
			}
			cells := browsertest.Eval[[]string](s.Page, `((view, format = createFormat({...view, now: %s}), [{rows, fields: [field]}] = view.widgets) =>
				rows.map((row) => format.value(row[field.name], field)))(%s)`, enginetest.Now.UnixMilli(), search(""))
			for i, cell := range cells {
				if found := enginetest.Column(search(cell).Widgets[0].Rows, "id"); !slices.Contains(found, any(float64(i+1))) {
					t.Errorf("%s, %s: %q finds %v, not %d", tag, column, cell, found, i+1)
				}
			}
		}
	}
}
