package edit

import (
	"cmp"
	"time"
)

// What a draft needs in order to read a change as a review would.

// Shifted moves a time by calendar days, as the actions that shift dates do.
func Shifted(t time.Time, days int) time.Time { return shifted(t, days) }

// Word gives the value of a colour or a status that was given by its value or its name.
func Word(param, typed string) (value string, known bool) {
	options := pickers[param].options(nil, 0)
	if named := byName(options, typed); len(named) > 0 {
		typed = named[0].value
	}
	found, known := byValue(options, fold(typed))
	return cmp.Or(found.value, typed), known
}

// Hours rounds hours as they are sent.
func Hours(hours float64) float64 { return toFloat(decimal(hours)) }
