package expr

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"graft/engine/locale"
	"graft/engine/table"
)

// readNumbers is the kernel of number(text, point?).
func readNumbers(c call) table.Column {
	reader := numberReader{usualGroup: locale.For(c.locale).Group}
	if len(c.args) > 1 {
		reader.point = wordAt(c.args[1], 0)
	}
	return table.Numbers(readTexts(c, number, nan, reader.read))
}

// ReadNumber reads a number as people type it. The decimal mark settles one that could mean two things, and may be empty.
func ReadNumber(written, point string) (float64, bool) {
	return numberReader{point: point}.read(written)
}

// numberReader reads numbers as people type them, and refuses one that could mean two things.
type numberReader struct {
	point      string // the decimal mark, if the blueprint names it
	usualGroup string // what the viewer's language puts between thousands
}

var (
	// amountParts are a sign, a currency, a sign again, the figure, and a currency or a percent sign.
	amountParts = regexp.MustCompile(`^([-+]?) ?([^\d.,+-]*?(?:\p{Ll}\.|[^\d.,+-]))?? ?([-+]?)([.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?)(?:\.|[.,]-)? ?(\D*)$`)
	// twoWays matches 1,250 and 1.250, whose mark may be a decimal one or stand between thousands.
	twoWays = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// wholePart has its digits in threes if it groups them, or in twos before the last three, as in India.
	wholePart    = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|( \d{3})+|('\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})$`)
	currencySign = regexp.MustCompile(`^[A-Z]{0,3}\p{Sc}[A-Z]{0,3}$`)
	// currencyWords are the usual names of currencies that are neither a sign nor a code in capitals.
	currencyWords = strings.Fields("eur euro euros usd gbp chf fr kr zł kč ft lei rs rp rm руб р грн лв 円 元 원")
)

func (r numberReader) read(written string) (float64, bool) {
	parts := amountParts.FindStringSubmatch(plainCharacters(written))
	if parts == nil {
		return nan, false
	}
	sign, before, figure, after := parts[1]+parts[3], parts[2], parts[4], parts[5]
	isMoney := isCurrency(before) && after == "" || before == "" && isCurrency(after)
	if !isMoney && (before != "" || after != "" && after != "%") {
		return nan, false
	}
	figure, exponent, hasExponent := strings.Cut(strings.ToLower(figure), "e")
	point, certain := r.pointOf(figure, isMoney)
	whole, fraction, _ := strings.Cut(figure, point)
	if !certain || !wholePart.MatchString(whole) {
		return nan, false
	}
	digits := sign + strings.Map(keepDigit, whole) + "." + fraction
	if hasExponent {
		digits += "e" + exponent
	}
	x, err := strconv.ParseFloat(digits, 64)
	return finite(x), err == nil
}

// pointOf gives the figure's decimal mark, or one that it lacks if it is whole.
func (r numberReader) pointOf(figure string, isMoney bool) (point string, certain bool) {
	last := strings.LastIndexAny(figure, ".,")
	if r.point != "" || last < 0 {
		return cmp.Or(r.point, "."), true
	}
	mark := figure[last : last+1]
	other := strings.Replace(".,", mark, "", 1)
	switch {
	case strings.Count(figure, mark) > 1:
		return other, true
	case !twoWays.MatchString(figure):
		return mark, true
	case isMoney: // an amount seldom has three decimals, so the viewer's habit settles it
		return other, mark == r.usualGroup
	default: // 2.375 is as programs write it. They write no final zero, and a viewer's habit may cast doubt on it too.
		return mark, mark == "." && r.usualGroup != "." && !strings.HasSuffix(figure, "0")
	}
}

func keepDigit(r rune) rune {
	if !isDigit(r) {
		return -1
	}
	return r
}

// isCurrency leaves out the cent, since 45¢ is not 45 of anything that it would be added to.
func isCurrency(text string) bool {
	_, err := currency.ParseISO(text)
	isCode := err == nil && text == strings.ToUpper(text)
	return isCode || currencySign.MatchString(text) && text != "¢" || slices.Contains(currencyWords, strings.ToLower(strings.TrimSuffix(text, ".")))
}

// plainCharacters writes digits, signs and spaces of any script or width as ASCII does, and trims the text.
func plainCharacters(written string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case isDigit(r):
			return '0' + rune(digitValue(r))
		case unicode.Is(unicode.Cf, r):
			return -1
		default:
			return cmp.Or(plainSigns[r], r)
		}
	}, width.Fold.String(written))
	return strings.Join(strings.Fields(plain), " ")
}
