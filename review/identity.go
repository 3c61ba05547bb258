package review

import (
	"maps"
	"slices"
	"strings"
)

// NamePrefix begins the keys of Values that hold the name of a record that is referred to by id.
// An app may give a deleted record's id to another, and the name tells the two apart.
const NamePrefix = "name:"

// Replaced finds an id that stood for one record then and stands for another now, and gives the two names.
func Replaced(then, now Values) (was, is string, found bool) {
	for _, key := range slices.Sorted(maps.Keys(then)) {
		was, is = then[key], now[key]
		if strings.HasPrefix(key, NamePrefix) && was != "" && is != "" && was != is {
			return was, is, true
		}
	}
	return "", "", false
}

// replaced refuses a new plan for a change if an id in it no longer stands for the record that the owner saw.
func replaced(seen itemPlan, fresh Plan) *Refusal {
	if fresh.Order.Subject != seen.Order.Subject {
		return replacedRecord(seen.Description.Subject.Title)
	}
	if name, found := replacedRef(seen.Description.Edits, fresh.Description.Edits); found {
		return replacedRecord(name)
	}
	if name, _, found := Replaced(seen.Order.Basis, fresh.Order.Basis); found {
		return replacedRecord(name)
	}
	return nil
}

func replacedRecord(name string) *Refusal {
	return &Refusal{Reason: Say("“{name}” has been deleted or renamed, and its id may now be another's.", "name", name)}
}

// replacedRef does what Replaced does by the values that the owner read, for an order that holds no name for them.
func replacedRef(seen, fresh []Edit) (name string, found bool) {
	for _, was := range seen {
		for _, now := range fresh {
			for _, ref := range []Value{was.Before, was.After} {
				if was.Field == now.Field && ref.sharesOnlyID(now.After) {
					return ref.Text, true
				}
			}
		}
	}
	return "", false
}

// sharesOnlyID compares names without the bracket that tells namesakes apart, which comes and goes with the namesake.
func (v Value) sharesOnlyID(other Value) bool {
	if v.Kind != KindRef || other.Kind != KindRef || v.Raw != other.Raw {
		return false
	}
	name, _, _ := strings.Cut(v.Text, " (")
	otherName, _, _ := strings.Cut(other.Text, " (")
	return name != otherName
}
