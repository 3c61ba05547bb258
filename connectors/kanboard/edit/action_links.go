package edit

import (
	"cmp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// linkKind is one of the relations that two tasks can have. Opposite is 0 if it reads the same from both ends.
type linkKind struct {
	ID       rpc.Int  `json:"id"`
	Label    rpc.Text `json:"label"`
	Opposite rpc.Int  `json:"opposite_id"`
}

// builtInLinks are the kinds that Kanboard is installed with.
var builtInLinks = []linkKind{
	{1, "relates to", 0}, {2, "blocks", 3}, {3, "is blocked by", 2}, {4, "duplicates", 5}, {5, "is duplicated by", 4},
	{6, "is a child of", 7}, {7, "is a parent of", 6}, {8, "targets milestone", 9}, {9, "is a milestone of", 8}, {10, "fixes", 11}, {11, "is fixed by", 10},
}

// linkKinds are listed by Kanboard only for an administrator.
func (b *backend) linkKinds() []linkKind {
	if b.me().isAdmin() {
		return get[[]linkKind](b, lookup{method: "getAllLinks"})
	}
	return builtInLinks
}

// linkOptions has a label as each value, since that is all that a task's list of links says of their kinds.
func (b *backend) linkOptions(int64) []option {
	return xslices.Map(b.linkKinds(), func(k linkKind) option { return option{value: string(k.Label), name: string(k.Label)} })
}

// linkKindCalled has the id 0 if there is none.
func (b *backend) linkKindCalled(label string) linkKind {
	kinds := b.linkKinds()
	if i := slices.IndexFunc(kinds, func(k linkKind) bool { return string(k.Label) == label }); i >= 0 {
		return kinds[i]
	}
	return linkKind{Label: rpc.Text(label)}
}

// linkRecord is one end of a link, read by its own id.
type linkRecord struct {
	Task     rpc.Int  `json:"task_id"`
	Other    rpc.Int  `json:"opposite_task_id"`
	Kind     rpc.Int  `json:"link_id"`
	Opposite rpc.Int  `json:"opposite_link_id"`
	Label    rpc.Text `json:"label"`
}

func linkLookup(id int64) lookup {
	return lookup{method: "getTaskLinkById", key: "task_link_id", id: id}
}

// joinLink names one of a task's links in its values, and splitLink reads that name.
func joinLink(other rpc.Int, label rpc.Text) string { return formatInt(other) + " " + string(label) }

func splitLink(name string) (other int64, label string) {
	id, label, _ := strings.Cut(name, " ")
	return toInt(id), label
}

func (b *backend) linkValues(t *task) review.Values {
	type link struct {
		ID    rpc.Int  `json:"id"`
		Other rpc.Int  `json:"task_id"`
		Label rpc.Text `json:"label"`
		Title rpc.Text `json:"title"`
	}
	values := review.Values{}
	for _, l := range get[[]link](b, ofTask("getAllTaskLinks", int64(t.ID))) {
		name := joinLink(l.Other, l.Label)
		values[keyLink+name], values[keyLinkID+name] = present, formatInt(l.ID)
		values[nameKey("link", formatInt(l.ID))] = string(l.Label) + " #" + formatInt(l.Other)
		b.titles[int64(l.Other)] = string(l.Title)
	}
	return values
}

// linkEnd is a link as one of its tasks has it.
type linkEnd struct{ task, kind, other rpc.Int }

// targetLink aims at having a link, or at not having it. A proposal may name a link from both its ends, and then only the first counts.
func (d *draft) targetLink(kind linkKind, other rpc.Int, value string) {
	key := keyLink + joinLink(other, kind.Label)
	if planned, known := d.plannedLinks[linkEnd{d.onTask.ID, kind.ID, other}]; known && kind.ID != 0 {
		d.now[key] = planned
	}
	d.target[key] = value
	d.linkEnds = []linkEnd{{d.onTask.ID, kind.ID, other}, {other, cmp.Or(kind.Opposite, kind.ID), d.onTask.ID}}
}

func explainLink(d *draft) {
	_, value := entryOf(d.target, keyLink)
	for _, end := range d.linkEnds {
		d.plannedLinks[end] = value
	}
}

var addLink = action{
	needs:     withLinks,
	setTarget: targetNewLink,
	explain: func(d *draft) {
		explainLink(d)
		if other := d.others[0]; int64(other.Project) != d.projectID() {
			d.warn("The tasks are in different projects. The members of each will see the other's title, column and owner.")
		}
	},
	recheck: func(a *attempt) *review.Refusal {
		name, _ := entryOf(a.order.Target, keyLink)
		_, label := splitLink(name)
		_, refusal := a.pick("label", a.projectID(), label)
		return refusal
	},
	call: func(a *attempt) rpc.Call {
		name, _ := entryOf(a.order.Target, keyLink)
		other, label := splitLink(name)
		return rpc.Call{Method: "createTaskLink", Params: rpc.Params{"task_id": a.taskID(), "opposite_task_id": other, "link_id": a.linkKindCalled(label).ID}}
	},
	undo: restoreLink("unlink"),
}

func targetNewLink(d *draft) *review.Refusal {
	label, refusal := d.pick("label", d.projectID(), d.Text("label"))
	if refusal != nil {
		return atParam("label", refusal)
	}
	other, refusal := d.pickTask(d.projectID(), d.Args["other"])
	if refusal != nil {
		return atParam("other", refusal)
	}
	if other.ID == d.onTask.ID {
		return atParam("other", refuse("A task cannot be linked to itself."))
	}
	d.others, d.titles[int64(other.ID)] = []*task{other}, string(other.Title)
	d.targetLink(d.linkKindCalled(label), other.ID, present)
	return nil
}

// removeLink names the link by its own id. unlink does by its label and its other task, which are known before it exists.
var (
	removeLink = onLinkToRemove(func(d *draft) *review.Refusal {
		d.guards = []string{nameKey("link", formatInt(d.Record.Number()))}
		d.targetLink(linkKind{ID: d.onLink.Kind, Label: d.onLink.Label, Opposite: d.onLink.Opposite}, d.onLink.Other, "")
		return nil
	})
	unlink = onLinkToRemove(func(d *draft) *review.Refusal {
		other, _ := d.Args["other"].(int64)
		if t := d.task(other); t != nil {
			d.others = []*task{t}
		}
		d.targetLink(d.linkKindCalled(d.Text("label")), rpc.Int(other), "")
		return nil
	})
)

func onLinkToRemove(setTarget func(*draft) *review.Refusal) action {
	return action{
		needs:     withLinks,
		setTarget: setTarget,
		explain:   explainLink,
		call: func(a *attempt) rpc.Call {
			name, _ := entryOf(a.order.Target, keyLink)
			return rpc.Call{Method: "removeTaskLink", Params: rpc.Params{"task_link_id": toInt(a.before[keyLinkID+name])}}
		},
		undo: restoreLink("add_link"),
	}
}

func restoreLink(inverse string) func(review.Order, review.Values) blueprint.Change {
	return func(order review.Order, _ review.Values) blueprint.Change {
		name, _ := entryOf(order.Target, keyLink)
		other, label := splitLink(name)
		return changeOf(toInt(order.Basis[keyID]), inverse, "label", label, "other", other)
	}
}
