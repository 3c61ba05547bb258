package widget

import (
	"errors"
	"math"
	"slices"

	"graft/engine/decimal"
)

const (
	// mostSteps is how many intervals between ticks a scale may have.
	mostSteps = 5
	// Figures beyond these sizes overflow or vanish in the arithmetic of drawing.
	largestFigure, smallestFigure = 1e100, 1e-100
)

var errTooLarge = errors.New("a figure is too large to draw")

// scale sets the ticks, from zero to cover every series that is on.
func scale(body *ChartBody) error {
	low, high, whole := 0.0, 0.0, true
	var formats []string
	for _, series := range body.Series {
		if series.Off {
			continue
		}
		formats = append(formats, series.Field.Format)
		for i, cell := range series.Cells {
			if cell.Value == nil || body.Points[i].At == nil {
				continue
			}
			end := decimal.Add(cell.Base, *cell.Value)
			low, high = min(low, end), max(high, end)
			whole = whole && (series.Role != Figures || *cell.Value == math.Trunc(*cell.Value))
		}
	}
	if high-low > largestFigure {
		return errTooLarge
	}
	formats = slices.Compact(formats)
	if len(formats) == 1 {
		body.Format = formats[0]
	}
	body.Ticks = ticks(low, high, tickUnit(body.Format, high-low), whole && body.Format != "percent")
	return nil
}

// tickUnit is what round ticks are multiples of: seconds are round in minutes, hours or days.
func tickUnit(format string, length float64) float64 {
	for _, unit := range []float64{24 * 60 * 60, 60 * 60, 60} {
		if format == "duration" && length >= 2*unit {
			return unit
		}
	}
	return 1
}

// ticks gives round numbers from at most low to at least high. Zero lies between the two.
func ticks(low, high, unit float64, whole bool) []float64 {
	if high-low < smallestFigure {
		high = 1
	}
	step := roundStep(decimal.Div(decimal.Sub(high, low), unit*mostSteps))
	if whole || unit > 1 {
		step = max(step, 1)
	}
	step *= unit
	var all []float64
	first, last := int(math.Floor(decimal.Div(low, step))), int(math.Ceil(decimal.Div(high, step)))
	for n := first; n <= last; n++ {
		all = append(all, decimal.Mul(float64(n), step))
	}
	return all
}

// roundStep is the smallest of 1, 2 and 5 times a power of ten that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 5} {
		if step := decimal.Mul(multiple, power); step >= least {
			return step
		}
	}
	return decimal.Mul(10, power)
}
