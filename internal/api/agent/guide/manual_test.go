package guide

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/widget"
	"graft/internal/testkit"
)

// The manual is the reference for people. It is written from the same descriptions as the agent's pages.

var update = flag.Bool("update", false, "rewrite docs/blueprints.md")

var (
	codeWords = regexp.MustCompile(`\B'([^']+)'\B|\b(\w+_\w+)\b`)
	// A description may start with the keys of what it holds, for which the manual has tables.
	innerKeys = regexp.MustCompile(`^\[?\{.*?\}\]?: `)
	longKeys  = regexp.MustCompile(`, ("(columns|cards|inputs|tones|actions)": \[)`)
)

// cell makes a description fit for a table, with its quoted and snake_case names as code.
func cell(doc string) string {
	return strings.ReplaceAll(codeWords.ReplaceAllString(doc, "`$1$2`"), "|", `\|`)
}

func jsonType(schema *jsonschema.Schema) string {
	switch {
	case schema.Enum != nil:
		return "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Enum), "[]"), " ", "`, `") + "`"
	case schema.Items != nil:
		return map[string]string{"string": "list of text", "object": "list of objects", "": "list"}[schema.Items.Type]
	case schema.OneOf != nil:
		return "number or text"
	}
	return map[string]string{
		"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false", "object": "object", "": "any value",
	}[schema.Type]
}

// keyTable describes some keys of an object.
func keyTable(object *jsonschema.Schema, keys []widget.Key) (string, error) {
	table := "| Key | Type | Required | Default | Meaning |\n|---|---|---|---|---|"
	for _, k := range keys {
		property := object.Properties.Value(k.Name)
		meaning, fallback, _ := strings.Cut(innerKeys.ReplaceAllString(k.Doc, ""), " Default: ")
		if meaning == "" {
			return "", fmt.Errorf("the key %s has no description", k.Name)
		}
		if !strings.HasPrefix(meaning, "true ") {
			meaning = strings.ToUpper(meaning[:1]) + meaning[1:]
		}
		if property.Type == "boolean" {
			fallback = "'false'"
		}
		required := "no"
		if k.Required {
			required = "**yes**"
		}
		table += fmt.Sprintf("\n| `%s` | %s | %s | %s | %s |", k.Name, jsonType(property), required, cell(strings.TrimSuffix(fallback, ".")), cell(meaning))
	}
	return table, nil
}

var manualFunctions = template.FuncMap{
	"cell":       cell,
	"wrap":       func(example string) string { return longKeys.ReplaceAllString(example, ",\n $1") },
	"widgetKeys": func(keys []widget.Key) (string, error) { return keyTable(schemaAt("widgets"), keys) },
	"table": func(path ...string) (string, error) {
		object := schemaAt(path...)
		var keys []widget.Key
		for name, property := range object.Properties.FromOldest() {
			keys = append(keys, widget.Key{Name: name, Doc: property.Description, Required: slices.Contains(object.Required, name)})
		}
		return keyTable(object, keys)
	},
	"type": func(t blueprint.Type) string {
		return regexp.MustCompile(`→(\w+)`).ReplaceAllString(t.String(), "[$1](#$1)")
	},
}

func manual(t *testing.T) string {
	t.Helper()
	templates := template.Must(template.Must(pages().Clone()).Funcs(manualFunctions).ParseFiles("manual.md.tmpl"))
	var page strings.Builder
	if err := templates.ExecuteTemplate(&page, "manual.md.tmpl", kanboard.Catalog()); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(page.String()) + "\n"
}

func TestManualIsCurrent(t *testing.T) {
	path, want := testkit.Repository("docs/blueprints.md"), manual(t)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("run `go generate ./internal/api/agent/guide`:\n%s", diff)
	}
}

// Each example's fence says which part of a blueprint it is. The widgets' examples read the queries marked "shared".
func TestEveryExampleCompiles(t *testing.T) {
	const (
		head    = `{"version": 1, "title": "Example", "app": "kanboard", "places": ["own_board"], `
		widgets = `, "widgets": [{"id": "all", "type": "table", "query": "tasks"}]}`
	)
	var shared string
	for _, fence := range regexp.MustCompile("(?s)```json ?(\\w*)\n(.*?)```").FindAllStringSubmatch(manual(t), -1) {
		part, example := fence[1], fence[2]
		if part == "shared" {
			part, shared = "queries", example
		}
		bp, err := blueprint.Read([]byte(map[string]string{
			"":         example,
			"keys":     head + example + widgets,
			"controls": head + `"controls": [` + example + `]` + widgets,
			"queries":  head + `"queries": [` + example + `]` + widgets,
			"widgets":  head + `"tables": [{"id": "capacity", "columns": [{"id": "hours", "type": "number"}]}], "queries": [` + shared + `], "widgets": [` + example + `]}`,
		}[part]))
		if err == nil {
			_, err = engine.Compile(bp, kanboard.Catalog())
		}
		if err != nil {
			t.Errorf("%s%v", example, err)
		}
	}
	if shared == "" {
		t.Error("the examples were not found")
	}
}
