package export_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"graft/internal/export"
)

func TestRedactTakesOutNamesAddressesAndSecretsAndKeepsTheRest(t *testing.T) {
	private := []string{"Zoë Adams", "Zoë", "Li", "Apollo", "Apollo launch", "田中", "", "pa$$(word"}
	for text, want := range map[string]string{
		"ZOE\u0308 ADAMS and Li cannot list it":           "X and X cannot list it",
		"In “Apollo launch”, İ saw Zoë's card":            "In “X”, İ saw X's card",
		"田中さんのタスク":                                        "Xさんのタスク",
		"I typed pa$$(word there":                         "I typed X there",
		"at https://bo:pw@kb.example.org/a?b=c today":     "at X today",
		"kb.corp.example:8443/board is down":              "X is down",
		"mail bo.b+x@example.org or @bo":                  "mail X or X",
		`in /home/bo/x, ~/graft and C:\Users\Bo\graft`:    "in X, X and X",
		"from 10.1.2.3:8080, fe80::1 and 2001:db8:0:1::5": "from X, X and X",
		"token=abc and Bearer xyz":                        "X and X",
		`MY_TOKEN=abc, apiKey: d and "password": "e"`:     `X X and "X`,
		"Authorization: Basic Ym86cHc= was sent":          "X was sent",
		"key " + strings.Repeat("a1", 20):                 "key X",
		"discord:123456789012345678, +49 30 1234567":      "discord:X, X",
	} {
		if got := strings.ReplaceAll(export.Redact(text, private), export.Removed, "X"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	const harmless = "At 12:30:05, Kanboard 1.2.53 gave status 500 for graft_problem_report_tool and/or task 42. The token was refused."
	if got := export.Redact(harmless, private); got != harmless {
		t.Errorf("got %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("İ met Zoë at a@b.example", "zoë")
	f.Fuzz(func(t *testing.T, text, name string) {
		if got := export.Redact(text, []string{name}); !utf8.ValidString(got) {
			t.Errorf("got %q", got)
		}
	})
}
