package rpc

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/segmentio/encoding/json"

	"graft/engine/decimal"
)

// Kanboard's JSON types follow its PHP version and database, so each type here
// decodes from a number, a string, a boolean or null.
type (
	// Int is an id, a count or a Unix time. Null and "" are 0.
	Int int64
	// Float is a number of hours. Null and "" are 0.
	Float float64
	// Flag is a boolean.
	Flag bool
	// Text is a string. Null is "".
	Text string
)

// Map is a PHP array with keys, which older releases send as a list when it is empty or numbered from 0.
type Map map[string]Text

var errNotNumber = errors.New("expected a number")

// UnmarshalJSON implements json.Unmarshaler.
func (v *Int) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = Int(n)
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Float) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = Float(decimal.Clean(n)) // Kanboard adds up the hours of subtasks in binary
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Flag) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = n != 0
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n', '[', '{':
		return json.Unmarshal(data, (*string)(v))
	default:
		*v = Text(data)
		return nil
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Map) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*map[string]Text)(v))
	}
	var items []Text
	err := json.Unmarshal(data, &items)
	*v = Map{}
	for i, item := range items {
		(*v)[strconv.Itoa(i)] = item
	}
	return err
}

func number(data []byte) (float64, error) {
	data = bytes.Trim(data, `"`)
	switch string(data) {
	case "", "0", "null", "false":
		return 0, nil
	case "1", "true":
		return 1, nil
	}
	n, err := strconv.ParseFloat(string(data), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, errNotNumber
	}
	return n, nil
}
