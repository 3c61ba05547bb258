package guide

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"

	"graft/engine/enginetest"
	"graft/engine/view"
)

// departures lists the expressions that follow a word in the section on CEL.
func departures(t *testing.T, word string) (sources []string) {
	page, _ := Page("expressions", enginetest.Catalog())
	_, section, _ := strings.Cut(page, "## Where expressions depart from CEL")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, listed := range regexp.MustCompile(word+": .*").FindAllString(section, -1) {
		for _, quoted := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(listed, -1) {
			sources = append(sources, quoted[1])
		}
	}
	if len(sources) == 0 {
		t.Fatalf("nothing follows %q", word)
	}
	return sources
}

func trueInStandardCEL(t *testing.T, source string) bool {
	env, err := cel.NewEnv(ext.Strings(), ext.Math())
	if err != nil {
		t.Fatal(err)
	}
	tree, issues := env.Parse(source)
	if issues.Err() != nil {
		return false
	}
	program, err := env.Program(tree)
	if err != nil {
		t.Fatal(err)
	}
	result, _, err := program.Eval(cel.NoVars())
	return err == nil && result.Value() == true
}

func showing(source string) string {
	return fmt.Sprintf(`"widgets": [{"id": "w", "type": "table", "query": "tasks", "columns": [{"field": %q}]}]`, source)
}

func TestEachDepartureIsTrueOnlyHere(t *testing.T) {
	for _, source := range departures(t, "Example") {
		t.Run(source, func(t *testing.T) {
			if got := enginetest.Widget(t, showing(source), view.WidgetState{}).Rows[0][source]; got != true {
				t.Errorf("it gives %v", got)
			}
			if trueInStandardCEL(t, source) {
				t.Error("it is true in CEL too")
			}
		})
	}
}

func TestWhatIsLeftOutIsRefusedOnlyHere(t *testing.T) {
	for _, source := range departures(t, "Refused") {
		if enginetest.Problems(t, showing(source)) == nil {
			t.Errorf("%s is accepted", source)
		}
		if !trueInStandardCEL(t, source) {
			t.Errorf("%s is not true in CEL", source)
		}
	}
}
