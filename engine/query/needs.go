package query

import (
	"slices"

	"graft/engine/table"
)

// needs is the data that something depends on. It is a value: with never changes its operands.
type needs struct {
	fields     []table.FieldName
	refs       []string // the ids of the blueprint's refs
	beyondPage bool     // records outside the page's scope may be read
	controls   bool     // a viewer's choice is read
}

// needRecords is to list an entity's records, which can cost far more than knowing those that are referred to.
func needRecords(entity string) needs { return needField(entity, "") }

func needReferred(entity string) needs { return needField(entity, "id") }

func needField(entity, field string) needs {
	return needs{fields: []table.FieldName{{Entity: entity, Field: field}}}
}

func (n needs) with(other needs) needs {
	return needs{
		fields:     union(n.fields, other.fields),
		refs:       union(n.refs, other.refs),
		beyondPage: n.beyondPage || other.beyondPage,
		controls:   n.controls || other.controls,
	}
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// failure is why some of it cannot be read at all, or nil.
func (n needs) failure(failed map[string]error) error {
	for _, name := range n.fields {
		if err := failed[name.Entity]; err != nil {
			return err
		}
	}
	return nil
}

// awaits says whether any of it is among what is still loading.
func (n needs) awaits(loading []table.FieldName) bool {
	return slices.ContainsFunc(n.fields, func(name table.FieldName) bool {
		return slices.Contains(loading, name) || slices.Contains(loading, table.FieldName{Entity: name.Entity})
	})
}
