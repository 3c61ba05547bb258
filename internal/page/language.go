package page

import (
	"encoding/json"
	"io/fs"
	"strings"

	"graft/renderer"
)

// messagesFor gives the translations for a tag such as pt-BR: its region's if there are any, else its language's.
func messagesFor(tag string) (messages map[string]any) {
	language, _, _ := strings.Cut(tag, "-")
	for _, name := range []string{tag, language} {
		if text, err := fs.ReadFile(renderer.Locales, "locales/"+name+".json"); err == nil {
			_ = json.Unmarshal(text, &messages) // a test reads every file
			return messages
		}
	}
	return nil
}
