package value

import (
	"fmt"
	"time"

	"graft/blueprint"
)

// Period writes the month, quarter or year that a date stands for, as 2027-04, 2027-Q2 or 2027. Any other text stays as it is.
func Period(date string, unit blueprint.Unit) string {
	day, err := time.Parse(time.DateOnly, date)
	switch {
	case err != nil:
	case unit == blueprint.Month:
		return day.Format("2006-01")
	case unit == blueprint.Quarter:
		return fmt.Sprintf("%04d-Q%d", day.Year(), (day.Month()+2)/3)
	case unit == blueprint.Year:
		return day.Format("2006")
	}
	return date
}
