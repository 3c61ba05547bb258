package edit

import (
	"cmp"
	"time"

	"golang.org/x/text/unicode/norm"

	"graft/blueprint"
)

// What a draft needs in order to read a change as a review would.

// Values checks the form of a change. Each value that it gives is nil, a string, a list of them, a bool,
// a float64, a time.Time, or an int64 for an id.
func Values(catalog *blueprint.Catalog, change blueprint.Change, zone *time.Location) (map[string]any, error) {
	r, problems := parse(catalog, "", change, zone)
	return r.args, problems.Err()
}

// Shifted moves a time by calendar days, as the actions that shift dates do.
func Shifted(t time.Time, days int) time.Time { return shifted(t, days) }

// Called gives the places, among names, of those that a typed name may stand for.
func Called(names []string, typed string) (places []int) {
	options := make([]option, len(names))
	for i, name := range names {
		options[i] = option{value: formatInt(i), name: name}
	}
	for _, found := range closest(options, typed, norm.NFC.String, fold, withoutAccents) {
		places = append(places, int(toInt(found.value)))
	}
	return places
}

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
