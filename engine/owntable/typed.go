package owntable

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/locale"
)

// columnReader reads what people type or paste into one column.
type columnReader struct {
	column  blueprint.TableColumn
	records *Records
	locale  *locale.Locale
	// habit is the decimal mark, or the order of a date's parts. It is empty where the column's cells contradict each other.
	habit string
}

// newColumnReader goes by the viewer's language, unless some of the texts can be read only in the other way.
func newColumnReader(column blueprint.TableColumn, records *Records, l *locale.Locale, texts []string) *columnReader {
	r := &columnReader{column: column, records: records, locale: l}
	var usual, other string
	var reads func(text, habit string) bool
	switch column.Kind() {
	case blueprint.KindNumber:
		usual, other = ".", ","
		if l.Point == "," {
			usual, other = other, usual
		}
		reads = func(text, point string) bool {
			_, ok := expr.ReadNumber(r.bareNumber(text), point)
			return ok
		}
	case blueprint.KindDate:
		usual, other = "dmy", "mdy"
		if !strings.HasPrefix(l.Dates[0], "{d") {
			usual, other = other, usual
		}
		reads = func(text, order string) bool {
			_, ok := expr.ReadDate(r.withCentury(text), order)
			return ok
		}
	default:
		return r
	}
	needs := func(habit, opposite string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return reads(text, habit) && !reads(text, opposite) })
	}
	if !needs(other, usual) {
		r.habit = usual
	} else if !needs(usual, other) {
		r.habit = other
	}
	return r
}

// read gives a value as Row.Values holds it, or nil for an empty cell.
func (r *columnReader) read(text string) (any, error) {
	text = strings.TrimSpace(text)
	if utf8.RuneCountInString(text) > MaxCharacters {
		return nil, blueprint.Say("A cell holds at most {n} characters.", "n", strconv.Itoa(MaxCharacters)).Err()
	}
	if text == "" || r.column.Kind() != blueprint.KindText && slices.Contains([]string{"-", "–", "—"}, text) {
		return nil, nil
	}
	switch r.column.Kind() {
	case blueprint.KindNumber:
		return r.number(text)
	case blueprint.KindDate:
		return r.date(text)
	case blueprint.KindBool:
		if truth, ok := ReadTruth(text); ok {
			return truth, nil
		}
		return nil, Misfit(r.column, text).Err()
	case blueprint.KindRef:
		return r.record(text)
	default:
		return r.text(text)
	}
}

// Misfit says why a text is not a value of a column.
func Misfit(column blueprint.TableColumn, text string) blueprint.Message {
	switch kind := column.Kind(); {
	case kind == blueprint.KindNumber:
		return blueprint.Say("“{text}” is not a number, or could mean two.", "text", text)
	case kind == blueprint.KindDate:
		return blueprint.Say("“{text}” is not a date, or could mean two.", "text", text)
	case kind == blueprint.KindBool:
		return blueprint.Say("“{text}” is neither yes nor no.", "text", text)
	case text == "":
		return blueprint.Say("What was chosen here was deleted, or you cannot see it.")
	default:
		return blueprint.Say("Nothing that you can see is called “{text}”.", "text", text)
	}
}

var (
	hoursAndMinutes = regexp.MustCompile(`^(\d{1,6}):([0-5]\d)(?::00)?$`)
	inBrackets      = regexp.MustCompile(`^\((.+)\)$`)
	unitAfter       = map[string]*regexp.Regexp{
		"hours": regexp.MustCompile(`(?i)\s*(h|hrs?|hours?|std\.?|ч|時間|小时)$`),
		"days":  regexp.MustCompile(`(?i)\s*(d|days?)$`),
	}
	shortYear = regexp.MustCompile(`^(\d\d?[./ -](?:\d\d?|\pL+\.?)[./ -])(\d\d)$`)
)

// bareNumber takes off the column's own unit, and writes an accountant's brackets as a sign.
func (r *columnReader) bareNumber(text string) string {
	if unit := unitAfter[r.column.Format]; unit != nil {
		text = unit.ReplaceAllString(text, "")
	}
	return inBrackets.ReplaceAllString(strings.TrimSpace(text), "-$1")
}

func (r *columnReader) number(text string) (any, error) {
	number, ok := expr.ReadNumber(r.bareNumber(text), r.habit)
	if clock := hoursAndMinutes.FindStringSubmatch(text); clock != nil && r.column.Format == "hours" {
		hours, _ := strconv.Atoi(clock[1]) // both are digits
		minutes, _ := strconv.Atoi(clock[2])
		number, ok = decimal.Div(float64(hours*60+minutes), 60), true
	}
	isShare, hasPercent := r.column.Format == "percent" || r.column.Format == "progress", strings.ContainsAny(text, "%％٪")
	switch {
	case !ok:
		return nil, Misfit(r.column, text).Err()
	case isShare && hasPercent:
		number = decimal.Div(number, 100)
	case isShare && max(number, -number) >= 1:
		return nil, blueprint.Say("“{text}” could mean two things here. Write it with %.", "text", text).Err()
	case hasPercent:
		return nil, blueprint.Say("“{text}” could mean two things here. Write it without %.", "text", text).Err()
	}
	if r.column.Min != nil && number < *r.column.Min {
		return nil, blueprint.Say("“{text}” is less than {n}.", "text", text, "n", decimal.Text(*r.column.Min)).Err()
	}
	if r.column.Max != nil && number > *r.column.Max {
		return nil, blueprint.Say("“{text}” is more than {n}.", "text", text, "n", decimal.Text(*r.column.Max)).Err()
	}
	return number, nil
}

// withCentury completes a year of two digits as spreadsheets do, in a language that writes the year last.
func (r *columnReader) withCentury(text string) string {
	parts := shortYear.FindStringSubmatch(strings.TrimSpace(text))
	switch {
	case parts == nil || strings.HasPrefix(r.locale.Dates[0], "{y"):
		return text
	case parts[2] < "70":
		return parts[1] + "20" + parts[2]
	default:
		return parts[1] + "19" + parts[2]
	}
}

func (r *columnReader) date(text string) (any, error) {
	for _, order := range []string{"", r.habit} {
		if date, ok := readDate(r.withCentury(text), order); ok {
			return date, nil
		}
	}
	return nil, Misfit(r.column, text).Err()
}

func readDate(text, order string) (string, bool) {
	day, ok := expr.ReadDate(text, order)
	date := time.Unix(0, 0).UTC().AddDate(0, 0, int(day))
	return date.Format(time.DateOnly), ok && date.Year() >= 1000 // 0027 is a year that was typed as 27
}

// The words for true and false, as people and spreadsheets write them in Graft's languages.
var (
	trueWords  = strings.Fields(expr.Fold("true yes y 1 x ✓ ✔ ☑ wahr ja vrai oui verdadero sí verdadeiro sim истина да 是 はい نعم"))
	falseWords = strings.Fields(expr.Fold("false no n 0 ☐ falsch nein faux non falso não ложь нет 否 いいえ لا"))
)

// ReadTruth reads yes or no, as people and spreadsheets write them.
func ReadTruth(text string) (truth, ok bool) {
	truth = slices.Contains(trueWords, nameKey(text))
	return truth, truth || slices.Contains(falseWords, nameKey(text))
}

func (r *columnReader) record(text string) (any, error) {
	switch matches := r.records.find(text); len(matches) {
	case 0:
		return nil, Misfit(r.column, text).Err()
	case 1:
		return matches[0], nil
	default:
		return nil, blueprint.Say("More than one is called “{text}”. Write “{first}” or “{second}”.",
			"text", text, "first", r.records.Label(matches[0]), "second", r.records.Label(matches[1])).Err()
	}
}

func (r *columnReader) text(text string) (any, error) {
	options := r.column.Options
	if len(options) == 0 || slices.Contains(options, text) {
		return text, nil
	}
	if at := slices.IndexFunc(options, func(option string) bool { return nameKey(option) == nameKey(text) }); at >= 0 {
		return options[at], nil
	}
	return nil, blueprint.Say("“{text}” is not one of: {options}.", "text", text, "options", strings.Join(options, ", ")).Err()
}
