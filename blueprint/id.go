package blueprint

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// ID identifies a record within its entity, by a whole number or by a text, as the app does.
// In JSON it is that number or that text. The zero value names no record.
type ID struct {
	number int64
	text   string
}

// NumberID is the id of a record that its app numbers, counting from 1.
func NumberID(number int64) ID { return ID{number: number} }

// TextID is the id of a record that its app identifies by a text, such as ORD-7.
func TextID(text string) ID { return ID{text: text} }

// The ids that stand in for those of records which only a draft has made. No app has any like them.
const (
	firstNewNumber = 1 << 50
	newTextPrefix  = "\uFFFFnew "
)

// NewRecordID is the id of the nth record that a draft makes, in an entity whose ids have that type.
func NewRecordID(n int, ids Type) ID {
	if ids == Text {
		return TextID(fmt.Sprintf("%s%06d", newTextPrefix, n))
	}
	return NumberID(firstNewNumber + int64(n))
}

// IsNew says that the record exists only in a draft.
func (id ID) IsNew() bool {
	return id.number >= firstNewNumber || strings.HasPrefix(id.text, newTextPrefix)
}

// IDOf reads an id from a decoded JSON value. Anything but a text or a whole number from 1 gives the zero ID.
func IDOf(value any) ID {
	switch value := value.(type) {
	case string:
		return TextID(value)
	case float64:
		if value >= 1 && value <= 1<<53 && value == float64(int64(value)) {
			return NumberID(int64(value))
		}
	}
	return ID{}
}

// Number is 0 for a text id.
func (id ID) Number() int64 { return id.number }

// Text is empty for a numbered id.
func (id ID) Text() string { return id.text }

// String is the id as the app writes it.
func (id ID) String() string {
	if id.text != "" {
		return id.text
	}
	return strconv.FormatInt(id.number, 10)
}

// Label is the id as people read it: #7, but ORD-7.
func (id ID) Label() string {
	if id.text != "" {
		return id.text
	}
	return "#" + id.String()
}

// Value is the id as a row holds it: a float64 or a string.
func (id ID) Value() any {
	if id.text != "" {
		return id.text
	}
	return float64(id.number)
}

// MarshalJSON writes a number or a string.
func (id ID) MarshalJSON() ([]byte, error) {
	if id.text != "" {
		return json.Marshal(id.text)
	}
	return strconv.AppendInt(nil, id.number, 10), nil
}

// UnmarshalJSON reads a whole number or a string.
func (id *ID) UnmarshalJSON(data []byte) error {
	*id = ID{}
	if json.Unmarshal(data, &id.number) != nil && json.Unmarshal(data, &id.text) != nil {
		return fmt.Errorf("an id is a whole number or a text, not %.40s", data)
	}
	return nil
}
