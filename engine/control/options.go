package control

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

const (
	// MaxChosen bounds the values chosen in one multi-select.
	MaxChosen = 2000
	// listedInErrors is how many options an error message names.
	listedInErrors = 12
)

// option is one choice of a select.
type option struct {
	view.Option
	name string // the label without what tells it from its namesakes
}

type options []option

func optionOf(v any) option {
	return option{view.Option{Value: value.Wire(v), Label: value.Text(v)}, value.Text(v)}
}

func (c *control) fixedOptions() options {
	all := make(options, len(c.Options))
	for i, v := range c.Options {
		all[i] = optionOf(v)
	}
	return all
}

func (c *control) readOptions(r value.Reader) (options, error) {
	if c.distinct == nil {
		return c.fixedOptions(), nil
	}
	rows, err := r.Run.Rows(c.distinct)
	if err != nil {
		return nil, err
	}
	column, err := rows.Eval(c.option)
	if err != nil {
		return nil, err
	}
	values, err := r.Values(column)
	if err != nil {
		return nil, err
	}
	var labels []string
	if c.namesakes != nil {
		labels, err = c.namesakes.Labels(r, column.(table.Refs), values)
	}
	all := make(options, len(values))
	for i, v := range values {
		all[i] = optionOf(v)
		if labels != nil && labels[i] != "" {
			all[i].Label = labels[i]
		}
	}
	return slices.DeleteFunc(all, func(o option) bool { return isNothing(o.Value) }), err
}

// match finds the option that has an id or value, or else the only one of that name.
func (all options) match(given any) (option, error) {
	text, ok := scalarText(given)
	if !ok {
		return option{}, unfit(given, "one of the options", unusable)
	}
	tests := []func(option) bool{func(o option) bool { return value.Text(o.Value) == text }}
	if _, isText := given.(string); isText {
		name := strings.TrimSpace(text)
		tests = append(tests,
			func(o option) bool { return o.Label == name || o.name == name },
			func(o option) bool { return strings.EqualFold(o.Label, name) || strings.EqualFold(o.name, name) })
	}
	for _, test := range tests {
		if found := all.where(test); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return option{}, blueprint.Explain(fmt.Errorf("%s fits %d options; use the id of one: %s", quote(given), len(found), found.list()),
				blueprint.Say("Several options are called “{name}”. Choose one.", "name", text))
		}
	}
	return option{}, unfit(given, "one of the options ("+all.hint(text)+")", unusable)
}

func (all options) where(test func(option) bool) (found options) {
	for _, o := range all {
		if test(o) {
			found = append(found, o)
		}
	}
	return found
}

func (all options) hint(text string) string {
	if len(all) == 0 {
		return "there are none"
	}
	if len(all) <= MaxOptions && len(text) <= MaxTextCharacters && strings.Trim(text, "0123456789") != "" {
		labels := xslices.Map(all, func(o option) string { return o.Label })
		if nearest, ok := blueprint.Nearest(text, labels); ok {
			return fmt.Sprintf("did you mean %q?", nearest)
		}
	}
	return "use one of: " + all.list()
}

func (all options) list() string {
	var items []string
	for _, o := range all[:min(len(all), listedInErrors)] {
		if id := value.Text(o.Value); id != o.Label {
			items = append(items, id+" for "+quote(o.Label))
		} else {
			items = append(items, quote(o.Value))
		}
	}
	if len(all) > listedInErrors {
		items = append(items, fmt.Sprintf("and %d more", len(all)-listedInErrors))
	}
	return strings.Join(items, ", ")
}

// choose reads what was given to a select. A multi-select takes a list, or text with commas.
// Beside an error, it gives those that could be read.
func (c *control) choose(given any, match func(any) (option, error)) (chosen options, err error) {
	items, isList := given.([]any)
	text, isText := given.(string)
	switch {
	case isNothing(given):
		return nil, nil
	case c.Type == typeSelect || !isList && !isText:
		items = []any{given}
	case isText:
		if whole, err := match(text); err == nil {
			return options{whole}, nil
		}
		for item := range strings.SplitSeq(text, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	if len(items) > MaxChosen {
		return nil, blueprint.Say("Choose at most {limit} options.", "limit", strconv.Itoa(MaxChosen)).Err()
	}
	for _, item := range items {
		if found, refusal := match(item); refusal != nil {
			err = refusal
		} else if !chosen.has(found) {
			chosen = append(chosen, found)
		}
	}
	return chosen, err
}

func (all options) has(wanted option) bool {
	return slices.ContainsFunc(all, func(o option) bool { return o.Value == wanted.Value })
}
