package rpc

import (
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"@dana, ask @bo.lind. Then @dana again!": "dana bo.lind",
		"cc:@zoë\n@Ivy?":                         "zoë Ivy",
		"write to bo@example.org, or @ noon @.":  "",
		"@bo@example.org is a username":          "bo@example.org",
	} {
		if got := strings.Join(Mentions(text), " "); got != want {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
}
