package edit

import (
	"math"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/review"
)

type undo = func(*session, review.Order, review.Values) blueprint.Change

// restore undoes an action by making it again with the field's earlier value.
func restore[T any](param, key string, value func(string) T) undo {
	return func(_ *session, order review.Order, before review.Values) blueprint.Change {
		return change(order, order.Change.Action, param, value(before[key]))
	}
}

func setPicked(param, key string) action {
	return action{aim: aimAtOption(param, key), undo: restore(param, key, toInt)}
}

func aimAtOption(param, key string) func(*draft) *review.Refusal {
	return func(d *draft) (refusal *review.Refusal) {
		d.target[key], refusal = d.pick(d.on, key, d.Args[param], d.now[key])
		return params.At(param, refusal)
	}
}

// checkNotNone refuses the one text that Redmine, on changing an issue, takes for an empty one.
func (d *draft) checkNotNone(param string) *review.Refusal {
	if d.Text(param) == "none" {
		return params.At(param, refuse("Redmine would take the word “none” for an empty text. Write it another way."))
	}
	return nil
}

var setTitle = action{
	aim: func(d *draft) *review.Refusal {
		d.target["title"] = d.Text("title")
		return d.checkNotNone("title")
	},
	undo: restore("title", "title", plain),
}

// setDescription aims at the text's digest, which is all that the values of other changes hold of it.
var setDescription = action{
	more: func(_ *session, issue rest.Issue, _ blueprint.Change) review.Values {
		return review.Values{keyText: plain(issue.Description)}
	},
	aim: func(d *draft) *review.Refusal {
		text := plain(d.Text("description"))
		d.target["description"], d.foreseen[keyText] = digest(text), text
		return d.checkNotNone("description")
	},
	explain: func(d *draft) {
		was, is := d.now[keyText], d.foreseen[keyText]
		edit := &d.description.Edits[0]
		edit.Before, edit.After, edit.Diff = d.show(d.on, keyText, was), d.show(d.on, keyText, is), review.Diff(was, is)
	},
	undo: restore("description", keyText, plain),
}

var setPriority = action{
	aim: func(d *draft) (refusal *review.Refusal) {
		d.target["priority"], refusal = d.priorityAt(int(d.Number("priority")))
		return refusal
	},
	undo: func(s *session, order review.Order, before review.Values) blueprint.Change {
		at := slices.IndexFunc(s.priorities(rest.Issue{}), func(o option) bool { return o.ID == toInt(before["priority"]) })
		return change(order, "set_priority", "priority", at+1)
	},
}

// priorityAt gives the id of the priority at a position, from 1.
func (d *draft) priorityAt(position int) (string, *review.Refusal) {
	var valid []string
	for i, o := range d.priorities(d.on) {
		if !o.usable && formatInt(o.ID) != d.now["priority"] {
			continue
		}
		if i+1 == position {
			return formatInt(o.ID), nil
		}
		valid = append(valid, formatInt(int64(i+1))+" ("+o.Name+")")
	}
	return "", params.At("priority", refuse("{value} is not one of these: {options}.", "value", formatInt(int64(position)), "options", listed(valid)))
}

var setEstimated = action{
	aim: func(d *draft) *review.Refusal {
		d.target["estimated"] = decimal(d.Number("hours"))
		return nil
	},
	undo: restore("hours", "estimated", toFloat),
}

var setProgress = action{
	aim: func(d *draft) *review.Refusal {
		d.target["progress"] = formatInt(int64(math.Round(100 * d.Number("progress"))))
		return nil
	},
	undo: restore("progress", "progress", func(percent string) float64 { return toFloat(percent) / 100 }),
}

var setParent = action{aim: aimAtParent, undo: restore("parent", "parent", toInt)}

func aimAtParent(d *draft) *review.Refusal {
	if !d.may(d.on.Project.ID, "manage_subtasks") {
		return params.At("task", notPermitted(d.on))
	}
	d.target["parent"] = ""
	if d.Args["parent"] == nil {
		return nil
	}
	parent, refusal := d.pickIssue(d.on.Project.ID, d.Args["parent"])
	if refusal != nil {
		return params.At("parent", refusal)
	}
	d.target["parent"], d.projects = formatInt(parent.ID), append(d.projects, parent.Project.ID)
	if d.target["parent"] == d.now["parent"] {
		return nil
	}
	if d.isWithin(parent.ID, d.on.ID) {
		return params.At("parent", refuse("A task cannot be a subtask of itself, or of one of its own subtasks."))
	}
	if !d.isClosed(d.now) {
		return params.At("parent", d.checkOpenParent(parent))
	}
	return nil
}

// willHold gives what an issue will hold after the changes so far.
func (p *proposal) willHold(id int64) review.Values {
	return merged(valuesOf(p.issue(id)), p.planned[id])
}

// isWithin says whether an issue is another, or will lie below it.
func (p *proposal) isWithin(id, other int64) bool {
	for seen := []int64{0}; !slices.Contains(seen, id); id = toInt(p.willHold(id)["parent"]) {
		if id == other {
			return true
		}
		seen = append(seen, id)
	}
	return false
}

func (p *proposal) checkOpenParent(parent rest.Issue) *review.Refusal {
	if p.isClosed(p.willHold(parent.ID)) {
		return refuse("“{title}” is closed, so it cannot have an open subtask.", "title", parent.Subject)
	}
	return nil
}

func onDates(aim func(*draft) *review.Refusal) action {
	return action{
		aim: func(d *draft) *review.Refusal {
			if refusal := aim(d); refusal != nil {
				return refusal
			}
			return checkDates(merged(d.now, d.target))
		},
		undo: func(_ *session, order review.Order, before review.Values) blueprint.Change {
			var pairs []any
			for param, key := range map[string]string{"start": "started", "due": "due"} {
				if _, set := order.Target[key]; set {
					pairs = append(pairs, param, orNil(before[key]))
				}
			}
			return change(order, "set_dates", pairs...)
		},
	}
}

func orNil(value string) any {
	if value == "" {
		return nil
	}
	return value
}

func checkDates(values review.Values) *review.Refusal {
	if values["due"] != "" && values["started"] > values["due"] {
		return refuse("The start date would be after the due date.")
	}
	return nil
}

// setDates aims at the dates given; keys holds the field of each parameter.
func setDates(keys map[string]string) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		for param := range d.Args {
			d.target[keys[param]] = d.Text(param)
		}
		return nil
	}
}

func clearDate(key string) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		d.target[key] = ""
		return nil
	}
}

// shiftDates moves those of the dates that the issue has.
func shiftDates(keys ...string) func(*draft) *review.Refusal {
	return func(d *draft) (refusal *review.Refusal) {
		for _, key := range keys {
			day, err := time.Parse(time.DateOnly, d.now[key])
			if err != nil {
				continue
			}
			if d.target[key], refusal = dayOf(day.AddDate(0, 0, int(d.Number("days")))); refusal != nil {
				return params.At("days", refusal)
			}
		}
		if len(d.target) == 0 {
			return params.At("task", refuse("“{title}” has no such date to shift.", "title", d.on.Subject))
		}
		return nil
	}
}
