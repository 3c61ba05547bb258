package redmine_test

import (
	"testing"

	"graft/connectors/redmine"
)

func TestAnySpellingOfAnAddressGivesItsBase(t *testing.T) {
	for spelling, want := range map[string]string{
		" Redmine.Example.org\u200b":                                "https://redmine.example.org/",
		"https://example.org:443/redmine":                           "https://example.org/redmine/",
		"https://example.org/redmine/my/page":                       "https://example.org/redmine/",
		"https://example.org/issues/12#note-3":                      "https://example.org/",
		"https://example.org/projects/projects/web/issues?page=2":   "https://example.org/projects/",
		"https://example.org/redmine/login?back_url=https%3A%2F%2F": "https://example.org/redmine/",
		"https://example.org/projects/web":                          "https://example.org/",
		"https://example.org/redmine/projects/web/?jump=overview":   "https://example.org/redmine/",
		"https://example.org/projects/web/boards/2":                 "https://example.org/",
		"https://example.org/issues/gantt":                          "https://example.org/",
		"https://example.org/projects/":                             "https://example.org/projects/",
		"localhost:3000":                                            "http://localhost:3000/",
		"http://example.org":                                        "",
		"https://dana:secret@example.org":                           "",
	} {
		if got, err := redmine.BaseURL(spelling); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q gave %v (%v), not %q", spelling, got, err, want)
		}
	}
}
