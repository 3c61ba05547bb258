package blueprint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// Read parses a blueprint and checks its shape; engine.Compile checks its meaning. Any error is Problems.
// Where the text is JSON, the blueprint is returned beside them, as far as it could be understood,
// so that a caller can report the problems of meaning in the same round.
func Read(data []byte) (*Blueprint, error) {
	document, problems := ParseJSON(data)
	if problems != nil {
		return nil, problems
	}
	if size := utf8.RuneCount(encode(document, "")); size > MaxCharacters {
		return nil, Problems{{
			Message: fmt.Sprintf("the blueprint has %d characters; the limit is %d", size, MaxCharacters),
			Hint:    "split it into two features",
		}}
	}
	object, isObject := document.(map[string]any)
	if !isObject {
		return nil, Problems{{Message: "a blueprint is one JSON object, in { }"}}
	}
	if version, ok := object["version"].(float64); ok && version > Version {
		return nil, Problems{{
			Path:    "/version",
			Message: fmt.Sprintf("this Graft reads version %d, not %v", Version, version),
			Hint:    "write 1, or upgrade Graft if a newer one wrote this",
		}}
	}
	problems = blueprintShape().Check(document)
	var bp Blueprint
	if err := json.Unmarshal(encode(document, ""), &bp); err != nil && problems == nil {
		problems.Add("", err.Error(), "")
	}
	return &bp, problems.Err()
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
