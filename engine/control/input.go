package control

import (
	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Input is a control that stands in a form, which keeps its values: one for each of its rows.
type Input struct{ control *control }

// Input compiles one. It is nil if it has a problem.
func (s Scope) Input(path string, spec blueprint.Control) *Input {
	c := &control{Control: withSliderRange(spec), path: path}
	s.compile(c)
	if !c.sound {
		return nil
	}
	return &Input{c}
}

// Type is that of one value.
func (in *Input) Type() blueprint.Type { return in.control.valueType() }

// Spec is the control with its defaults filled in.
func (in *Input) Spec() blueprint.Control { return in.control.Control }

// Parser reads an input's values in one evaluation.
type Parser struct {
	control *control
	options options
}

// Parser reads the options, if the input has any.
func (in *Input) Parser(r value.Reader) (Parser, error) {
	all, err := in.control.readOptions(r)
	return Parser{in.control, all}, err
}

// Options lists what may be chosen.
func (p Parser) Options() []view.Option {
	return xslices.Map(p.options, func(o option) view.Option { return o.Option })
}

// Parse checks an untrusted value. Beside an error, a list has those of its items that could be read.
func (p Parser) Parse(given any) (any, error) {
	if !p.control.isSelect() {
		return p.control.parse(given)
	}
	chosen, err := p.control.choose(given, p.options.match)
	return p.control.valueOf(chosen), err
}

// Column builds a column of checked values, any of which may be missing.
func Column(run *query.Run, t blueprint.Type, values []any) (table.Column, error) {
	cells := []table.Column{table.Empty(t)}
	for _, v := range values {
		cell, err := cellOf(run, t, v)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	return table.Concat(cells...), nil
}

func cellOf(run *query.Run, t blueprint.Type, v any) (table.Column, error) {
	if t.Kind != blueprint.KindList {
		return columnOf(run, t, []any{v})
	}
	items, _ := v.([]any)
	column, err := columnOf(run, *t.Item, items)
	return table.Lists{Offsets: []int32{0, int32(len(items))}, Items: column}, err
}
