package agent

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/internal/service"
)

// tableID is that of the one widget through which queries are run.
const tableID = "rows"

// tableOf makes an unsaved feature: a table, with the keys given, of the last query.
func tableOf(s *service.Service, appName string, queries []object, keys object) (*service.Feature, error) {
	app, err := s.App(appName)
	if err != nil {
		return nil, err
	}
	if len(queries) == 0 {
		return nil, refusal("/queries", "give at least one query", "")
	}
	last := queries[len(queries)-1]
	if _, named := last["id"].(string); !named {
		last["id"] = "result"
	}
	maps.Copy(keys, object{"id": tableID, "type": "table", "query": last["id"]})
	document, err := json.Marshal(object{
		"version": blueprint.Version, "title": "Query", "app": app.Catalog().App, "queries": queries, "widgets": []object{keys},
	})
	if err != nil {
		return nil, err
	}
	return s.Draft(document)
}

// queryWarnings leaves out what concerns the table that the tool itself added.
func queryWarnings(result *service.ViewResult) blueprint.Problems {
	return slices.DeleteFunc(result.BlueprintWarnings, func(p blueprint.Problem) bool { return strings.HasPrefix(p.Path, "/widgets") })
}

// moveProblems points problems at the argument that a part of a made-up blueprint or proposal came from.
func moveProblems(err error, from, to string) error {
	problems, ok := errors.AsType[blueprint.Problems](err)
	if !ok {
		return err
	}
	for i, problem := range problems {
		if rest, moved := strings.CutPrefix(problem.Path, from); moved {
			problems[i].Path = to + rest
		}
	}
	return problems
}
