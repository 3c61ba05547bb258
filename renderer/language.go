package renderer

import (
	"encoding/json"
	"io/fs"
	"strings"
)

// Messages gives the translations for a tag such as pt-BR: its region's if there are any, else its language's.
func Messages(tag string) (messages map[string]any) {
	language, _, _ := strings.Cut(tag, "-")
	for _, name := range []string{tag, language} {
		if text, err := fs.ReadFile(Locales, "locales/"+name+".json"); err == nil {
			_ = json.Unmarshal(text, &messages) // a test reads every file
			return messages
		}
	}
	return nil
}
