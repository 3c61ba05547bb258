package renderer

import (
	"encoding/json"
	"io/fs"

	"golang.org/x/text/language"
)

// Messages gives the translations for a tag such as pt-BR: its region's if there are any, else its language's.
// It gives none that are in another script, so zh-TW is not answered in Simplified Chinese.
func Messages(tag string) (messages map[string]any) {
	wanted := language.Make(tag)
	base, _ := wanted.Base()
	for _, name := range []string{wanted.String(), base.String()} {
		text, err := fs.ReadFile(Locales, "locales/"+name+".json")
		if err == nil && scriptOf(language.Make(name)) == scriptOf(wanted) {
			_ = json.Unmarshal(text, &messages) // a test reads every file
			return messages
		}
	}
	return nil
}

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

func scriptOf(tag language.Tag) language.Script {
	script, _ := tag.Script()
	return script
}
