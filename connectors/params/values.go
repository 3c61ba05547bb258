package params

import (
	"maps"

	"graft/review"
)

// Merged gives a new set of values, in which a later set wins over an earlier one.
func Merged(all ...review.Values) review.Values {
	values := review.Values{}
	for _, some := range all {
		maps.Copy(values, some)
	}
	return values
}
