package expr

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"graft/engine/locale"
	"graft/engine/table"
)

// readDates is the kernel of date(text, order?).
func readDates(c call) table.Column {
	reader := dateReader{Calendar: c.Calendar}
	if len(c.args) > 1 {
		reader.order = wordAt(c.args[1], 0)
	}
	return table.Dates(readTexts(c, date, table.NoDate, reader.read))
}

// ReadDate reads a date as people type it. The order, "dmy" or "mdy", settles one that could mean two days, and may be empty.
func ReadDate(written, order string) (day int32, ok bool) {
	return dateReader{Calendar: Calendar{Zone: time.UTC}, order: order}.read(written)
}

// The orders of a date that ends in its year.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
)

// dateReader reads dates as people type them, and refuses one that could mean two days.
type dateReader struct {
	Calendar
	order string // if the blueprint names it
}

var (
	timeOfDay = regexp.MustCompile(`,? \d\d?:\d\d(:\d\d)? ?([ap]m)?$`)
	dateParts = regexp.MustCompile(`\d+|[^\d ,./_-]+`)
	// dateFillers are the words within a date that add nothing to it.
	dateFillers = strings.Fields(Fold("st nd rd th of er de del г р 年 月 日 년 월 일"))
)

func (r dateReader) read(written string) (int32, bool) {
	written = plainCharacters(written)
	if instant, ok := r.ParseTime(written); ok {
		return r.Day(instant), true
	}
	written = timeOfDay.ReplaceAllString(Fold(written), "")
	parts := slices.DeleteFunc(dateParts.FindAllString(written, -1), func(part string) bool { return slices.Contains(dateFillers, part) })
	if len(parts) != 3 {
		return table.NoDate, false
	}
	if day, ok := dayOf(parts[0], parts[1], parts[2]); ok {
		return day, true
	}
	european, isEuropean := dayOf(parts[2], parts[1], parts[0])
	american, isAmerican := dayOf(parts[2], parts[0], parts[1])
	named := monthsByName()[parts[0]]+monthsByName()[parts[1]] > 0
	switch {
	case r.order == dayFirst && !named:
		return european, isEuropean
	case r.order == monthFirst && !named, !isEuropean:
		return american, isAmerican
	case !isAmerican, european == american, strings.Contains(written, "."): // only dates that begin with the day are written with dots
		return european, true
	default:
		return table.NoDate, false
	}
}

// dayOf takes a year of four digits, and a month's number or name.
func dayOf(year, month, day string) (int32, bool) {
	if named, isName := monthsByName()[month]; isName {
		month = strconv.Itoa(named)
	}
	parsed, err := time.Parse("2006 1 2", year+" "+month+" "+day)
	if err != nil || parsed.Year() < 1 {
		return table.NoDate, false
	}
	return dayOfLocal(parsed.Unix()), true
}

// monthsByName knows the folded names of every language. One that is different months in two of them has the number 0.
var monthsByName = sync.OnceValue(func() map[string]int {
	months := map[string]int{}
	for _, tag := range locale.Tags() {
		for i, names := range locale.For(tag).MonthNames {
			for _, name := range names {
				name, month := strings.TrimSuffix(Fold(name), "."), i+1
				if before, met := months[name]; met && before != month {
					month = 0
				}
				months[name] = month
			}
		}
	}
	return months
})
