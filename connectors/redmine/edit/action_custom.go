package edit

import (
	"cmp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
	"graft/review"
)

var setCustom = action{aim: aimAtCustom, undo: restoreCustom}

var setScore = action{
	aim: func(d *draft) *review.Refusal {
		points := find(d.on.CustomFields, rest.CustomField.HoldsPoints)
		if points.ID == 0 {
			return params.At("task", refuse("“{title}” has no custom field called “Story points” or “Points”.", "title", d.on.Subject))
		}
		key := keyCustom + formatInt(points.ID)
		var refusal *review.Refusal
		d.target[key], refusal = pointsOption(d.form(d.on)[formName(key)].Options, decimal(d.Number("score")))
		return params.At("score", refusal)
	},
	undo: restoreCustom,
}

// pointsOption finds some points in a field's list by their label alone, since a key/value list's ids are small numbers too.
func pointsOption(options []rest.Option, points string) (string, *review.Refusal) {
	if len(options) == 0 || points == "" {
		return points, nil
	}
	found := find(options, func(o rest.Option) bool { return decimal(toFloat(o.Label)) == points })
	if found.Value == "" {
		return "", notAnOption(options, points)
	}
	return found.Value, nil
}

func notAnOption(options []rest.Option, item string) *review.Refusal {
	labels := xslices.Map(options, optionLabel)
	return refuse("{value} is not one of these: {options}.", "value", "“"+params.Quoted(item)+"”", "options", listed(labels))
}

func customName(f rest.CustomField) string { return f.Name }

func aimAtCustom(d *draft) *review.Refusal {
	fields := params.Called(d.on.CustomFields, customName, d.Text("name"))
	if len(fields) != 1 {
		return params.At("name", refuse("“{title}” has no custom field “{name}”. It has: {options}.",
			"title", d.on.Subject, "name", params.Quoted(d.Text("name")), "options", listed(xslices.Map(d.on.CustomFields, customName))))
	}
	key := keyCustom + formatInt(fields[0].ID)
	options := d.form(d.on)[formName(key)].Options
	var values []string
	for _, item := range customItems(fields[0], options, plain(d.Text("value"))) {
		value, refusal := customOption(options, item)
		if refusal != nil {
			return params.At("value", refusal)
		}
		values = append(values, value)
	}
	d.target[key] = customValue(values)
	return nil
}

// customItems splits the text for a field of several values. It takes them on a line each, or with commas as custom gives them.
func customItems(field rest.CustomField, options []rest.Option, text string) []string {
	items := []string{text}
	switch {
	case field.Multiple && strings.Contains(text, "\n"):
		items = strings.Split(text, "\n")
	case field.Multiple:
		items = splitAtCommas(options, text)
	}
	return xslices.Filter(items, func(item string) bool { return strings.TrimSpace(item) != "" })
}

// splitAtCommas keeps a label whole that has a comma of its own.
func splitAtCommas(options []rest.Option, text string) (items []string) {
	parts := strings.Split(text, ", ")
	for len(parts) > 0 {
		item := parts[0]
		for _, o := range options {
			if len(o.Label) > len(item) && strings.HasPrefix(text+", ", o.Label+", ") {
				item = o.Label
			}
		}
		items, parts = append(items, item), parts[1+strings.Count(item, ", "):]
		text = strings.TrimPrefix(text[len(item):], ", ")
	}
	return items
}

func optionLabel(o rest.Option) string { return o.Label }

// customOption finds an item of a field's list by its label, as custom gives it, or else by its value, such as 7 or #7. Redmine itself checks any other field.
func customOption(options []rest.Option, item string) (string, *review.Refusal) {
	if len(options) == 0 {
		return item, nil
	}
	found := params.Called(options, optionLabel, item)
	if value := strings.TrimPrefix(item, "#"); len(found) == 0 && slices.ContainsFunc(options, func(o rest.Option) bool { return o.Value == value }) {
		return value, nil
	}
	if truth := map[string]string{"true": "1", "false": "0"}[item]; len(found) == 0 && len(options) == 2 {
		found = xslices.Filter(options, func(o rest.Option) bool { return o.Value == truth })
	}
	found = slices.Compact(found) // a plain list may have an item twice
	if len(found) != 1 {
		return "", notAnOption(options, item)
	}
	return found[0].Value, nil
}

// customOf gives the custom field that an order sets, and its key.
func (s *session) customOf(order review.Order) (rest.CustomField, string) {
	_, id := recordOf(order)
	field := find(s.issue(id).CustomFields, func(f rest.CustomField) bool { return setsAny(order.Target, keyCustom+formatInt(f.ID)) })
	return field, keyCustom + formatInt(field.ID)
}

func restoreCustom(s *session, order review.Order, before review.Values) blueprint.Change {
	field, key := s.customOf(order)
	_, id := recordOf(order)
	options, value := s.form(s.issue(id))[formName(key)].Options, before[key]
	if slices.ContainsFunc(options, func(o rest.Option) bool {
		return o.Label != o.Value && slices.Contains(strings.Split(value, "\n"), o.Label)
	}) {
		value = "#" + strings.ReplaceAll(value, "\n", "\n#") // so that an id is not taken for another item's name
	}
	if field.Multiple && value != "" {
		value += "\n" // so that a comma in a lone value does not split it
	}
	return change(order, "set_custom", "name", field.Name, "value", orNil(value))
}

func (s *session) showCustom(issue rest.Issue, field rest.CustomField, value string) review.Value {
	options := s.form(issue)[formName(keyCustom+formatInt(field.ID))].Options
	if value == "" || len(options) == 0 && !field.Multiple {
		return s.show(issue, keyCustom, value)
	}
	labels := xslices.Map(strings.Split(value, "\n"), func(item string) string {
		// The form has the user twice: first as "me", and then by name.
		for _, o := range slices.Backward(options) {
			if o.Value == item {
				return cmp.Or(o.Label, item)
			}
		}
		return item
	})
	return review.Text(strings.Join(labels, ", "))
}
