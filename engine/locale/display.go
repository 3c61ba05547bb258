package locale

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"graft/blueprint"
)

// Writer writes each value once, for a person to read.
type Writer struct {
	locale *Locale
	tag    language.Tag
}

// Display gives the writer for a BCP 47 tag.
func Display(tag string) *Writer { return &Writer{For(tag), language.Make(tag)} }

// Number writes n in one of the renderer's formats.
func (w *Writer) Number(n float64, format string) string {
	return numbers{w.locale, w.oneForm}.write(n, format)
}

// Date writes a day, or the month or year that it stands for.
func (w *Writer) Date(day time.Time, unit blueprint.Unit) string { return w.locale.Date(day, unit) }

// Weekday writes the short name of a day of the week.
func (w *Writer) Weekday(day time.Time) string { return w.locale.Weekdays[day.Weekday()] }

// Time writes a time of day.
func (w *Writer) Time(at time.Time) string {
	return fill(w.locale.Hours[at.Hour()], "{mm}", fmt.Sprintf("%02d", at.Minute()))
}

// DateTime writes a day and a time of day.
func (w *Writer) DateTime(at time.Time) string {
	return fill(w.locale.DateTime, "{date}", w.Date(at, ""), "{time}", w.Time(at))
}

var categories = map[plural.Form]string{
	plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many", plural.Other: "other",
}

// Category names the plural form that a number takes, such as "few". The number is given in digits, with no sign.
func (w *Writer) Category(digits string) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	// No rule looks further than seven digits.
	last := func(digits string) int {
		n, _ := strconv.Atoi(digits[max(len(digits)-7, 0):])
		return n
	}
	trimmed := strings.TrimRight(fraction, "0")
	return categories[plural.Cardinal.MatchPlural(w.tag, last(whole), len(fraction), len(trimmed), last(fraction), last(trimmed))]
}

func (w *Writer) oneForm(phrase Phrase, n float64, digits string) string {
	for _, key := range []string{ownKey(n, digits), signOf(n) + w.Category(digits), signOf(n)} {
		if patterns := phrase[key]; len(patterns) > 0 {
			// A number must not break between its thousands.
			return fill(patterns[0], "{n}", strings.ReplaceAll(w.locale.grouped(digits), " ", "\u00a0"))
		}
	}
	return digits
}
