package locale

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"graft/engine/decimal"
)

// Number writes n in one of the renderer's formats. Beside that it writes the figure as people type it:
// without its thousands apart, and with a decimal point.
func (l *Locale) Number(n float64, format string) string {
	return numbers{l, l.everyForm}.write(n, format)
}

// numbers knows the renderer's formats. put writes n, whose digits are given without a sign, in a phrase.
type numbers struct {
	*Locale
	put func(phrase Phrase, n float64, digits string) string
}

func (l numbers) write(n float64, format string) string {
	name, code, _ := strings.Cut(format, ":")
	switch name {
	case "id":
		return "#" + decimal.Text(n)
	case "integer":
		return l.say(bare, n, 0)
	case "compact":
		return l.compact(n)
	case "percent":
		return l.say(l.Phrases["percent"], decimal.Mul(n, 100), 1)
	case "progress":
		return l.say(l.Phrases["percent"], decimal.Mul(n, 100), 0)
	case "hours":
		return l.say(l.Phrases["hours"], n, 2)
	case "days":
		return l.say(l.Phrases["days"], n, 1)
	case "duration":
		return l.duration(n)
	case "bytes":
		step := min(magnitude(n)/3, largestByteUnit)
		return l.say(l.Phrases["bytes_"+strconv.Itoa(step)], n/math.Pow10(3*step), 1)
	case "money":
		return l.money(n, strings.ToUpper(code))
	default:
		return l.say(bare, n, decimal.ShownDigits(n))
	}
}

// largestByteUnit is the terabyte, as a power of 1,000.
const largestByteUnit = 4

var bare = Phrase{"+": {"{n}"}, "-": {"-{n}"}}

// magnitude counts the digits before the point, less one.
func magnitude(n float64) int { return len(decimal.Text(math.Trunc(math.Abs(n)))) - 1 }

// say rounds n to at most so many decimals and puts it in a phrase.
func (l numbers) say(phrase Phrase, n float64, decimals int) string {
	n = decimal.Round(n, decimals)
	return l.put(phrase, n, decimal.Text(math.Abs(n)))
}

// signOf is the key of n's patterns in a phrase.
func signOf(n float64) string {
	if n < 0 {
		return "-"
	}
	return "+"
}

// ownKey is the key of the texts that stand for one number alone, such as "yesterday".
func ownKey(n float64, digits string) string { return strings.TrimPrefix(signOf(n), "+") + digits }

// everyForm writes a number in each of a phrase's forms.
func (l *Locale) everyForm(phrase Phrase, n float64, digits string) string {
	if own := phrase[ownKey(n, digits)]; own != nil {
		return strings.Join(own, " ")
	}
	figures := slices.Compact([]string{l.grouped(digits), strings.Replace(digits, ".", l.Point, 1), digits})
	var texts []string
	for _, pattern := range phrase[signOf(n)] {
		for _, figure := range figures {
			texts = append(texts, fill(pattern, "{n}", figure))
		}
	}
	return strings.Join(texts, " ")
}

func (l *Locale) grouped(digits string) string {
	whole, fraction, hasFraction := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + l.Group + whole[at:]
	}
	if hasFraction {
		return whole + l.Point + fraction
	}
	return whole
}

// CurrencyDecimals is how many decimals an amount has in a currency.
func CurrencyDecimals(code string) int {
	if decimals, unusual := file().Decimals[code]; unusual {
		return decimals
	}
	return 2
}

func (l numbers) money(n float64, code string) string {
	decimals := CurrencyDecimals(code)
	n = decimal.Round(n, decimals)
	symbol := cmp.Or(l.Currencies[code], code)
	// A sign may stand closer to its amount than letters do.
	phrase := l.Phrases["money_sign"]
	if last, _ := utf8.DecodeLastRuneInString(symbol); unicode.IsLetter(last) {
		phrase = l.Phrases["money"]
	}
	return strings.ReplaceAll(l.put(phrase, n, strconv.FormatFloat(math.Abs(n), 'f', decimals, 64)), "{currency}", symbol)
}

func (l numbers) compact(n float64) string {
	formFor := func(n float64) Compact { return l.Compact[min(magnitude(n), len(l.Compact)-1)] }
	unit := formFor(n).Unit
	form := formFor(decimal.Round(n/unit, 1) * unit) // 999,960 is 1M
	return l.say(form.Phrase, n/form.Unit, 1)
}

var timeUnits = []struct {
	phrase  string
	seconds float64
}{{"duration_day", 86_400}, {"duration_hour", 3600}, {"duration_minute", 60}, {"duration_second", 1}}

// duration writes the largest unit that fits, and what remains of the next.
func (l numbers) duration(seconds float64) string {
	rest, first := math.Round(math.Abs(seconds)), 0
	if rest == 0 {
		return l.say(l.Phrases["duration_second"], 0, 0)
	}
	for rest < timeUnits[first].seconds {
		first++
	}
	var parts []string
	for _, unit := range timeUnits[first:min(first+2, len(timeUnits))] {
		if count := math.Floor(rest / unit.seconds); count > 0 {
			parts = append(parts, l.say(l.Phrases[unit.phrase], count, 0))
		}
		rest = math.Mod(rest, unit.seconds)
	}
	if seconds < 0 {
		return "-" + strings.Join(parts, " ")
	}
	return strings.Join(parts, " ")
}
