package query_test

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine/expr"
)

// survives fails unless what compiles also runs, to values of the type it promised or to a plain refusal.
func survives(t *testing.T, c *compiled) {
	if len(c.problems) > 0 {
		return
	}
	w := office()
	run := c.start(t, w, w.snapshot())
	_, err := c.read(run)
	if limit := (*expr.LimitError)(nil); err != nil && !errors.As(err, &limit) && !strings.Contains(err.Error(), "refs.") {
		t.Fatal(err)
	}
	t.Log(run.Warnings())
}

func FuzzExpression(f *testing.F) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/expressions.txt")))) {
		if !strings.HasPrefix(line, "\t") {
			f.Add(line)
		}
	}
	for seed := range 20 {
		f.Add(newGenerator(seed).expr("bool", 3))
	}
	f.Fuzz(func(t *testing.T, source string) { survives(t, compile(parse(t, `"from": "tasks"`), source)) })
}

func FuzzQueries(f *testing.F) {
	for seed := range 30 {
		f.Add(must(json.Marshal(blueprint.Blueprint{Queries: newGenerator(seed).queries()})))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		var doc blueprint.Blueprint
		if json.Unmarshal(source, &doc) == nil && len(doc.Queries) > 0 {
			survives(t, compile(&doc))
		}
	})
}

// Changing bytes rarely gives an expression that parses. Swapping whole words reaches the type rules.
var (
	word   = regexp.MustCompile(`[a-z_]+(\.[a-z]+)?|\d+`)
	misfit = strings.Fields(`null null [] [null] "2027-03-01" "2027-03-01T10:00:00Z" 1e300 -1 0.5 custom parent.custom self tags after subtasks due today stage owner title
		open score controls.span controls.colors page.task null.x [][0] coalesce(null,null) [].map(x,x) [due,today] week(due) .id`)
)

func TestWrongTypesAreRefusedOrRun(t *testing.T) {
	for seed := range 1000 * *rounds {
		g := newGenerator(seed)
		source := word.ReplaceAllStringFunc(g.expr(pick(g, valueTypes...), 1+g.IntN(2)), func(name string) string {
			if g.chance(35) {
				return pick(g, misfit...)
			}
			return name
		})
		t.Run("", func(t *testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					t.Fatalf("%s: %v", source, cause)
				}
			}()
			survives(t, compile(parse(t, `"from": "tasks"`), source))
		})
	}
}

func TestWrongFieldsInStepsAreRefusedOrRun(t *testing.T) {
	quoted := regexp.MustCompile(`(:|\[|,)"[^"\\]*"([],}])`)
	for seed := range 300 * *rounds {
		g := newGenerator(seed)
		source := quoted.ReplaceAllStringFunc(string(must(json.Marshal(g.queries()))), func(value string) string {
			if g.chance(6) {
				return value[:1] + string(must(json.Marshal(pick(g, append(misfit, "at", "x", "a0", "period", "loads", "q", "subtasks", "")...)))) + value[len(value)-1:]
			}
			return value
		})
		t.Run("", func(t *testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					t.Fatalf("%s: %v", source, cause)
				}
			}()
			survives(t, compile(parse(t, source)))
		})
	}
}
