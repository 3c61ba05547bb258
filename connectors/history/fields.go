package history

import (
	"iter"
	"math/bits"
)

// maxFields is how many fields of an app can be recorded, Existence included.
const maxFields = 64

// fieldSet is some recorded fields, each by its position in site.Fields.
type fieldSet uint64

func only(field int) fieldSet { return 1 << field }

func (s fieldSet) has(field int) bool { return s&only(field) != 0 }

func (s fieldSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(uint64(rest))) {
				return
			}
		}
	}
}

// at is the item of a field in a list that may end before it.
func at[T any](items []T, field int) (item T) {
	if field >= 0 && field < len(items) {
		return items[field]
	}
	return item
}

// with sets the item of a field, and lengthens the list if it must.
func with[T any](items []T, field int, item T) []T {
	if field >= len(items) {
		items = append(items, make([]T, field+1-len(items))...)
	}
	items[field] = item
	return items
}

// filled is the fields whose item is not the zero value.
func filled[T comparable](items []T) (set fieldSet) {
	var zero T
	for field, item := range items {
		if item != zero {
			set |= only(field)
		}
	}
	return set
}

// The fields that recording itself knows the meaning of.
const (
	projectField = "project"
	openField    = "open"
	spentField   = "spent"
)
