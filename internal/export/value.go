package export

import (
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/locale"
	"graft/engine/value"
	"graft/engine/view"
)

const (
	emptyCell    = "–"
	minuteLayout = "2006-01-02 15:04"
	zonedLayout  = minuteLayout + " MST"
)

var english = message.NewPrinter(language.English)

// plain writes a value in full, as a spreadsheet should get it. A missing one is empty.
func plain(v any, field view.Field) string {
	if text, isText := v.(string); isText && field.Kind == "time" {
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			return at.Format(time.DateTime)
		}
	}
	return value.Text(v)
}

// readable writes a value in its field's format, for a person.
func readable(v any, field view.Field) string {
	switch v := v.(type) {
	case nil:
		return emptyCell
	case bool:
		return map[bool]string{true: "yes", false: "no"}[v]
	case float64:
		return readableNumber(v, field)
	case string:
		if at, err := time.Parse(time.RFC3339, v); err == nil && field.Kind == "time" {
			return readableTime(at, field.Format)
		}
		return value.Period(v, blueprint.Unit(field.Unit))
	}
	return plain(v, field)
}

func readableNumber(n float64, field view.Field) string {
	switch format, code, _ := strings.Cut(field.Format, ":"); format {
	case "id":
		return "#" + plain(n, field)
	case "integer":
		return rounded(n, 0)
	case "percent", "progress":
		return rounded(decimal.Mul(n, 100), 1) + "%"
	case "hours":
		return rounded(n, 2) + " h"
	case "days":
		return rounded(n, 1) + " d"
	case "bytes":
		return rounded(n, 0) + " B"
	case "duration":
		return (time.Duration(decimal.Round(n, 0)) * time.Second).String()
	case "money":
		return amount(n, code) + " " + code
	default:
		return rounded(n, decimal.ShownDigits(n))
	}
}

// amount has all of its currency's decimals, or none where they are zero.
func amount(n float64, code string) string {
	digits := locale.CurrencyDecimals(strings.ToUpper(code))
	n = decimal.Round(n, digits)
	if n == math.Trunc(n) {
		digits = 0
	}
	return english.Sprint(number.Decimal(n, number.Scale(digits)))
}

// rounded takes halves away from zero, as the page does; the printer would take them to the even digit.
func rounded(n float64, digits int) string {
	return english.Sprint(number.Decimal(decimal.Round(n, digits), number.MaxFractionDigits(digits)))
}

func readableTime(at time.Time, format string) string {
	switch {
	case format == "time":
		return at.Format("15:04")
	case format == "date", at.Hour() == 0 && at.Minute() == 0:
		return at.Format(time.DateOnly)
	default:
		return at.Format(minuteLayout)
	}
}

func markAt(marks []view.Mark, row int) view.Mark {
	if row < len(marks) {
		return marks[row]
	}
	return view.Mark{}
}

// recordFields leads with the id where rows show their record's name and not its id.
// Beside the name of another record, such as one that a link leads to, the id would mislead.
func recordFields(w view.Widget) []view.Field {
	row, name := w.Rows[0], markAt(w.Marks, 0).Name
	named := slices.ContainsFunc(w.Fields, func(field view.Field) bool { return row[field.Name] == name })
	if !named || row["id"] == nil || slices.ContainsFunc(w.Fields, func(field view.Field) bool { return field.Name == "id" }) {
		return w.Fields
	}
	return append([]view.Field{{Name: "id", Label: "ID", Kind: "number", Format: "id"}}, w.Fields...)
}
