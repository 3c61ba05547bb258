package export

import (
	"testing"

	"graft/engine/view"
)

func TestNumbersRoundAsOnThePage(t *testing.T) {
	for _, test := range []struct {
		n            float64
		format, want string
	}{
		{1.005, "", "1.01"}, {2.5, "integer", "3"}, {0.0012, "", "0.0012"}, {0.1445, "percent", "14.5%"},
		{-0.001, "hours", "0 h"}, {-0.4, "integer", "0"}, {-0.0001, "percent", "0%"}, {59.6, "duration", "1m0s"},
		{1250.5, "money:EUR", "1,250.50 EUR"}, {1250.5, "money:JPY", "1,251 JPY"}, {-0.004, "money:USD", "0 USD"},
		{1<<53 - 1, "id", "#9007199254740991"},
	} {
		if got := readable(test.n, view.Field{Format: test.format}); got != test.want {
			t.Errorf("%v as %q is %q, want %q", test.n, test.format, got, test.want)
		}
	}
}
