package history

import (
	"encoding/json"
	"hash/crc32"
	"slices"

	"graft/blueprint"
)

// NumberValue is a number that is there, even if it is 0.
func NumberValue(number float64) Value { return Value{State: Present, Number: number} }

// TextValue is a text that is there, even if it is empty.
func TextValue(text string) Value { return Value{State: Present, Text: text} }

// BoolValue is a truth.
func BoolValue(truth bool) Value {
	if truth {
		return NumberValue(1)
	}
	return NumberValue(0)
}

// TimeValue is a time in Unix seconds. 0 is none.
func TimeValue(seconds int64) Value {
	if seconds == 0 {
		return Value{State: Missing}
	}
	return NumberValue(float64(seconds))
}

// RefValue is a reference to a record. The zero id is none.
func RefValue(id blueprint.ID) Value {
	if id == (blueprint.ID{}) {
		return Value{State: Missing}
	}
	return Value{State: Present, Number: float64(id.Number()), Text: id.Text()}
}

// ListValue is a list of texts, whose order does not matter.
func ListValue(texts []string) Value {
	sorted := append([]string{}, texts...)
	slices.Sort(sorted)
	encoded, _ := json.Marshal(sorted) // texts always encode
	return TextValue(string(encoded))
}

// PrivateValue stands for a text that history does not keep. It only tells whether the text has changed.
func PrivateValue(text string) Value { return NumberValue(float64(crc32.ChecksumIEEE([]byte(text)))) }

// ID is the record that a reference leads to. It is zero if there is none, or if that is not known.
func (v Value) ID() blueprint.ID {
	if v.Text != "" {
		return blueprint.TextID(v.Text)
	}
	return blueprint.NumberID(int64(v.Number))
}
