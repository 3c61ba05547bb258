package importer

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// writtenTime is a date and time as a file has it, before the order of its numbers and its zone are known.
type writtenTime struct {
	text string
	// numbers are the date's. If yearFirst, they are the year, the month and the day.
	numbers      [3]int
	yearFirst    bool
	hour, minute int
	// zone is set if the text gives its own offset.
	zone *time.Location
	// dotted is a date like 31.12.2027, and serial a spreadsheet's count of days.
	dotted, serial bool
}

var (
	timeForm = regexp.MustCompile(`^(.+?)(?:,? +|t)(\d{1,2}):(\d\d)(?::\d\d(?:[.,]\d+)?)? *(?:([ap])\.? ?m\.?)? *(z|utc|[+-]\d\d:?\d\d)?$`)
	dateForm = regexp.MustCompile(`^(\d{1,4})([-_/.]) ?(\d{1,2})[-_/.] ?(\d{1,4})\.?$`)
	// serialForm covers the years 1982 to 2118.
	serialForm = regexp.MustCompile(`^[3-7]\d{4}(?:[.,]\d+)?$`)
	// namedLayouts are how spreadsheets in English write a month's name.
	namedLayouts = []string{"2-Jan-2006", "2-Jan-06", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}
)

// parseTime reads each of Kanboard's formats, and those in which spreadsheets save them again. Kanboard gives no seconds, so any are dropped.
func parseTime(cell string) (w writtenTime, ok bool) {
	text := strings.ToLower(norm.NFKC.String(cell))
	if serialForm.MatchString(text) {
		days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		at := time.Date(1899, time.December, 30, 0, int(math.Round(days*24*60)), 0, 0, time.UTC)
		return writtenTime{text: cell, numbers: numbersOf(at), yearFirst: true, hour: at.Hour(), minute: at.Minute(), serial: true}, true
	}
	parts := timeForm.FindStringSubmatch(text)
	if parts == nil {
		return w, false
	}
	w = writtenTime{text: cell, hour: number(parts[2]), minute: number(parts[3]), zone: offsetOf(parts[5])}
	if half := parts[4]; half != "" && w.hour <= 12 {
		w.hour = w.hour%12 + map[string]int{"a": 0, "p": 12}[half]
	}
	return w, w.readDate(parts[1]) && w.hour < 24 && w.minute < 60
}

func (w *writtenTime) readDate(text string) bool {
	if date := dateForm.FindStringSubmatch(text); date != nil {
		w.numbers, w.yearFirst, w.dotted = [3]int{number(date[1]), number(date[3]), number(date[4])}, len(date[1]) == 4, date[2] == "."
		return true
	}
	for _, layout := range namedLayouts {
		if day, err := time.Parse(layout, text); err == nil {
			w.numbers, w.yearFirst = numbersOf(day), true
			return true
		}
	}
	return false
}

func numbersOf(day time.Time) [3]int { return [3]int{day.Year(), int(day.Month()), day.Day()} }

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func offsetOf(text string) *time.Location {
	switch text {
	case "":
		return nil
	case "z", "utc":
		return time.UTC
	}
	seconds := number(text[1:3])*3600 + number(text[len(text)-2:])*60
	if text[0] == '-' {
		seconds = -seconds
	}
	return time.FixedZone("", seconds)
}

// dateOrder is one way to read the numbers of a date.
type dateOrder struct {
	// name is dmy, mdy or ymd. It applies to the dates that do not begin with a whole year.
	name string
	// swapped says that a spreadsheet took the day for the month wherever it could, and then wrote the year first.
	swapped bool
}

// wallClock gives the time as if its zone were UTC, unless no such day exists.
func (w writtenTime) wallClock(order dateOrder) (_ time.Time, ok bool) {
	year, month, day := w.numbers[0], w.numbers[1], w.numbers[2]
	switch {
	case w.yearFirst && order.swapped && day <= 12:
		month, day = day, month
	case w.yearFirst:
	case order.name == "dmy":
		day, year = year, day
	case order.name == "mdy":
		month, day, year = year, month, day
	}
	if year < 100 {
		year += 2000
	}
	at := time.Date(year, time.Month(month), day, w.hour, w.minute, 0, 0, time.UTC)
	return at, numbersOf(at) == [3]int{year, month, day}
}

// instants gives the times at which a zone's clocks showed a time. They differ only in the hour that is repeated each autumn.
func instants(wallClock time.Time, zone *time.Location) (first, second int64) {
	const day = 24 * time.Hour
	_, before := wallClock.Add(-day).In(zone).Zone()
	_, after := wallClock.Add(day).In(zone).Zone()
	first, second = wallClock.Unix()-int64(before), wallClock.Unix()-int64(after)
	if first == second {
		return first, first
	}
	_, atFirst := time.Unix(first, 0).In(zone).Zone()
	_, atSecond := time.Unix(second, 0).In(zone).Zone()
	switch {
	case atFirst != before:
		return second, second
	case atSecond != after:
		return first, first
	}
	return first, second
}

// otherZones has one place for each set of rules in use. A file that is not in the account's zone is tried in each.
var otherZones = strings.Fields(`UTC Pacific/Pago_Pago Pacific/Honolulu America/Anchorage America/Los_Angeles America/Phoenix America/Denver
	America/Regina America/Mexico_City America/Chicago America/Bogota America/New_York America/Havana America/Caracas America/Halifax America/Santiago
	America/Asuncion America/St_Johns America/Sao_Paulo America/Argentina/Buenos_Aires America/Noronha America/Nuuk Atlantic/Azores Atlantic/Cape_Verde
	Europe/London Africa/Casablanca Africa/Lagos Europe/Berlin Africa/Johannesburg Africa/Cairo Europe/Athens Asia/Jerusalem Asia/Beirut Europe/Moscow
	Europe/Istanbul Asia/Tehran Asia/Dubai Asia/Kabul Asia/Karachi Asia/Kolkata Asia/Kathmandu Asia/Dhaka Asia/Yangon Asia/Bangkok Asia/Shanghai Asia/Tokyo
	Australia/Darwin Australia/Adelaide Australia/Brisbane Australia/Sydney Pacific/Noumea Pacific/Fiji Pacific/Auckland Pacific/Tongatapu Pacific/Kiritimati`)
