package query

import "slices"

// sharedNames mean the same in every row, so a field of such a name would be mistaken for them.
var sharedNames = []string{nowName, todayName, "me", "page", "refs", "tables", "controls", "answers"}

// IsFreeName says whether data from outside may give a name to a field or an entity: an expression can write it, and it means nothing else there.
func IsFreeName(name string) bool {
	return identifier.MatchString(name) && !slices.Contains(reserved, name) && !slices.Contains(sharedNames, name)
}
