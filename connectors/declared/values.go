package declared

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/owntable"
)

// typed is a cell of a CSV file. Unlike a string in JSON, it may have been written by a person or in their language.
type typed string

// noValue lists what people and programs put in a column of numbers or dates where there is none.
var noValue = []string{"", "-", "--", "–", "—", "n/a", "n.a.", "na", "#n/a", "nan", "null", "none", `\n`}

func isNoValue(text string) bool {
	return len(text) <= 8 && slices.Contains(noValue, strings.ToLower(strings.TrimSpace(text)))
}

// textOf writes a single value as its source did, so that a long number loses no digit.
func textOf(raw any) (text string, isSingle bool) {
	switch raw := raw.(type) {
	case string:
		return raw, true
	case typed:
		return string(raw), true
	case json.Number:
		return string(raw), true
	case bool:
		return strconv.FormatBool(raw), true
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64), math.Abs(raw) < maxExact
	default:
		return "", false
	}
}

// maxExact is where a float64 starts to skip whole numbers.
const maxExact = 1 << 53

// read gives a value as a row keeps it: nil, a bool, a float64, a string, or a list of strings. A date or a time is ISO 8601.
func (f Field) read(raw any) (value any, fits bool) {
	if raw == nil || raw == typed("") {
		return nil, true
	}
	if f.Type == typeList {
		return readList(raw)
	}
	text, isSingle := textOf(raw)
	switch {
	case !isSingle:
		return nil, false
	case f.Type == typeText:
		return text, true
	case isNoValue(text):
		return nil, true
	case f.Type == typeBool:
		value, fits = owntable.ReadTruth(text)
	case f.Type == typeNumber:
		value, fits = f.readNumber(raw, text)
	default:
		value, fits = f.readMoment(text)
	}
	if !fits {
		return nil, false
	}
	return value, true
}

func readList(raw any) (value any, fits bool) {
	items, isList := raw.([]any)
	if !isList {
		items = []any{raw}
	}
	texts := []any{}
	for _, item := range items {
		if text, isSingle := textOf(item); isSingle {
			texts = append(texts, text)
		} else if item != nil {
			return nil, false
		}
	}
	return texts, true
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)
	exponent    = regexp.MustCompile(`\d[eE][-+]?\d+`)
	// looksLikeCode matches what a number would damage: 007, a telephone's +4930123456, and 12E3.
	looksLikeCode = regexp.MustCompile(`^[-+]?0\d|^\+[\d ]{7,}$|^\d+[eE]\d+$`)
	// accountantsMinus matches (45) and 45-, but not the whole amount 45,-.
	accountantsMinus = regexp.MustCompile(`^\((.+)\)$|^(.*\d)-$`)
)

func (f Field) readNumber(raw any, text string) (number float64, fits bool) {
	_, isTyped := raw.(typed)
	_, isString := raw.(string)
	if !isTyped && (!isString || f.Written == "" && plainNumber.MatchString(text)) {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil && math.Abs(number) < maxExact
	}
	unit := unitOf(text)
	if looksLikeCode.MatchString(text) || unit != f.Unit && (unit != "" || f.Unit == "%") {
		return 0, false
	}
	number, fits = readFigure(withSign(text), f.Written)
	if unit == "%" {
		number = decimal.Div(number, 100)
	}
	return number, fits && math.Abs(number) < maxExact
}

func withSign(text string) string { return accountantsMinus.ReplaceAllString(text, "-$1$2") }

// readFigure refuses a figure such as 1,250 unless it is told which mark is the decimal one.
func readFigure(text, written string) (float64, bool) {
	switch written {
	case decimalPoint:
		return expr.ReadNumber(text, ".")
	case decimalComma:
		return expr.ReadNumber(text, ",")
	}
	withPoint, hasPoint := expr.ReadNumber(text, ".")
	withComma, hasComma := expr.ReadNumber(text, ",")
	if !hasPoint {
		return withComma, hasComma
	}
	return withPoint, !hasComma || withPoint == withComma
}

// unitOf gives what stands beside a figure, such as € or %.
func unitOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Sc) || r == '%' {
			return r
		}
		return -1
	}, exponent.ReplaceAllString(text, ""))
}

var (
	// clockPart matches a time of day at the end of a text, with its zone if it has one.
	clockPart = regexp.MustCompile(`(?i)(?:T|,?[\s\pZ]+)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?[\s\pZ]*([ap]m)?[\s\pZ]*(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$`)
	weekday   = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `)
	shortYear = regexp.MustCompile(`^(\d\d?[./ -](?:\d\d?|\pL+\.?)[./ -])(\d\d)$`)
)

const localTime = "2006-01-02T15:04:05"

// readMoment reads a date or a time. A date is the day as it is written, in whatever zone that was.
// A time with no zone is left so, since it is in the zone of whoever reads it.
func (f Field) readMoment(text string) (value any, fits bool) {
	text = strings.TrimSpace(text)
	if f.Written == seconds || f.Written == milliseconds {
		count, err := strconv.ParseFloat(text, 64)
		if f.Written == milliseconds {
			count /= 1000
		}
		const year10000 = 253402300800
		return time.Unix(int64(count), 0).UTC().Format(time.RFC3339), err == nil && count >= 0 && count < year10000
	}
	if strings.HasPrefix(text, "0001-01-01") || strings.HasPrefix(text, "0000-00-00") { // how Go and MySQL write that there is none
		return nil, true
	}
	clock := clockPart.FindStringSubmatch(text)
	if clock != nil {
		text = strings.TrimSuffix(text, clock[0])
	}
	day, fits := readDay(weekday.ReplaceAllString(text, ""), f.Written)
	if !fits || f.Type == typeDate || clock == nil {
		return day.Format(time.DateOnly), fits
	}
	return withClock(day, clock)
}

// readDay completes a year of two digits only if it is told the order, since 24/03/15 could also start with its year.
func readDay(text, order string) (time.Time, bool) {
	if day, isISO := expr.ParseDate(text); isISO {
		return expr.Civil(day), true
	}
	if parts := shortYear.FindStringSubmatch(text); parts != nil && order != "" {
		text = parts[1] + "20" + parts[2]
		if parts[2] >= "70" {
			text = parts[1] + "19" + parts[2]
		}
	}
	day, ok := expr.ReadDate(text, order)
	return expr.Civil(day), ok && !strings.Contains(text, ":") && expr.Civil(day).Year() >= 1000
}

func withClock(day time.Time, clock []string) (string, bool) {
	hour, _ := strconv.Atoi(clock[1]) // these are digits, or empty
	minute, _ := strconv.Atoi(clock[2])
	second, _ := strconv.Atoi(clock[3])
	half, zone := strings.ToLower(clock[4]), strings.ToUpper(clock[5])
	if hour > 23 || minute > 59 || second > 60 || half != "" && hour > 12 {
		return "", false
	}
	if half != "" {
		hour = hour%12 + map[string]int{"pm": 12}[half]
	}
	local := day.Add(time.Duration(hour*3600+minute*60+second) * time.Second).Format(localTime)
	switch zone {
	case "":
		return local, true
	case "Z", "UTC", "GMT":
		return local + "Z", true
	}
	moment, err := time.Parse(localTime+"-0700", local+(strings.Replace(zone, ":", "", 1) + "00")[:5])
	return moment.Format(time.RFC3339), err == nil
}
