// Package decimal does arithmetic on float64 as people do it on paper, so that 0.1 + 0.2 is 0.3.
//
// A float64 holds 0.1 only approximately, and the error shows in the last digits of a result.
// So each operation asks whether its result is within that error of a number that a person could have meant,
// and if so gives that number. Those numbers are the decimals of up to 12 significant digits, and their ninths,
// which are what minutes and seconds make of an hour. Any other result, such as a seventh, keeps all its digits,
// and whole numbers never change.
//
// Equal figures are then the same float64, so comparing, grouping and sorting need nothing special.
// NaN and infinities pass through. Conversions to float64 forbid fused multiply-adds, which only some processors have.
package decimal

import (
	"math"
	"strconv"
)

// tolerance bounds the error of one operation and of its operands, as a share of their size.
const tolerance = 0x1p-51

// scales holds, for each exponent of a float64, what turns the decimals of that size into whole numbers.
// It is zero from about a trillion on, where a float64 has too few digits left to tell cents from error.
var scales = func() (scales [1 << 11]float64) {
	const (
		mostUnits         = 1 << 47
		largestExponent   = 39
		coarsest, finest  = 9e2, 9e21
		exponentOfOneHalf = 1022
	)
	scale := coarsest
	for i := exponentOfOneHalf + 1 + largestExponent; i >= 0; i-- {
		size := math.Ldexp(1, i-exponentOfOneHalf)
		for scale < finest && size*scale*10 <= mostUnits {
			scale *= 10
		}
		scales[i] = scale
	}
	return scales
}()

func scaleOf(size float64) float64 { return scales[math.Float64bits(size)<<1>>53] }

// units gives the whole number nearest to x times scale, and whether an error in proportion to size explains the difference.
func units(x, size, scale float64) (whole float64, near bool) {
	scaled := float64(x * scale)
	whole = math.RoundToEven(scaled)
	return whole, math.Abs(scaled-whole) < size*scale*tolerance
}

// correct takes the binary error out of x, which was worked out from operands of the given size.
func correct(x, size float64) float64 {
	scale := scaleOf(size)
	if whole, near := units(x, size, scale); near {
		return positiveZero(whole / scale)
	}
	return x
}

// MayBeOff is false of whole numbers, halves and so on down to sixteenths, which a float64 holds exactly, and of NaN.
// It is cheap, so a loop can use the processor's own arithmetic and call this package only for the other results.
func MayBeOff(x float64) bool {
	const dropsFinerThanSixteenths = 0x1.8p48
	rest := x + dropsFinerThanSixteenths - dropsFinerThanSixteenths - x
	return rest*rest > 0
}

// Clean takes the binary error out of a number that another program worked out, as in 0.30000000000000004.
func Clean(x float64) float64 { return correct(x, math.Abs(x)) }

// Add gives a + b.
func Add(a, b float64) float64 { return correct(a+b, math.Abs(a)+math.Abs(b)) }

// Sub gives a - b.
func Sub(a, b float64) float64 { return Add(a, -b) }

// Mul gives a × b.
func Mul(a, b float64) float64 { return Clean(float64(a * b)) }

// Div gives a ÷ b. Equal ratios of decimals give the same result, even where it has no end: 0.1 ÷ 7 is 0.3 ÷ 21.
func Div(a, b float64) float64 {
	if x, y, scale := asWholes(a, b); scale != 0 {
		return x / y
	}
	return Clean(a / b)
}

// Mod gives what is left of a after taking out b as often as it fits. It has the sign of a.
func Mod(a, b float64) float64 {
	if x, y, scale := asWholes(a, b); scale != 0 {
		return math.Mod(x, y) / scale
	}
	return math.Mod(a, b)
}

// asWholes multiplies two decimals by one scale that makes both whole. The scale is zero if there is none.
func asWholes(a, b float64) (x, y, scale float64) {
	scale = scaleOf(math.Abs(a) + math.Abs(b))
	x, nearA := units(a, math.Abs(a), scale)
	y, nearB := units(b, math.Abs(b), scale)
	if !nearA || !nearB {
		return 0, 0, 0
	}
	return x, y, scale
}

// Round keeps so many digits after the point, with halves away from zero. Negative digits round to tens, hundreds and so on.
func Round(x float64, digits int) float64 {
	if digits < 0 {
		step := math.Pow10(-digits)
		return positiveZero(math.Round(Div(x, step)) * step)
	}
	scale := math.Pow10(digits)
	if math.Abs(x)*scale >= 1<<52 { // it has no digits that far out
		return x
	}
	return positiveZero(math.Round(Mul(x, scale)) / scale)
}

// ShownDigits is how many digits follow the point in a number that has no format: two, or enough for
// two significant ones, so that a small figure never reads as zero.
func ShownDigits(x float64) int {
	if x == 0 || math.Abs(x) >= 0.1 {
		return 2
	}
	const mostDigits = 20
	return min(1-int(math.Floor(math.Log10(math.Abs(x)))), mostDigits)
}

// Text writes a whole number in full, and any other with at most the 15 significant digits that a float64 is sure of.
func Text(x float64) string {
	if x != math.Trunc(x) {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	}
	if math.Abs(x) < 1<<53 && x == math.Trunc(x) {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// positiveZero keeps out the zero that is written "-0".
func positiveZero(x float64) float64 { return float64(x) + 0 }

// Sum adds any number of values without piling up their errors. Its zero value is the sum of none.
type Sum struct {
	total float64
	lost  float64 // what rounding has dropped from total
	size  float64 // of the values that may be off, signs aside
}

// Add adds a value that is not NaN.
func (s *Sum) Add(x float64) {
	total := s.total + x
	kept := total - s.total
	s.lost += (s.total - (total - kept)) + (x - kept)
	s.total = total
	s.size += math.Abs(x)
}

// AddExact is a quicker Add, for as long as MayBeOff is false of every value so far.
func (s *Sum) AddExact(x float64) { s.total += x }

// Plus gives the sum of the values of both.
func (s Sum) Plus(other Sum) Sum {
	size := s.size + other.size
	s.Add(other.total)
	return Sum{s.total, s.lost + other.lost, size}
}

// Value gives the sum so far.
func (s Sum) Value() float64 {
	if s.size == 0 {
		return s.total
	}
	return correct(s.total+s.lost, max(s.size, math.Abs(s.total)))
}

// Total adds values, skipping NaN, and counts those that it added.
func Total(values ...float64) (total float64, count int) {
	var sum Sum
	for _, x := range values {
		if !math.IsNaN(x) {
			sum.Add(x)
			count++
		}
	}
	return sum.Value(), count
}

// Mean gives the average of values, skipping NaN. It is NaN of none.
func Mean(values ...float64) float64 {
	total, count := Total(values...)
	return Div(total, float64(count))
}
