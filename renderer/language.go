package renderer

import (
	"encoding/json"
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// English is the language of every key. It has no file.
const English = "en"

// translations holds, by language, a function that reads its file once.
var translations = sync.OnceValue(func() map[string]func() map[string]any {
	all := map[string]func() map[string]any{English: func() map[string]any { return nil }}
	for _, name := range Languages()[1:] {
		all[name] = sync.OnceValue(func() (messages map[string]any) {
			text, _ := fs.ReadFile(Locales, "locales/"+name+".json")
			_ = json.Unmarshal(text, &messages) // a test reads every file
			return messages
		})
	}
	return all
})

// Languages lists the tags that Graft speaks, English first.
var Languages = sync.OnceValue(func() []string {
	names := []string{English}
	files, _ := fs.Glob(Locales, "locales/*.json")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".json"))
	}
	return names
})

// Language gives the one of Languages that serves a tag such as pt-BR: its region's, else one of its language and script,
// else English. So zh-HK is answered in Traditional Chinese, and never in Simplified.
func Language(tag string) string {
	wanted := language.Make(tag)
	if translations()[wanted.String()] != nil {
		return wanted.String()
	}
	for _, name := range Languages() {
		if writingOf(language.Make(name)) == writingOf(wanted) {
			return name
		}
	}
	return English
}

// Messages gives the translations for a tag. Callers share them, and must not change them.
func Messages(tag string) map[string]any { return translations()[Language(tag)]() }

// Translator translates fixed texts into a tag's language. What it does not know stays English.
func Translator(tag string) func(english string) string {
	messages := Messages(tag)
	return func(english string) string {
		if text, known := messages[english].(string); known {
			return text
		}
		return english
	}
}

func writingOf(tag language.Tag) string {
	base, _ := tag.Base()
	script, _ := tag.Script()
	return base.String() + "-" + script.String()
}
