package blueprint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxFileBytes bounds the text before it is parsed. It leaves room for any indentation and encoding.
	MaxFileBytes = 1 << 20
	// MaxNesting bounds the depth of objects and lists. The format itself needs 9.
	MaxNesting = 16
)

// ParseJSON reads one JSON value from text as editors save it, with or without a byte-order mark.
// A problem names its line and column.
func ParseJSON(data []byte) (any, Problems) {
	if len(data) > MaxFileBytes {
		return nil, Problems{{Message: fmt.Sprintf("the text is over %d bytes; a blueprint holds at most %d characters", MaxFileBytes, MaxCharacters)}}
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, problemAt(text, len(text), "the text is not UTF-8", "save the file as UTF-8")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, Problems{{Message: "the text is empty; expected JSON"}}
	}
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		return nil, syntaxProblem(text, err)
	}
	if problems := checkStructure(text); problems != nil {
		return nil, problems
	}
	return document, nil
}

func syntaxProblem(text []byte, err error) Problems {
	const hint = "JSON has straight double quotes, no comments and no comma before a closing bracket"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return problemAt(text, int(syntax.Offset)-1, "not valid JSON: "+err.Error(), hint)
	}
	if overflow, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return problemAt(text, int(overflow.Offset)-1, "the "+overflow.Value+" is too large", "")
	}
	return Problems{{Message: err.Error()}}
}

// container is an object or list that is being read.
type container struct {
	keys     map[string]bool // nil in a list
	valueDue bool
}

// checkStructure refuses deep nesting, and a repeated key, of which the decoder would silently keep the last.
func checkStructure(text []byte) Problems {
	decoder := json.NewDecoder(bytes.NewReader(text))
	open := []container{{}}
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil //nolint:nilerr // the text is valid JSON, so this is its end
		}
		offset := int(decoder.InputOffset()) - 1
		current := &open[len(open)-1]
		if key, isText := token.(string); isText && current.keys != nil && !current.valueDue {
			if current.keys[key] {
				return problemAt(text, offset, fmt.Sprintf("the key %q is given twice", key), "keep one; join two conditions with &&")
			}
			current.keys[key], current.valueDue = true, true
			continue
		}
		current.valueDue = false
		switch token {
		case json.Delim('{'):
			open = append(open, container{keys: map[string]bool{}})
		case json.Delim('['):
			open = append(open, container{})
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
		}
		if len(open)-1 > MaxNesting {
			return problemAt(text, offset, fmt.Sprintf("objects and lists are nested more than %d deep", MaxNesting), "")
		}
	}
}

func problemAt(text []byte, offset int, message, hint string) Problems {
	before := text[:min(max(offset, 0), len(text))]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return Problems{{Message: fmt.Sprintf("line %d, column %d: %s", line, column, message), Hint: hint, Line: line}}
}
