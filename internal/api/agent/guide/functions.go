package guide

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/query"
	"graft/engine/widget"
	"graft/internal/xslices"
	"graft/review"
)

// functions is what the pages may call.
var functions = template.FuncMap{
	"join":         strings.Join,
	"topics":       Topics,
	"functions":    query.Functions,
	"controls":     engine.ControlDocs,
	"widgets":      widget.Docs,
	"commonKeys":   widget.CommonKeys,
	"formats":      widget.Formats,
	"limits":       limits,
	"keys":         keysOf,
	"fields":       visibleFields,
	"byType":       fieldsByType,
	"rowKeys":      func() []string { return rowKeys },
	"briefKeys":    briefKeys,
	"gist":         gist,
	"briefActions": briefActions,
	"brief":        firstSentence,
	"cardKinds":    cardKinds,
	"examples":     examples,
	"schema":       schema,
}

func limits() []query.Doc {
	return slices.Concat([]query.Doc{
		{Name: "blueprint", Doc: fmt.Sprintf("A blueprint has at most %d characters without indentation, nested %d deep, with %d widgets, %d controls and %d watches.",
			blueprint.MaxCharacters, blueprint.MaxNesting, engine.MaxWidgets, engine.MaxControls, engine.MaxWatches)},
		{Name: "reviews", Doc: fmt.Sprintf("A review holds at most %d changes, and %d reviews may wait from the agent, and as many from pages and from rules.",
			review.MaxChanges, review.MaxPending)},
	}, query.Limits(), widget.Limits())
}

func visibleFields(entity blueprint.Entity) []blueprint.Field {
	return xslices.Filter(entity.Fields, func(field blueprint.Field) bool { return !field.Hidden })
}

// fieldsByType lists an entity's fields in few characters: "a, b (number); c* (text)", where * costs calls.
func fieldsByType(entity blueprint.Entity) string {
	var types []string
	names := map[string][]string{}
	for _, field := range visibleFields(entity) {
		kind, name := field.Type.String(), field.Name
		if name == "id" {
			continue
		}
		if field.OnDemand {
			name += "*"
		}
		if names[kind] == nil {
			types = append(types, kind)
		}
		names[kind] = append(names[kind], name)
	}
	for i, kind := range types {
		types[i] = fmt.Sprintf("%s (%s)", strings.Join(names[kind], ", "), kind)
	}
	return strings.Join(types, "; ")
}

// rowKeys are the keys that most widgets take.
var rowKeys = []string{"tones", "columns", "actions", "empty"}

// briefKeys lists a widget's keys in few characters, with + for all of rowKeys.
func briefKeys(keys []widget.Key) string {
	own := xslices.Filter(keys, func(k widget.Key) bool { return k.Required || !slices.Contains(rowKeys, k.Name) })
	suffix := " +"
	if len(keys)-len(own) < len(rowKeys) {
		own, suffix = keys, ""
	}
	names := xslices.Map(own, func(k widget.Key) string { return withMark(k.Name, !k.Required) })
	return strings.Join(names, " ") + suffix
}

// gist is what the first page says of a widget. Those that take entries have topics of their own, so one sentence will do.
func gist(kind widget.Kind) string {
	if kind.OwnBoard || !slices.ContainsFunc(kind.Keys, func(k widget.Key) bool { return k.Name == "query" }) {
		return firstSentence(kind.Doc)
	}
	return kind.Doc
}

// briefActions lists the actions in few characters, by what they are made to: "On tasks: close, reassign(owner)."
func briefActions(actions []blueprint.ActionType) string {
	var entities []string
	calls := map[string][]string{}
	for _, action := range actions {
		params := xslices.Map(action.Params, func(p blueprint.Param) string { return withMark(p.Name, p.Optional) })
		if calls[action.Entity] == nil {
			entities = append(entities, action.Entity)
		}
		calls[action.Entity] = append(calls[action.Entity], strings.TrimSuffix(action.Name+"("+strings.Join(params, " ")+")", "()"))
	}
	return strings.Join(xslices.Map(entities, func(entity string) string { return "On " + entity + ": " + strings.Join(calls[entity], ", ") + "." }), " ")
}

func withMark(name string, optional bool) string {
	if optional {
		return name + "?"
	}
	return name
}

func firstSentence(doc string) string {
	if first, _, more := strings.Cut(doc, ". "); more {
		return first + "."
	}
	return doc
}

// schema leaves out the descriptions, which the other topics have, and with which it would not fit a result.
func schema() (string, error) {
	encoded, err := json.Marshal(blueprint.Schema())
	return description.ReplaceAllString(string(encoded), ""), err
}

// description matches that keyword and its text. A property of that name holds an object.
var description = regexp.MustCompile(`,"description":"(?:[^"\\]|\\.)*"|"description":"(?:[^"\\]|\\.)*",?`)

// examples gives each of an app's templates on one line, by name. Tests run every template, so none can go out of date.
func examples(catalog *blueprint.Catalog) (map[string]string, error) {
	found := map[string]string{}
	for name, document := range catalog.Templates {
		var bp blueprint.Blueprint
		if err := json.Unmarshal(document, &bp); err != nil {
			return nil, err
		}
		found[name] = string(bp.JSON())
	}
	return found, nil
}
