package blueprint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxCharacters bounds a blueprint, counted without its indentation.
const MaxCharacters = 24_000

// Read parses a blueprint and checks its shape; engine.Compile checks its meaning. Any error is Problems.
// Where the text is JSON, the blueprint is returned beside them, as far as it could be understood,
// so that a caller can report the problems of meaning in the same round.
func Read(data []byte) (*Blueprint, error) {
	document, problems := ParseJSON(data)
	if problems != nil {
		return nil, problems
	}
	object, isObject := document.(map[string]any)
	if !isObject {
		return nil, Problems{{Message: "a blueprint is one JSON object, in { }"}}
	}
	saved := maps.Clone(object)
	delete(saved, "entered") // the tables have limits of their own
	if err := checkSize(saved, "blueprint", "split it into two features"); err != nil {
		return nil, err
	}
	if version, ok := object["version"].(float64); ok && version > Version {
		return nil, Problems{{
			Path:    "/version",
			Message: fmt.Sprintf("this Graft reads version %d, not %v", Version, version),
			Hint:    "write 1, or upgrade Graft if a newer one wrote this",
		}}
	}
	return decode[Blueprint](document, blueprintShape())
}

// JoinProblems gives the problems that reading found, then those that compiling found in other parts of the document.
func JoinProblems(readErr, compileErr error) error {
	ofShape, _ := errors.AsType[Problems](readErr)
	if ofShape == nil {
		return compileErr
	}
	all := ofShape
	ofMeaning, _ := errors.AsType[Problems](compileErr)
	for _, problem := range ofMeaning {
		if !slices.ContainsFunc(ofShape, func(earlier Problem) bool { return strings.HasPrefix(problem.Path+"/", earlier.Path+"/") }) {
			all = append(all, problem)
		}
	}
	return all
}

func checkSize(document any, what, hint string) error {
	size := utf8.RuneCount(encode(document, ""))
	if size > MaxCharacters {
		return Problems{{Message: fmt.Sprintf("the %s has %d characters; the limit is %d", what, size, MaxCharacters), Hint: hint}}
	}
	return nil
}

// decode gives as much of a document as fits T, beside the problems of its shape.
func decode[T any](document any, shape *Shape) (*T, error) {
	problems := shape.Check(document)
	var decoded T
	if err := json.Unmarshal(encode(document, ""), &decoded); err != nil && problems == nil {
		problems.Add("", err.Error(), "")
	}
	return &decoded, problems.Err()
}

// JSON writes the blueprint on one line. Equal blueprints give equal bytes.
func (bp *Blueprint) JSON() []byte { return encode(bp, "") }

// IndentedJSON writes the blueprint for people to read.
func (bp *Blueprint) IndentedJSON() []byte { return append(encode(bp, "  "), '\n') }

// encode leaves <, > and & alone, since expressions are full of them.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // what came from JSON goes back to it
	return bytes.TrimSpace(out.Bytes())
}
