package expr

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"graft/blueprint"
	"graft/engine/table"
)

// The weeks that blueprint.LocalWeek can stand for, besides blueprint.Week.
const (
	saturdayWeek blueprint.Unit = "week from Saturday"
	sundayWeek   blueprint.Unit = "week from Sunday"
)

// The regions whose weeks do not start on Monday, by the Unicode CLDR, which browsers' calendars follow too.
var (
	saturdayRegions = strings.Fields("AF BH DJ DZ EG IQ IR JO KW LY OM QA SD SY")
	sundayRegions   = strings.Fields(`AG AS BD BR BS BT BW BZ CA CO DM DO ET GT GU HK HN ID IL IN IS JM JP KE KH KR LA MH MM MO MT MX MZ NI NP
		PA PE PH PK PR PT PY SA SG SV TH TT TW UM US VE VI WS YE ZA ZW`)
)

// Unit settles on which day a local week starts. The functions below take only what it gives.
func (m *Machine) Unit(unit blueprint.Unit) blueprint.Unit {
	if unit != blueprint.LocalWeek {
		return unit
	}
	switch region, _ := language.Make(m.locale).Region(); {
	case slices.Contains(saturdayRegions, region.String()):
		return saturdayWeek
	case slices.Contains(sundayRegions, region.String()):
		return sundayWeek
	}
	return blueprint.Week
}

// daysEarly is how long before Monday a week starts.
func daysEarly(week blueprint.Unit) int {
	switch week {
	case saturdayWeek:
		return 2
	case sundayWeek:
		return 1
	}
	return 0
}

// Period numbers the period of a unit that holds a day, so that consecutive periods have consecutive numbers.
func Period(day int32, unit blueprint.Unit) int {
	switch unit {
	case blueprint.Week, saturdayWeek, sundayWeek:
		return (int(day-firstDay) + daysEarly(unit)) / 7
	case blueprint.Quarter:
		return Period(day, blueprint.Month) / 3
	case blueprint.Month:
		year, month, _ := Civil(day).Date()
		return year*12 + int(month) - 1
	case blueprint.Year:
		return Civil(day).Year()
	default:
		return int(day)
	}
}

// PeriodStart gives the first day of a period.
func PeriodStart(period int, unit blueprint.Unit) int32 {
	switch unit {
	case blueprint.Week, saturdayWeek, sundayWeek:
		return dayOfLocal((int64(period)*7 + firstDay - int64(daysEarly(unit))) * secondsPerDay)
	case blueprint.Quarter:
		return PeriodStart(3*period, blueprint.Month)
	case blueprint.Month:
		return dayOfLocal(time.Date(0, time.Month(period+1), 1, 0, 0, 0, 0, time.UTC).Unix())
	case blueprint.Year:
		return dayOfLocal(time.Date(period, 1, 1, 0, 0, 0, 0, time.UTC).Unix())
	default:
		return dayOfLocal(int64(period) * secondsPerDay)
	}
}

// Periods numbers the period that holds each day. A missing day gives table.NoDate.
func Periods(days table.Dates, unit blueprint.Unit) []int32 {
	return perDay(days, table.NoDate, func(day int32) int32 { return int32(Period(day, unit)) })
}

// shift moves a day by whole units. A day that the month lacks becomes its last.
func shift(day int32, count int, unit blueprint.Unit) int32 {
	switch unit {
	case blueprint.Year:
		return shift(day, 12*count, blueprint.Month)
	case blueprint.Quarter:
		return shift(day, 3*count, blueprint.Month)
	case blueprint.Month:
		month := time.Month(Period(day, unit) + count + 1)
		length := time.Date(0, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
		return dayOfLocal(time.Date(0, month, min(Civil(day).Day(), length), 0, 0, 0, 0, time.UTC).Unix())
	case blueprint.Week:
		return PeriodStart(int(day)+7*count, blueprint.Day)
	default:
		return PeriodStart(int(day)+count, blueprint.Day)
	}
}
