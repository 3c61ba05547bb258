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
		if was, is = then[key], now[key]; strings.HasPrefix(key, NamePrefix) && was != "" && is != "" && was != is {
			return was, is, true
		}
	}
	return "", "", false
}
