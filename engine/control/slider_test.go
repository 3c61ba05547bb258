package control

import (
	"testing"

	"graft/blueprint"
)

func TestASliderAlwaysStandsOnOneOfItsSteps(t *testing.T) {
	slider := &control{Control: withSliderRange(blueprint.Control{Type: typeSlider, Min: new(0.1), Step: new(0.1)})}
	for given, want := range map[any]any{nil: 0.1, "": 0.1, 0.3: 0.3, "9.9": 9.9, 10.0: 10.0, 0.35: nil, 0.0: nil, 10.1: nil, "much": nil} {
		got, err := slider.parse(given)
		if (err != nil) != (want == nil) || err == nil && got != want {
			t.Errorf("%#v gives %v, %v; want %v", given, got, err, want)
		}
	}
}
