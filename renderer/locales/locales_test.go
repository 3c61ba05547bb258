package locales_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"graft/blueprint"
	"graft/engine"
	"graft/fixtures/blueprints"
	"graft/renderer"
)

func eachLanguage(t *testing.T, check func(t *testing.T, tag string, messages map[string]any)) {
	files, _ := fs.Glob(renderer.Locales, "locales/*.json")
	for _, file := range files {
		tag := strings.TrimSuffix(path.Base(file), ".json")
		t.Run(tag, func(t *testing.T) {
			var messages map[string]any
			text, _ := fs.ReadFile(renderer.Locales, file)
			if err := json.Unmarshal(text, &messages); err != nil {
				t.Fatal(err)
			}
			check(t, tag, messages)
		})
	}
}

func TestEveryKeyIsTranslatedAndUsed(t *testing.T) {
	wanted := collect(t)
	eachLanguage(t, func(t *testing.T, tag string, messages map[string]any) {
		var missing []string
		for _, key := range slices.Sorted(maps.Keys(wanted)) {
			if messages[key] == nil {
				missing = append(missing, fmt.Sprintf("%q: %s,", key, blank(tag, wanted[key])))
			}
		}
		if missing != nil {
			t.Errorf("fill in and add to %s.json:\n%s", tag, strings.Join(missing, "\n"))
		}
		for key, message := range messages {
			counts, used := wanted[key]
			if _, isText := message.(string); !used {
				t.Errorf("nothing uses %q; remove it", key)
			} else if !isText && !counts {
				t.Errorf("%q counts nothing, so it takes one text", key)
			}
		}
	})
}

func TestTranslationsKeepPlaceholdersAndPluralForms(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tag string, messages map[string]any) {
		needed := categories(tag)
		for key, message := range messages {
			forms, varies := message.(map[string]any)
			if !varies {
				checkText(t, key, message, false)
				continue
			}
			for category, numbers := range needed {
				if forms[category] == nil {
					t.Errorf("%q lacks the form %q", key, category)
				} else {
					checkText(t, key, forms[category], numbers == 1)
				}
			}
		}
	})
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// checkText lets a form that serves a single number spell that number out.
func checkText(t *testing.T, key string, message any, spelt bool) {
	text, _ := message.(string)
	names := func(text string) []string {
		found := slices.DeleteFunc(placeholder.FindAllString(text, -1), func(name string) bool { return spelt && name == "{n}" })
		return slices.Sorted(slices.Values(found))
	}
	if text == "" || !slices.Equal(names(text), names(key)) {
		t.Errorf("%q must be a text with the placeholders of %q", message, key)
	}
}

// categories gives a language's plural categories, each with how many of the first thousand numbers take it.
func categories(tag string) map[string]int {
	names := map[plural.Form]string{
		plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many", plural.Other: "other",
	}
	counts, parsed := map[string]int{"other": 0}, language.Make(tag)
	for n := range 1000 {
		counts[names[plural.Cardinal.MatchPlural(parsed, n, 0, 0, 0, 0)]]++
	}
	return counts
}

// blank is what a translator fills in.
func blank(tag string, counts bool) string {
	forms := slices.Sorted(maps.Keys(categories(tag)))
	if !counts || len(forms) == 1 {
		return `""`
	}
	return `{ "` + strings.Join(forms, `": "", "`) + `": "" }`
}

func TestATagFindsItsLanguage(t *testing.T) {
	for tag, want := range map[string]string{
		"de": "Speichern", "de-DE": "Speichern", "fr-FR": "Enregistrer", "es-VE": "Guardar", "pt-BR": "Salvar", "pt-PT": "Salvar",
		"ru-RU": "Сохранить", "ja-JP": "保存", "ar-EG": "حفظ", "zh": "保存", "zh-CN": "保存", "zh-Hans-HK": "保存",
		"zh-TW": "儲存", "zh-HK": "儲存", "zh-hant": "儲存", "ko-KR": "저장", "it-IT": "Salva", "uk-UA": "Зберегти",
		"en-GB": "Save", "fi-FI": "Save", "": "Save", "no tag": "Save",
	} {
		if got := renderer.Translator(tag)("Save"); got != want {
			t.Errorf("%q gives %q, want %q", tag, got, want)
		}
	}
}

func TestTranslatedTemplatesCompile(t *testing.T) {
	eachLanguage(t, func(t *testing.T, tag string, _ map[string]any) {
		for _, catalog := range translated {
			for name, template := range catalog.Templates {
				if err := compileTranslated(template, tag, catalog); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	})
}

func compileTranslated(template []byte, tag string, catalog *blueprint.Catalog) error {
	document, err := blueprints.Translate(template, renderer.Translator(tag))
	if err != nil {
		return err
	}
	spec, err := blueprint.Read(document)
	if err == nil {
		_, err = engine.Compile(spec, catalog)
	}
	return err
}

func TestATemplatesOptionsAndExpressionsAreTranslatedAlike(t *testing.T) {
	const template = `{"controls":[{"default":"Tasks","id":"unit","options":["Tasks","Points"]}],` +
		`"queries":[{"compute":[{"expr":"controls.unit == 'Points' ? 'edited' : ''"}]}],"widgets":[{"label":"page","title":"Today"}]}`
	const want = `{"controls":[{"default":"Aufgaben","id":"unit","options":["Aufgaben","Punkte"]}],` +
		`"queries":[{"compute":[{"expr":"controls.unit == \"Punkte\" ? 'edited' : ''"}]}],"widgets":[{"label":"page","title":"Heute"}]}`
	if got, err := blueprints.Translate([]byte(template), renderer.Translator("de")); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

// An entry is kept under its option's or its item's text, and would be hidden when that text followed the language.
func TestNoTemplateKeepsEntriesUnderATranslatedText(t *testing.T) {
	for _, catalog := range translated {
		for name, template := range catalog.Templates {
			var parts struct{ Widgets, Tables json.RawMessage }
			_ = json.Unmarshal(template, &parts) // another test compiles it
			if regexp.MustCompile(`"(options|items)":`).Match(append(parts.Widgets, parts.Tables...)) {
				t.Errorf("%s has options or items in a widget or a table", name)
			}
		}
	}
}
