package control_test

import (
	"testing"

	"graft/engine/enginetest"
)

func TestAPersonReadsASentenceForEveryBadValue(t *testing.T) {
	const unusable = "What was chosen here is no longer available. Choose again."
	atLeastTwo := feature(`"type": "number", "min": 2`, "score >= controls.c")
	for _, test := range []struct{ feature, given, want string }{
		{atLeastTwo, `1`, "Enter a number that is at least 2."},
		{least, `21`, "Enter a number that is at most 20."},
		{least, `"1,5"`, "Enter a number."},
		{day, `"2027-02-30"`, "Enter a complete date that exists."},
		{period, `"2027-03-02..2027-03-01"`, "The second date must not be before the first."},
		{owner, `"Alex Kim"`, "Several options are called “Alex Kim”. Choose one."},
		{owner, `99`, unusable},
		{points, `2`, unusable},
		{closed, `"maybe"`, unusable},
	} {
		v := enginetest.Evaluate(t, test.feature, given(t, test.given, false))
		if got := v.Controls[0].Sentence; got == nil || got.Text != test.want {
			t.Errorf("%s: got %v, want %q", test.given, got, test.want)
		}
		if got := v.Widgets[0].Sentence; got == nil || got.Args["control"] != v.Controls[0].Label {
			t.Errorf("%s: the widget says %v", test.given, got)
		}
	}
}
