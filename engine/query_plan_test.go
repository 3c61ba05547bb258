package engine_test

import (
	"errors"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/enginetest"
	"graft/internal/xslices"
)

func compileQuery(t *testing.T, document string) (engine.QueryPlan, error) {
	spec, err := blueprint.ReadAdHocQuery([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return engine.CompileQuery(*spec, enginetest.Catalog())
}

func TestAQueryGivesAPageOfItsRowsAndTheirTotal(t *testing.T) {
	// The query has its entity's name, and must win over it.
	plan, err := compileQuery(t, `{"queries": [{"id": "tasks", "from": "tasks", "where": "id <= 4", "sort": ["-id"]}], "fields": ["score"]}`)
	if err != nil {
		t.Fatal(err)
	}
	input := enginetest.Input()
	input.Offset, input.Limit = 1, 2
	out, err := plan.Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, []any{out.Rows.Total, out.Rows.Rows}, `[4, [{"id": 3, "score": 5}, {"id": 2, "score": 1}]]`)
}

func TestAQueryGivesItsChangeForEveryRow(t *testing.T) {
	for document, want := range map[string]string{
		`{"queries": [{"id": "q", "from": "tasks", "where": "id in [1, 5]"}], "change": {"type": "reassign", "set": {"owner": "zoe"}}}`: `[
			{"action": "reassign", "record": 1, "values": {"owner": "zoe"}}]`,
		`{"queries": [{"id": "q", "from": "subtasks", "where": "id == 3"}], "change": {"type": "set_score", "on": "task", "compute": {"score": "task.score * 2"}}}`: `[
			{"action": "set_score", "record": 3, "values": {"score": 10}}]`,
	} {
		plan, err := compileQuery(t, document)
		if err != nil {
			t.Fatal(err)
		}
		resolved, err := plan.Changes(t.Context(), enginetest.Input())
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Equal(t, resolved.Changes, want)
	}
}

func TestAQuerysProblemsPointIntoIt(t *testing.T) {
	for document, want := range map[string]string{
		`{"queries": []}`: `["/queries"]`,
		`{"queries": [{"id": "q", "from": "task"}], "change": {"type": "close"}}`: `["/queries/0/from"]`,
		`{"queries": [{"id": "q", "from": "tasks"}], "fields": ["title", "titel"],
			"change": {"type": "set_score", "on": "owner", "set": {"score": "many"}, "compute": {"scor": "1"}}}`: `[
			"/fields/1", "/change/on", "/change/score", "/change/compute/scor"]`,
	} {
		_, err := compileQuery(t, document)
		problems, _ := errors.AsType[blueprint.Problems](err)
		enginetest.Equal(t, xslices.Map(problems, func(p blueprint.Problem) string { return p.Path }), want)
	}
}
