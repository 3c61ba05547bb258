package query_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// The checks run steps again, on other rows and with keys of their own.
func TestWarningsOfAnyQueryPointIntoItAndChangeNoResult(t *testing.T) {
	warned := 0
	for seed := range 150 * *rounds {
		g := newGenerator(seed)
		w := g.world(pick(g, 0, 1, 12))
		source, _ := json.Marshal(g.queries())
		c := mustCompile(t, string(source))
		run := c.start(t, w, w.snapshot())
		for _, warning := range run.Warnings() {
			warned++
			if !strings.HasPrefix(warning.Path, "/queries/") {
				t.Errorf("seed %d: %s: %s", seed, source, warning)
			}
		}
		if got, want := written(must(c.read(run))), w.ask(t, string(source)); got != want {
			t.Fatalf("seed %d: %s\n got %s\nwant %s", seed, source, got, want)
		}
	}
	if warned == 0 {
		t.Error("no query was warned of")
	}
}
