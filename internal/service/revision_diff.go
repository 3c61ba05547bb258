package service

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"graft/blueprint"
)

// partNames gives the singular of each list whose items have an id.
var partNames = map[string]string{"data": "dataset", "controls": "control", "queries": "query", "widgets": "widget"}

func unifiedDiff(before, after *blueprint.Blueprint, revision int) string {
	return udiff.Unified(fmt.Sprint("revision ", revision-1), fmt.Sprint("revision ", revision),
		string(before.IndentedJSON()), string(after.IndentedJSON()))
}

// summarizeChanges says in a few words what was added, changed, moved or removed.
func summarizeChanges(before, after *blueprint.Blueprint) []string {
	was, is := asJSONObject(before), asJSONObject(after)
	var changes []string
	for _, key := range changedKeys(was, is) {
		if name, hasParts := partNames[key]; hasParts {
			changes = append(changes, summarizeParts(name, partsOf(was, key), partsOf(is, key))...)
		} else if key == "title" {
			changes = append(changes, fmt.Sprintf("Renamed from %q to %q", before.Title, after.Title))
		} else {
			changes = append(changes, "Changed "+key)
		}
	}
	return changes
}

func summarizeParts(name string, was, is []any) []string {
	var changes []string
	for _, part := range is {
		if i := indexOfPart(was, partID(part)); i < 0 {
			changes = append(changes, fmt.Sprintf("Added %s %s", name, partID(part)))
		} else if keys := changedKeys(was[i].(jsonObject), part.(jsonObject)); len(keys) > 0 {
			changes = append(changes, fmt.Sprintf("Changed %s %s: %s", name, partID(part), strings.Join(keys, ", ")))
		}
	}
	for _, part := range was {
		if indexOfPart(is, partID(part)) < 0 {
			changes = append(changes, fmt.Sprintf("Removed %s %s", name, partID(part)))
		}
	}
	if changes == nil {
		return []string{"Changed the " + name + " order"}
	}
	return changes
}

func changedKeys(was, is jsonObject) []string {
	both := maps.Clone(was)
	maps.Copy(both, is)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key string) bool { return reflect.DeepEqual(was[key], is[key]) })
}

type jsonObject = map[string]any

func asJSONObject(bp *blueprint.Blueprint) jsonObject {
	var document jsonObject
	_ = json.Unmarshal(bp.JSON(), &document) // a struct's own JSON
	return document
}

func partsOf(document jsonObject, key string) []any {
	list, _ := document[key].([]any)
	return list
}

func partID(part any) string {
	id, _ := part.(jsonObject)["id"].(string)
	return id
}

func indexOfPart(list []any, id string) int {
	return slices.IndexFunc(list, func(part any) bool { return partID(part) == id })
}
