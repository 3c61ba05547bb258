package service

import (
	"encoding/json"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Edit changes one part of a blueprint, so that an agent need not send the rest again.
type Edit struct {
	In     string         `json:"in" jsonschema:"enum=widgets,enum=queries,enum=controls,enum=data,enum=tables,enum=watches"`
	Put    map[string]any `json:"put,omitempty" jsonschema_description:"A whole part. It replaces the one with its id, or is added last."`
	Before string         `json:"before,omitempty" jsonschema_description:"With put: the id of the part to stand before."`
	Remove string         `json:"remove,omitempty" jsonschema_description:"The id of the part to take out."`
}

// applyEdits gives the JSON of bp after the edits. The result is still to be read and compiled.
func applyEdits(bp *blueprint.Blueprint, edits []Edit) ([]byte, error) {
	document := asJSONObject(bp)
	var problems blueprint.Problems
	for i, edit := range edits {
		document[edit.In] = edit.applyTo(partsOf(document, edit.In), fmt.Sprintf("/edits/%d", i), &problems)
	}
	if problems != nil {
		return nil, problems
	}
	return json.Marshal(document)
}

func (edit Edit) applyTo(list []any, path string, problems *blueprint.Problems) []any {
	find := func(key, id string) int {
		at := indexOfPart(list, id)
		if at < 0 {
			problems.Add(path+"/"+key, fmt.Sprintf("no %s has the id %q", partNames[edit.In].Text, id), blueprint.Suggest(id, xslices.Map(list, partID)))
		}
		return at
	}
	switch {
	case (edit.Put == nil) == (edit.Remove == ""):
		problems.Add(path, "an edit has either put or remove", "")
	case edit.Put == nil:
		if find("remove", edit.Remove) >= 0 {
			return withoutPart(list, edit.Remove)
		}
	case partID(edit.Put) == "":
		problems.Add(path+"/put/id", `"id" is required`, "put takes a whole "+partNames[edit.In].Text)
	case edit.Before != "":
		list = withoutPart(list, partID(edit.Put))
		if at := find("before", edit.Before); at >= 0 {
			return slices.Insert(list, at, any(edit.Put))
		}
	case indexOfPart(list, partID(edit.Put)) >= 0:
		list[indexOfPart(list, partID(edit.Put))] = edit.Put
	default:
		return append(list, edit.Put)
	}
	return list
}

func withoutPart(list []any, id string) []any {
	return slices.DeleteFunc(list, func(part any) bool { return partID(part) == id })
}
