package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPercentileGoesInProportionBetweenValues(t *testing.T) {
	for p, want := range map[float64]float64{0: 0.1, 25: 0.175, 50: 0.25, 85: 5.635, 99.9: 9.9709, 100: 10} {
		if got := Percentile([]float64{0.3, 10, 0.1, 0.2}, p); got != want {
			t.Errorf("percentile %v is %v, want %v", p, got, want)
		}
	}
	if got := Percentile(nil, 50); !math.IsNaN(got) {
		t.Errorf("the percentile of nothing is %v", got)
	}
}

func TestSelectingAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := map[string]func(i, size int) float64{
		"random":     func(_, _ int) float64 { return random.NormFloat64() },
		"few values": func(_, _ int) float64 { return float64(random.IntN(3)) },
		"equal":      func(_, _ int) float64 { return 7 },
		"rising":     func(i, _ int) float64 { return float64(i) },
		"a peak":     func(i, size int) float64 { return float64(min(i, size-i)) },
	}
	for name, shape := range shapes {
		for _, size := range []int{1, 2, 13, 100, 5000} {
			values := make([]float64, size)
			for i := range values {
				values[i] = shape(i, size)
			}
			sorted := slices.Sorted(slices.Values(values))
			for _, n := range []int{0, size / 7, size / 2, size * 95 / 100, size - 1} {
				got := slices.Clone(values)
				selectNth(got, n)
				if got[n] != sorted[n] || slices.Max(got[:n+1]) != got[n] || slices.Min(got[n:]) != got[n] {
					t.Errorf("%s: value %d of %d is %v, want %v between the lesser and the greater", name, n, size, got[n], sorted[n])
				}
			}
		}
	}
}
