package expr

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
)

// nameHints answers names that other languages have, and families of names with no member.
var nameHints = map[string]string{
	"controls.": "declare it in controls",
	"tables.":   "declare it in tables",
	"answers.":  "it must be the id of a choice, a notes or a submit widget, or of an input of a form without rows",
	"refs.":     "declare it in refs",
	"page.":     "this app has no such page",
	"row":       "name a field directly; self is the row's own record",
	"this":      "name a field directly; self is the row's own record",
	"self":      "these rows are not tied to a record",
	"me":        "me is the user in the blueprint's own app, which has no people here; in a used app write owner.is_me",
	"True":      "write true",
	"False":     "write false",
	"None":      "write null",
	"NULL":      "write null",
	"nil":       "write null",
}

func nameHint(name string, known []string) string {
	if hint, ok := nameHints[name]; ok {
		return hint
	}
	for _, candidate := range known {
		if strings.HasSuffix(candidate, "."+name) {
			return fmt.Sprintf("did you mean %q?", candidate)
		}
	}
	return fieldHint(name, known)
}

// fieldHint also tries the name without the endings that databases give it, as in due_date and owner_id.
func fieldHint(name string, known []string) string {
	if stem, rest, found := strings.Cut(name, "_"); found {
		switch {
		case slices.Contains(known, stem) && (rest == "id" || rest == "name"):
			return fmt.Sprintf("did you mean %q?", stem+"."+rest)
		case slices.Contains(known, stem):
			return fmt.Sprintf("did you mean %q?", stem)
		case slices.Contains(known, rest):
			return fmt.Sprintf("did you mean %q?", rest)
		}
	}
	return blueprint.Suggest(name, known)
}

func memberHint(text string, t blueprint.Type, name string) string {
	_, isFunction := findFunction(name)
	switch {
	case name == "length" || name == "count" || name == "size":
		return fmt.Sprintf("write size(%s)", text)
	case t.Kind == blueprint.KindList && IsMoment(*t.Item):
		return fmt.Sprintf("test a date range with within(value, %[1]s); its ends are %[1]s[0] and %[1]s[1]", text)
	case IsMoment(t) && (name == "year" || name == "month" || name == "day"):
		return fmt.Sprintf("write %s_of(%s)", name, text)
	case isFunction:
		return fmt.Sprintf("write %s(%s)", name, text)
	case t.Kind == blueprint.KindList:
		return fmt.Sprintf("write %[1]s.map(x, x.%[2]s) or %[1]s.exists(x, …)", text, name)
	case t.Kind == blueprint.KindText:
		return "use " + text + " itself"
	default:
		return ""
	}
}

// functionHints answers functions that CEL's standard library or SQL has and this language lacks.
var functionHints = map[string]string{
	"duration":     "move a time with add_days or add_hours; measure with days_between or hours_between",
	"timestamp":    `write a date as "2027-03-01"`,
	"now":          "now needs no parentheses",
	"today":        "today needs no parentheses",
	"len":          "write size(x)",
	"length":       "write size(x)",
	"count":        "write size(list); to count rows, use an aggregate",
	"any":          "write list.exists(x, condition)",
	"some":         "write list.exists(x, condition)",
	"includes":     "write x in list",
	"hasValue":     "write x != null",
	"orValue":      "write coalesce(x, otherwise)",
	"ifnull":       "write coalesce(x, otherwise)",
	"getFullYear":  "write year_of(x)",
	"getMonth":     "write month_of(x)",
	"getDate":      "write day_of(x)",
	"getDayOfWeek": "write weekday(x)",
	"getHours":     "write hour(x)",
}

func functionHint(name string) string {
	if hint, ok := functionHints[name]; ok {
		return hint
	}
	var known []string
	for _, f := range functions {
		if f.loop && f.name == name {
			return "write " + f.usage
		}
		if f.symbol == "" {
			known = append(known, f.name)
		}
	}
	return blueprint.Suggest(name, known)
}

// ConditionHint says how to turn a value of a type into true or false.
func ConditionHint(t blueprint.Type) string {
	switch t.Kind {
	case blueprint.KindList:
		return "write size(x) > 0"
	case blueprint.KindNumber:
		return "compare it, as in x > 0"
	case blueprint.KindText:
		return `compare it, as in x != ""`
	default:
		return "compare it, as in x != null"
	}
}

func (c *compilation) misfitHint(f *function, given []operand) string {
	if f.symbol == "" && f.name != "selected" || len(given) != 2 {
		return "write " + f.usage
	}
	for _, pair := range [][2]operand{{given[0], given[1]}, {given[1], given[0]}} {
		if hint := c.pairHint(f.name, pair[0], pair[1]); hint != "" {
			return hint
		}
	}
	return "both sides must be of one type"
}

// pairHint says how to make a fit b.
func (c *compilation) pairHint(operator string, a, b operand) string {
	if operator == "in" || operator == "selected" {
		a.Type, b.Type = ItemOf(a.Type), ItemOf(b.Type)
	}
	switch {
	case operator == "in" && a.Kind == blueprint.KindText && b.Kind == blueprint.KindText:
		return `to look inside text, write search("word", title)`
	case a.Kind == blueprint.KindRef && b.text == "me" && c.hasField(a.Entity, blueprint.IsMe):
		return fmt.Sprintf("me is the user in the blueprint's own app; in a used app write %s.%s", a.text, blueprint.IsMe)
	case a.Kind == blueprint.KindRef && b.Kind == blueprint.KindNumber:
		return fmt.Sprintf("compare %s.id, or name the record in refs", a.text)
	case a.Kind == blueprint.KindRef && b.Kind == blueprint.KindText && operator != "+":
		return fmt.Sprintf("compare %s.%s, or name the record in refs", a.text, c.textField(a.Entity))
	case IsMoment(a.Type) && (operator == "+" || operator == "-") && b.Kind != blueprint.KindText:
		return "move a date with add_days(date, n); measure with days_between(a, b) or hours_between(a, b)"
	case operator == "+" && (a.Kind == blueprint.KindText || b.Kind == blueprint.KindText):
		return "text(x) writes anything as text, and number(x) reads a number from text"
	case IsMoment(a.Type) && b.Kind == blueprint.KindText:
		return `write a date as "2027-03-01", or read one with date(text)`
	case IsMoment(a.Type) && b.Kind == blueprint.KindNumber:
		return `a date goes in quotes, as in "2027-03-01"; a missing one is null; year_of, month_of and day_of give numbers`
	case a.Kind == blueprint.KindList && b.Kind == a.Item.Kind:
		return fmt.Sprintf("write %s in %s", b.text, a.text)
	case a.Kind == blueprint.KindList && b.Kind == blueprint.KindNumber:
		return fmt.Sprintf("write size(%s)", a.text)
	case a.Kind == blueprint.KindText && b.Kind == blueprint.KindNumber:
		return "read a number from text with number(x)"
	case a.Kind == blueprint.KindBool && b.Kind != blueprint.KindBool:
		return "it is already true or false; x ? 1 : 0 makes it a number"
	default:
		return ""
	}
}

func (c *compilation) hasField(entity, name string) bool {
	_, found := c.scope.Of(entity).Lookup(name)
	return found
}

func (c *compilation) textField(entity string) string {
	if c.hasField(entity, "title") {
		return "title"
	}
	return "name"
}
