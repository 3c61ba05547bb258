package control

import (
	"cmp"
	"fmt"
	"math"

	"graft/blueprint"
	"graft/engine/value"
)

// withSliderRange fills in what a slider leaves out: it runs from 0 to 10, in steps of 1.
func withSliderRange(spec blueprint.Control) blueprint.Control {
	if spec.Type == typeSlider {
		spec.Min, spec.Max, spec.Step = cmp.Or(spec.Min, new(0.0)), cmp.Or(spec.Max, new(10.0)), cmp.Or(spec.Step, new(1.0))
	}
	return spec
}

func (s Scope) checkStep(c *control) {
	if c.Type == typeSlider && *c.Min <= *c.Max && (*c.Step <= 0 || *c.Step > *c.Max-*c.Min) {
		s.problem(c, "step", fmt.Sprintf("a step of %v does not fit between %v and %v", *c.Step, *c.Min, *c.Max), "make it above 0, and at most max - min")
	}
}

// parseSlider gives the lowest value for nothing, since a slider always stands somewhere.
func (c *control) parseSlider(given any) (any, error) {
	parsed, err := c.parseNumber(given)
	n, isNumber := parsed.(float64)
	if !isNumber {
		return *c.Min, err
	}
	steps := (n - *c.Min) / *c.Step
	if math.Abs(steps-math.Round(steps)) > 1e-6 {
		return *c.Min, blueprint.Say("Choose a value in steps of {step} from {min}.", "step", value.Text(*c.Step), "min", value.Text(*c.Min)).Err()
	}
	return n, nil
}
