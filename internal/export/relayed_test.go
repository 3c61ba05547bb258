package export_test

import (
	"strings"
	"testing"

	"graft/internal/export"
)

func TestRelayedTextGivesNoOrders(t *testing.T) {
	for text, want := range map[string]string{
		"MEDIA:/notes.txt media: '~/a.pdf'": "MEDIA|:/notes.txt media|: '~/a.pdf'",
		"MEDIA:MEDIA:c:/x":                  "MEDIA:MEDIA|:c:/x",
		"@everyone <!channel> <@&1>":        "@|everyone <|!channel> <|@&1>",
		"[SILENT] [[[as_document]]":         "[|SILENT] [|[|[as_document]]",
		"Social media: ask @allison <soon>": "Social media: ask @allison <soon>",
	} {
		if got := strings.ReplaceAll(export.Relayed(text), "\u200b", "|"); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}
