package export_test

import (
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/internal/export"
)

func report(t *testing.T) view.View {
	input := enginetest.Input()
	input.Entries = view.Entries{
		"log": {"text": "Agreed on R&D_2:\n- ship it\n\n\nAsk <Bo>."}, "go": {"choice": "Wait"}, "facts": {"seats": 1200.0},
	}
	return enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "where": "id < 3", "compute": [{"as": "year", "expr": "year(due)"}]}], "widgets": [
		{"id": "intro", "type": "text", "query": "q", "text": "- {title} - `+"`a_b`"+`. **Due**. {year}"},
		{"id": "work", "type": "table", "query": "q", "tones": [{"when": "score > 1", "tone": "danger"}],
			"columns": [{"field": "title"}, {"field": "description", "format": "markdown"}, {"field": "depends_on"}]},
		{"id": "log", "type": "notes", "title": "Decisions"},
		{"id": "steps", "type": "checklist", "title": "Steps", "options": ["Freeze", "# Tag"]},
		{"id": "go", "type": "choice", "title": "Launch", "text": "Go or wait?", "options": ["Go", "Wait"]},
		{"id": "facts", "type": "form", "title": "Facts", "inputs": [{"id": "seats", "type": "number", "label": "Seats"}, {"id": "day", "type": "date", "label": "Day"}]}]`, input)
}

func TestMarkdownIsReadyToPaste(t *testing.T) {
	want := strings.Join([]string{
		"# Test",
		"- [Fix the login form](https://tracker.example/task/1) - `a_b`. **Due**. 2027\n- [Write the changelog](https://tracker.example/task/2) - `a_b`. **Due**. 2027",
		"---",
		"| ID | Title | Description | Depends on |\n| --: | --- | --- | --- |\n" +
			"| #1 | [Fix the login form](https://tracker.example/task/1) 🔴 | Fails on Safari. See https://example.org/bug | – |\n| #2 | [Write the changelog](https://tracker.example/task/2) | – | [Fix the login form](https://tracker.example/task/1) |",
		"## Decisions", "Agreed on R&D_2:  \n\\- ship it", `Ask \<Bo>.`,
		"## Steps", "- [ ] Freeze\n- [ ] \\# Tag",
		"## Launch", "Go or wait?", "- [ ] Go\n- [x] Wait",
		"## Facts", "- Seats: 1,200\n- Day: –\n",
	}, "\n\n")
	if diff := cmp.Diff(want, export.Markdown(report(t))); diff != "" {
		t.Error(diff)
	}
}

func TestATerminalGetsNotesInFull(t *testing.T) {
	const want = "## Decisions\n  Agreed on R&D_2:\n  - ship it\n  \n  \n  Ask <Bo>.\n\n## Steps\n- [ ] Freeze\n"
	if got := export.View(report(t)); !strings.Contains(got, want) {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func TestAnyTextSurvivesMarkdown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := append(strings.Split("a1é_*#-+=>.)[](<|~&;$!`\\ ", ""), "amp;", "#35;", "1. ", "---", "<b>", "__")
	for range 3000 {
		var built strings.Builder
		for range 1 + random.IntN(6) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		written := strings.TrimSpace(built.String())
		var page strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(export.Markdown(view.View{Title: "T", Description: written})), &page); err != nil {
			t.Fatal(err)
		}
		paragraph := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(page.String(), "<h1>T</h1>\n"), "<p>"), "</p>\n")
		if strings.Contains(paragraph, "<") || html.UnescapeString(paragraph) != written {
			t.Fatalf("%q became %q", written, paragraph)
		}
	}
}

func TestAComparisonIsALineForEachCard(t *testing.T) {
	v := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "aggregate": [{"as": "all", "op": "count"}, {"as": "some", "op": "count", "where": "id < 4"}]}],
		"widgets": [{"id": "w", "type": "metrics", "query": "q", "cards": [{"field": "some", "compare": {"field": "all", "better": "up"}}]}]`, enginetest.Input())
	if got := export.Markdown(v); !strings.Contains(got, "| Some | 3 | −5 · Before: 8 🔴 |") {
		t.Error(got)
	}
	wantText(t, export.Digest(v, ""), "[data-widget=w]", "Some 3 −5 · Before: 8")
}
