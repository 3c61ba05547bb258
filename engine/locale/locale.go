// Package locale writes values as the renderer shows them in a viewer's language, for searches and for reports.
//
// The renderer leaves that to the browser, and Go has no such library. So locales.json holds patterns that were
// sampled from the renderer in Chromium, which has them from the Unicode CLDR. To sample them again, run
// `go test ./renderer -run TestLocalePatterns -update-locales`.
//
// Digits are always 0 to 9. A Locale's own texts are for searching, and hold every plural form of a word. Display's are for reading.
package locale

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"graft/blueprint"
)

// Locale is how values are written in one language and region.
type Locale struct {
	// Group stands between thousands, and Point before decimals.
	Group string `json:"group"`
	Point string `json:"point"`
	// Phrases holds the patterns of each unit.
	Phrases map[string]Phrase `json:"phrases"`
	// Compact holds a way to shorten numbers for each power of ten.
	Compact []Compact `json:"compact"`
	// Currencies holds the symbols that differ from their ISO 4217 code.
	Currencies map[string]string `json:"currencies"`

	// Dates and Months hold a pattern for each month, and Hours one for each hour.
	Dates    [12]string `json:"dates"`
	Months   [12]string `json:"months"`
	Year     string     `json:"year"`
	Hours    [24]string `json:"hours"`
	DateTime string     `json:"date_time"`
	// MonthNames holds each month's long and short names.
	MonthNames [12][]string `json:"month_names"`
	// Weekdays holds the short name of each day, from Sunday.
	Weekdays [7]string `json:"weekdays"`

	// Words holds the renderer's translations of the words that stand for values, such as Yes and None.
	Words map[string]string `json:"words"`
}

// Phrase holds patterns with {n} under the sign of n, and texts such as "yesterday" under their own number.
// Where the wording depends on the number, each pattern is also under its sign and plural category, as in "+few".
type Phrase map[string][]string

// Compact writes a number in thousands, millions or the like.
type Compact struct {
	Unit   float64 `json:"unit"`
	Phrase Phrase  `json:"phrase"`
}

// File is the content of locales.json.
type File struct {
	// Decimals holds the number of decimals of each currency that has not two.
	Decimals map[string]int     `json:"decimals"`
	Locales  map[string]*Locale `json:"locales"`
}

// English is the tag of the locale that serves where no other does.
const English = "en-US"

//go:embed locales.json
var encoded []byte

var file = sync.OnceValue(func() (f File) {
	_ = json.Unmarshal(encoded, &f) // a test reads every locale
	return f
})

// Tags lists the known locales, English first.
func Tags() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(file().Locales)), func(tag string) bool { return tag == English })
	return append([]string{English}, others...)
}

var matcher = sync.OnceValue(func() language.Matcher {
	var tags []language.Tag
	for _, tag := range Tags() {
		tags = append(tags, language.Make(tag))
	}
	return language.NewMatcher(tags)
})

// For gives the known locale that is nearest to a BCP 47 tag.
func For(tag string) *Locale {
	if exact, known := file().Locales[tag]; known {
		return exact
	}
	_, nearest, _ := matcher().Match(language.Make(tag))
	return file().Locales[Tags()[nearest]]
}

// fill replaces placeholders, each of which is followed by its value.
func fill(pattern string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pattern = strings.Replace(pattern, pairs[i], pairs[i+1], 1)
	}
	return pattern
}

// Date writes a day, or the month, quarter or year that it stands for.
func (l *Locale) Date(day time.Time, unit blueprint.Unit) string {
	pattern := l.Dates[day.Month()-1]
	switch unit {
	case blueprint.Month:
		pattern = l.Months[day.Month()-1]
	case blueprint.Quarter:
		pattern = fill(l.Words["Q{quarter} {year}"], "{quarter}", strconv.Itoa(int(day.Month()+2)/3), "{year}", "{y}")
	case blueprint.Year:
		pattern = l.Year
	}
	return fill(pattern, "{y}", strconv.Itoa(day.Year()), "{d}", strconv.Itoa(day.Day()), "{dd}", day.Format("02"))
}

// Clock writes a time of day, given in minutes since midnight, with any word that joins it to a date.
func (l *Locale) Clock(minutes int) string {
	hour := minutes / 60
	clock := fill(l.Hours[hour], "{mm}", fmt.Sprintf("%02d", minutes%60))
	// On a 24-hour clock, Firefox may write 09:30 where Chromium writes 9:30.
	if hour < 10 && strings.HasPrefix(l.Hours[13], "13") {
		clock += fmt.Sprintf(" %02d", hour) + strings.TrimLeft(clock, "0123456789")
	}
	return fill(l.DateTime, "{date}", "", "{time}", clock)
}

// InDays writes how far off a day is, as in "yesterday" or "in 3 months".
func (l *Locale) InDays(days int) string {
	distance := max(days, -days)
	switch {
	case distance < 60:
		return l.relative("day", days)
	case distance < 730:
		return l.relative("month", days/30)
	default:
		return l.relative("year", days/365)
	}
}

// InMinutes writes how far off a time of the same day is, as in "now" or "2 hours ago".
func (l *Locale) InMinutes(minutes int) string {
	distance := max(minutes, -minutes)
	switch {
	case distance == 0:
		return l.relative("second", 0)
	case distance < 60:
		return l.relative("minute", minutes)
	default:
		return l.relative("hour", minutes/60)
	}
}

func (l *Locale) relative(unit string, count int) string {
	return numbers{l, l.everyForm}.say(l.Phrases["relative_"+unit], float64(count), 0)
}
