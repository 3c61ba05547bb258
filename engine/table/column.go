// Package table holds an app's data by column, as the engine reads it.
// No value here is changed once built, so goroutines share it freely.
package table

import (
	"math"
	"slices"
)

// Column is one field of every row. It is one of the types in this file.
type Column interface {
	Len() int
}

// Truth is a boolean that may be missing.
type Truth uint8

// The truth values.
const (
	False Truth = iota
	True
	Unknown
)

// TruthOf converts a plain boolean.
func TruthOf(b bool) Truth {
	if b {
		return True
	}
	return False
}

// What stands for a missing value. In Numbers it is NaN.
const (
	NoTime int64 = math.MinInt64
	NoDate int32 = math.MinInt32
	NoCode int32 = -1 // in Texts.Codes
	NoRow  int32 = -1 // in Refs.Rows
)

// Bools is a column of booleans.
type Bools []Truth

// Numbers is a column of numbers.
type Numbers []float64

// Times is a column of instants, in Unix seconds.
type Times []int64

// Dates is a column of calendar days, counted from 1970-01-01.
type Dates []int32

// Texts is a dictionary-encoded column of text.
type Texts struct {
	Codes  []int32
	Words  []string // distinct
	Ranked bool     // Words are in their sort order, as stages are; otherwise collation decides
}

// Refs is a column of references, each a row number in the table of Entity.
type Refs struct {
	Entity string
	Rows   []int32
}

// Lists is a column of lists. Row i holds Items from Offsets[i] up to Offsets[i+1].
type Lists struct {
	Offsets []int32
	Items   Column
	Unread  []bool // rows of an on-demand field not fetched yet; nil when there are none
	Absent  []bool // rows where the list itself is missing, and so has no items; nil when there are none
}

// Maps is a column of maps: the list of each row's keys, and a value beside each key.
type Maps struct {
	Keys   Lists // of Texts
	Values Texts
}

// Len is the number of rows.
func (c Bools) Len() int { return len(c) }

// Len is the number of rows.
func (c Numbers) Len() int { return len(c) }

// Len is the number of rows.
func (c Times) Len() int { return len(c) }

// Len is the number of rows.
func (c Dates) Len() int { return len(c) }

// Len is the number of rows.
func (c Texts) Len() int { return len(c.Codes) }

// Len is the number of rows.
func (c Refs) Len() int { return len(c.Rows) }

// Len is the number of rows.
func (c Lists) Len() int { return max(len(c.Offsets)-1, 0) }

// Len is the number of rows.
func (c Maps) Len() int { return c.Keys.Len() }

// Encode builds a text column in which no value is missing.
func Encode(values []string) Texts { return EncodeAbout(values, 0) }

// EncodeAbout is Encode for values of which about so many are distinct.
func EncodeAbout(values []string, distinct int) Texts {
	column := Texts{Codes: make([]int32, len(values)), Words: slices.Grow([]string(nil), distinct)}
	codes := make(map[string]int32, distinct)
	for i, value := range values {
		code, seen := codes[value]
		if !seen {
			code = int32(len(column.Words))
			codes[value] = code
			column.Words = append(column.Words, value)
		}
		column.Codes[i] = code
	}
	return column
}
