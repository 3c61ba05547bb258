package decimal

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func nearest(exact *big.Rat) float64 {
	x, _ := exact.Float64()
	return x
}

// same tells 0 from -0.
func same(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

// amount is a figure with up to so many digits, in tenths, cents, thousandths or minutes.
func amount(random *rand.Rand, digits int) *big.Rat {
	limit := int64(math.Pow10(1 + random.IntN(digits)))
	parts := []int64{1, 10, 100, 1000, 60}
	return big.NewRat(random.Int64N(2*limit)-limit, parts[random.IntN(len(parts))])
}

func TestOperationsEqualExactArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	check := func(sign string, got func(a, b float64) float64, want func(z, a, b *big.Rat) *big.Rat, a, b *big.Rat) {
		t.Helper()
		result, exact := got(nearest(a), nearest(b)), nearest(want(new(big.Rat), a, b))
		if result != exact {
			t.Fatalf("%s %s %s is %v, want %v", a, sign, b, result, exact)
		}
	}
	remainder := func(z, a, b *big.Rat) *big.Rat {
		z.Quo(a, b)
		z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))
		return z.Sub(a, z.Mul(z, b))
	}
	for range 10_000 {
		a, b := amount(random, 9), amount(random, 9)
		check("+", Add, (*big.Rat).Add, a, b)
		check("-", Sub, (*big.Rat).Sub, a, b)
		check("*", Mul, (*big.Rat).Mul, amount(random, 5), amount(random, 5))
		if b.Sign() != 0 {
			check("/", Div, (*big.Rat).Quo, a, b)
			check("%", Mod, remainder, a, b)
		}
	}
}

func TestSumsEqualExactArithmeticInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		var halves [2]Sum
		exact := new(big.Rat)
		for range random.IntN(200) {
			x := amount(random, 6)
			exact.Add(exact, x)
			halves[random.IntN(2)].Add(nearest(x))
			if got := halves[0].Plus(halves[1]).Value(); !same(got, nearest(exact)) {
				t.Fatalf("got %v, want %s", got, exact)
			}
		}
	}
}

func TestALongSumDoesNotDrift(t *testing.T) {
	var sum Sum
	for range 500_000 {
		sum.Add(0.1)
	}
	if sum.Value() != 50_000 {
		t.Errorf("got %v", sum.Value())
	}
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	for _, whole := range []float64{0.1, 1, 10, 64.65, 1250.5, 99_999.99} {
		var sum Sum
		for parts := 1.0; parts <= 366; parts++ {
			sum = Sum{}
			for range int(parts) {
				sum.Add(Div(whole, parts))
			}
			if sum.Value() != whole || Mul(Div(whole, parts), parts) != whole {
				t.Fatalf("%v in %v parts adds up to %v", whole, parts, sum.Value())
			}
		}
	}
}

func TestFiguresAtTheEdges(t *testing.T) {
	for name, test := range map[string]struct{ got, want float64 }{
		"the largest id":       {Add(1<<53-2, 1), 1<<53 - 1},
		"milliseconds":         {Sub(1_800_000_000_123, 1_800_000_000_001), 122},
		"an id, rounded":       {Round(1<<53-1, 2), 1<<53 - 1},
		"an id's last digit":   {Mod(1<<53-1, 10), 1},
		"cents of billions":    {Add(987_654_321_012.34, 0.07), 987_654_321_012.41},
		"the price of a token": {Mul(0.000_000_15, 3), 0.000_000_45},
		"a tiny figure":        {Add(1e-30, 0), 1e-30},
		"a real difference":    {Add(1, 1e-14), 1.000_000_000_000_01},
		"another program's":    {Clean(0.30000000000000004), 0.3},
		"a half":               {Round(1.005, 2), 1.01},
		"a negative half":      {Round(-2.675, 2), -2.68},
		"just under a half":    {Round(1.004_999_999_9, 2), 1},
		"hundreds":             {Round(1250, -2), 1300},
		"rounded to zero":      {Round(-0.004, 2), 0},
		"cancelled":            {Sub(0.3, 0.30000000000000004), 0},
		"a mean":               {Mean(0.1, math.NaN(), 0.2), 0.15},
	} {
		if !same(test.got, test.want) {
			t.Errorf("%s: got %v, want %v", name, test.got, test.want)
		}
	}
}

func TestText(t *testing.T) {
	for x, want := range map[float64]string{
		math.Copysign(0, -1): "0", 1<<53 - 1: "9007199254740991", 64.64999999999999: "64.65", 10.0 / 3: "3.33333333333333",
		-0.000_000_15: "-0.00000015", 1e21: "1000000000000000000000",
	} {
		if got := Text(x); got != want {
			t.Errorf("%v is written %q, want %q", x, got, want)
		}
	}
}
