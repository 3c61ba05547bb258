package control

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
)

// optionField holds an option while the distinct ones are found.
const optionField = "control_option"

// Scope is what controls are compiled against.
type Scope struct {
	Catalog  *blueprint.Catalog
	Compiler *query.Compiler
	Problems *blueprint.Problems
}

func (s Scope) compile(c *control) {
	if c.compiled {
		return
	}
	c.compiled, c.compiling = true, true
	defer func() { c.compiling = false }()
	s.checkKeys(c)
	if c.isSelect() {
		c.sound = s.options(c)
	} else {
		c.item, c.sound = plainTypes[c.Type]
	}
	if c.sound {
		s.checkDefault(c)
		s.initial(c)
	}
}

func (s Scope) problem(c *control, key, message, hint string) bool {
	s.Problems.Add(c.path+"/"+key, message, hint)
	return false
}

// circular reports a control that is read while it is itself being compiled: by its options, or else by its first value.
func (s Scope) circular(c *control) bool {
	if c.sound {
		return s.problem(c, "initial", fmt.Sprintf("the first value depends on controls.%s itself", c.ID), "read only other controls")
	}
	return s.problem(c, "from", fmt.Sprintf("the options depend on controls.%s itself", c.ID),
		"take them from an entity, or from a query that this control does not filter")
}

func (s Scope) checkKeys(c *control) {
	if _, known := plainTypes[c.Type]; !known && !c.isSelect() {
		return
	}
	for _, key := range []struct {
		name         string
		given, taken bool
	}{
		{"from", c.From != "", c.isSelect()},
		{"field", c.Field != "", c.isSelect()},
		{"options", c.Options != nil, c.isSelect()},
		{"min", c.Min != nil, c.Type == typeNumber || c.Type == typeSlider},
		{"max", c.Max != nil, c.Type == typeNumber || c.Type == typeSlider},
		{"step", c.Step != nil, c.Type == typeSlider},
	} {
		if key.given && !key.taken {
			s.problem(c, key.name, fmt.Sprintf("a %s control does not take %q", c.Type, key.name), "leave it out")
		}
	}
	if c.Min != nil && c.Max != nil && *c.Min > *c.Max {
		s.problem(c, "min", "min is above max", "swap them")
	}
	s.checkStep(c)
}

func (s Scope) options(c *control) bool {
	switch {
	case c.Options != nil && (c.From != "" || c.Field != ""):
		return s.problem(c, "options", "options are either fixed or taken from data", `keep "options", or "from" and "field"`)
	case c.From != "":
		return s.optionsFromData(c)
	case len(c.Options) == 0:
		return s.problem(c, "from", "a select needs options", `name an entity or query in "from", or list them in "options"`)
	}
	c.item = fixedType(c.Options[0])
	for i, option := range c.Options {
		key := fmt.Sprintf("options/%d", i)
		if kind := fixedType(option).Kind; kind == "" || kind != c.item.Kind {
			return s.problem(c, key, "options must be all text or all numbers", `write them as ["Low", "High"]`)
		}
		if slices.Contains(c.Options[:i], option) {
			return s.problem(c, key, fmt.Sprintf("%s is listed twice", value.Key(option)), "keep one")
		}
	}
	return true
}

func fixedType(option any) blueprint.Type {
	switch option.(type) {
	case string:
		return blueprint.Text
	case float64:
		return blueprint.Number
	}
	return blueprint.Type{}
}

func (s Scope) optionsFromData(c *control) bool {
	from := s.Compiler.Table(c.path+"/from", c.From)
	if from == nil {
		return false
	}
	source := c.Field
	switch {
	case source != "":
	case len(from.Keys()) == 1:
		source = from.Keys()[0]
	case from.Entity() != "":
		source = query.Self
	default:
		return s.problem(c, "field", fmt.Sprintf("the rows of %q are not records", c.From), "name the field whose values are the options")
	}
	e := s.Compiler.Expr(c.path+"/field", from, source)
	if e == nil {
		return false
	}
	c.item = e.Type
	if e.Type.Kind == blueprint.KindList {
		c.item = *e.Type.Item
	}
	if c.item.Kind == blueprint.KindMap || c.item.Kind == blueprint.KindList || c.item.Kind == blueprint.KindTime {
		return s.problem(c, "field", fmt.Sprintf("%q is %s, which cannot be an option", source, e.Type), "use a reference, text, a number or a date")
	}
	steps := blueprint.Query{Compute: []blueprint.Compute{{As: optionField, Expr: source}}, Group: []string{optionField}}
	c.distinct = s.Compiler.Derive(c.path, from, steps)
	c.option = s.Compiler.Expr(c.path+"/field", c.distinct, optionField)
	if entity, ok := s.Catalog.Stored(c.item.Entity); ok {
		c.namesakes = value.NewNamesakes(s.Compiler, entity)
	}
	return c.option != nil
}

// checkDefault leaves a default among options from data to be checked with that data.
func (s Scope) checkDefault(c *control) {
	if c.Default == nil {
		return
	}
	var err error
	switch {
	case c.Initial != "":
		s.problem(c, "initial", "a control has a default or an initial, not both", "keep one")
	case !c.isSelect():
		_, err = c.parse(c.Default)
	case c.Options != nil:
		_, err = c.choose(c.Default, c.fixedOptions().match)
	}
	if err != nil {
		s.problem(c, "default", err.Error(), `for an expression such as today, use "initial"`)
	}
}

func (s Scope) initial(c *control) {
	if c.Initial == "" {
		return
	}
	c.initial = s.Compiler.Expr(c.path+"/initial", s.Compiler.Rowless(), c.Initial)
	if c.initial == nil {
		return
	}
	item, isList := c.initial.Type, c.initial.Type.Kind == blueprint.KindList
	if isList {
		item = *item.Item
	}
	if item.Kind == blueprint.KindTime {
		item = blueprint.Date
	}
	if item.String() != c.item.String() || isList != c.isList() && c.Type != typeMultiSelect {
		s.problem(c, "initial", fmt.Sprintf("this is %s, but the control holds %s", c.initial.Type, c.valueType()), "")
	}
}
