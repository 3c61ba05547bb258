package blueprint_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"graft/blueprint"
)

const clean = `{
  "version": 1, "title": "Größe <b>", "app": "tracker",
  "queries": [{"id": "q", "from": "tasks", "where": "a < b && c"}],
  "widgets": [{"id": "w", "type": "table", "query": "q"}]
}`

func problemsOf(t *testing.T, text string) blueprint.Problems {
	t.Helper()
	_, err := blueprint.Read([]byte(text))
	problems, ok := errors.AsType[blueprint.Problems](err)
	if !ok {
		t.Fatalf("got %v, want problems", err)
	}
	return problems
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	const want = `{"version":1,"title":"Größe <b>","app":"tracker","queries":[{"id":"q","from":"tasks","where":"a < b && c"}],"widgets":[{"id":"w","type":"table","query":"q"}]}`
	for name, text := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\uFEFF" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"wide indent":     strings.ReplaceAll(clean, "\n", "\n"+strings.Repeat(" \t", blueprint.MaxCharacters)),
	} {
		bp, err := blueprint.Read([]byte(text))
		if err != nil || string(bp.JSON()) != want {
			t.Errorf("%s: %+v, %v", name, bp, err)
		}
	}
}

func TestUnreadableTextNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "empty",
		"{\r\n  \"é\": 1,\r\n}":                "line 3, column 1: not valid JSON",
		"\uFEFF{\"é\": x}":                     "line 1, column 7: not valid JSON",
		"{\n\"title\": \"Gr\xf6\xdfe\"}":       "line 2, column 13: the text is not UTF-8",
		"\uFEFF{\n\"title\": \"Gr\xf6\xdfe\"}": "line 2, column 13: the text is not UTF-8",
		`{"a": {"a": "a"}, "b": [], "a": 2}`:   `column 30: the key "a" is given twice`,
		`{"version": 1e999}`:                   "too large",
		`{"version": 2, "new": true}`:          "upgrade Graft",
		`[]`:                                   "one JSON object",

		strings.Repeat("[", 17) + strings.Repeat("]", 17):  "nested more than 16",
		`{"title": "` + strings.Repeat("é", 24_000) + `"}`: "the limit is 24000",
		`{"title": "` + strings.Repeat("x", 1<<20) + `"}`:  "at most 24000",
	} {
		if got := problemsOf(t, text).Error(); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %q, want %q", text, got, want)
		}
	}
}

func TestEveryFaultOfShapeIsReportedOnce(t *testing.T) {
	got := problemsOf(t, `{"version": 1, "titel": "T", "app": "tracker",
	  "refs": {"a/b": {"entity": "users", "id": 1, "name": "Bo", "nam": "x"}},
	  "queries": [{"id": "q", "sort": "id", "limit": "5", "aggregate": [{"as": "n", "op": "cont"}]}],
	  "widgets": [{"id": "w", "type": "table", "colums": [], "cards": ["due"]}]}`)
	want := blueprint.Problems{
		{Path: "/queries/0/aggregate/0/op", Message: `"cont" is not allowed here`, Hint: `did you mean "count"?`},
		{Path: "/queries/0/from", Message: `"from" is required`, Hint: "add it"},
		{Path: "/queries/0/limit", Message: "expected a whole number, found text", Hint: "write it without quotes"},
		{Path: "/queries/0/sort", Message: "expected a list, found text", Hint: "put it in [ ]"},
		{Path: "/refs/a~1b/nam", Message: `unknown key "nam"`, Hint: `did you mean "name"?`},
		{Path: "/titel", Message: `unknown key "titel"`, Hint: `did you mean "title"?`},
		{Path: "/widgets/0/cards/0", Message: "expected an object, found text", Hint: `write {"field": "due"}`},
		{Path: "/widgets/0/colums", Message: `unknown key "colums"`, Hint: `did you mean "columns"?`},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(`{"version":1,"refs":{"a":{"id":[]}},"data":[{"rows":[{"a":null}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		bp, err := blueprint.Read(data)
		if err != nil {
			if problems, _ := errors.AsType[blueprint.Problems](err); len(problems) == 0 {
				t.Fatalf("an error without problems: %v", err)
			}
			return
		}
		again, err := blueprint.Read(bp.IndentedJSON())
		if err != nil || !bytes.Equal(bp.JSON(), again.JSON()) {
			t.Fatalf("what was read does not read back: %v", err)
		}
	})
}
