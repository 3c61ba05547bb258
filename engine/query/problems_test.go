package query_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
)

var update = flag.Bool("update", false, "rewrites the expected messages in testdata")

// checkMessages holds a file of cases to what they give. A case is a line, followed by its messages, indented.
func checkMessages(t *testing.T, path string, messages func(source string) blueprint.Problems) {
	want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
	var got strings.Builder
	for line := range strings.Lines(want) {
		if strings.HasPrefix(line, "\t") {
			continue
		}
		got.WriteString(line)
		if source := strings.TrimSpace(line); source != "" && source[0] != '#' {
			for _, problem := range messages(source) {
				fmt.Fprintf(&got, "\t%s\n", problem)
			}
		}
	}
	if *update {
		must(0, os.WriteFile(path, []byte(got.String()), 0o644))
	} else if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Errorf("%s (-want +got); -update rewrites it:\n%s", path, diff)
	}
}

func TestFaultyExpressions(t *testing.T) {
	checkMessages(t, "testdata/expressions.txt", func(source string) blueprint.Problems {
		c := compile(&blueprint.Blueprint{Queries: []blueprint.Query{{ID: "q", From: "tasks"}}}, "id")
		c.compiler.Condition("", c.query, source)
		return c.problems
	})
}

func TestFaultyQueries(t *testing.T) {
	checkMessages(t, "testdata/queries.txt", func(source string) blueprint.Problems { return compile(parse(t, source)).problems })
}

func TestWarnings(t *testing.T) {
	w := office()
	checkMessages(t, "testdata/warnings.txt", func(source string) blueprint.Problems {
		return mustCompile(t, source).start(t, w, w.snapshot()).Warnings()
	})
}
