package edit

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/review"
)

func linkLabels() (labels []string) {
	for _, kind := range rest.RelationKinds {
		labels = append(labels, kind.Labels[:]...)
	}
	return slices.Compact(labels)
}

// linkEnd is a relation as one of its issues has it.
type linkEnd struct {
	other int64
	label string
}

func (e linkEnd) String() string { return formatInt(e.other) + " " + e.label }

func parseEnd(text string) linkEnd {
	other, label, _ := strings.Cut(text, " ")
	return linkEnd{toInt(other), label}
}

func endOf(relation rest.Relation, issue int64) linkEnd {
	labels := rest.KindOfRelation(relation.Type).Labels
	if relation.From == issue {
		return linkEnd{relation.To, labels[0]}
	}
	return linkEnd{relation.From, labels[1]}
}

// targetEnd gives the link that a target sets, with its value.
func targetEnd(target review.Values) (linkEnd, string) {
	for name, value := range withPrefix(target, keyLink) {
		return parseEnd(name), value
	}
	return linkEnd{}, ""
}

func linkValue(delay *float64) string {
	if delay == nil {
		return "="
	}
	return "=" + decimal(*delay)
}

func delayOf(value string) float64 { return toFloat(strings.TrimPrefix(value, "=")) }

// linked lists the issues at the other ends of those relations that have a label.
func linked(issue rest.Issue, label string) (ids []int64) {
	for _, relation := range issue.Relations {
		if end := endOf(relation, issue.ID); end.label == label {
			ids = append(ids, end.other)
		}
	}
	return ids
}

// willLink is linked, after the proposal's earlier changes.
func (d *draft) willLink(label string) (ids []int64) {
	for name, value := range withPrefix(d.now, keyLink) {
		if end := parseEnd(name); end.label == label && value != "" {
			ids = append(ids, end.other)
		}
	}
	return ids
}

// link reads the id of a record of links, which is twice its relation's, plus 1 at the end that the relation leads to.
func (s *session) link(id int64) (issue int64, end linkEnd) {
	relation := one[rest.Relation](s, fmt.Sprintf("relations/%d.json", id/2), "relation", nil)
	issue = []int64{relation.From, relation.To}[id%2]
	return issue, endOf(relation, issue)
}

func (s *session) showLink(end linkEnd, value string) review.Value {
	if value == "" {
		return review.None()
	}
	return s.showIssue(end.other)
}

var manageRelations = []string{"manage_issue_relations"}

var addLink = action{
	permissions: manageRelations,
	aim:         aimAtNewLink,
	explain:     explainLink,
	request: func(a *attempt) request {
		end, value := targetEnd(a.order.Target)
		kind, side := rest.KindOfLabel(end.label)
		relation := map[string]any{"issue_to_id": end.other, "relation_type": kind.Types[side], "delay": delayOf(value)}
		return request{http.MethodPost, fmt.Sprintf("issues/%d/relations.json", a.on.ID), map[string]any{"relation": relation}}
	},
	undo: func(_ *session, order review.Order, _ review.Values) blueprint.Change {
		end, _ := targetEnd(order.Target)
		return change(order, "unlink", "label", end.label, "other", end.other)
	},
}

func aimAtNewLink(d *draft) *review.Refusal {
	label := params.Fold(d.Text("label"))
	kind, _ := rest.KindOfLabel(label)
	if kind.Types[0] == "" {
		return params.At("label", refuse("There is no kind of link {value}. There are: {options}.", "value", "“"+params.Quoted(label)+"”", "options", listed(linkLabels())))
	}
	other, refusal := d.pickIssue(d.on.Project.ID, d.Args["other"])
	if refusal != nil {
		return params.At("other", refusal)
	}
	key, value := keyLink+linkEnd{other.ID, label}.String(), linkValue(nil)
	if kind.Types[0] == "precedes" {
		value = linkValue(new(d.Number("delay")))
	}
	switch {
	case other.ID == d.on.ID:
		return params.At("other", refuse("A task cannot be linked to itself."))
	case d.now[key] != "" && (d.now[key] == value || d.Args["delay"] == nil):
		return nil
	case d.now[key] != "" || d.now[keyLink+linkEnd{other.ID, rest.Opposite(label)}.String()] != "":
		return params.At("other", refuse("These tasks are linked already. Remove that link first."))
	case d.isWithin(other.ID, d.on.ID) || d.isWithin(d.on.ID, other.ID):
		return params.At("other", refuse("A task cannot be linked to one of its own subtasks."))
	}
	d.target[key], d.projects = value, append(d.projects, other.Project.ID)
	return nil
}

// explainLink also plans the link's other end, since a proposal may name a link from both.
func explainLink(d *draft) {
	end, value := targetEnd(d.target)
	opposite := linkEnd{d.on.ID, rest.Opposite(end.label)}
	d.planned[end.other] = merged(d.planned[end.other], review.Values{keyLink + opposite.String(): value})
	if delay := delayOf(value); delay != 0 {
		d.description.Edits = append(d.description.Edits, review.Edit{Field: "delay", Label: "Delay", Before: review.None(), After: review.Number(delay)})
	}
	if follower := map[string]int64{"precedes": end.other, "follows": d.on.ID}[end.label]; follower != 0 && value != "" {
		d.explainRescheduling([]int64{follower})
	}
}

// removeLink names the link by its own id. unlink does by its label and its other issue, which are known before it exists.
var (
	removeLink = onLinkToRemove(func(d *draft) linkEnd {
		_, end := d.link(d.Record.Number())
		return end
	})
	unlink = onLinkToRemove(func(d *draft) linkEnd {
		other, _ := d.Args["other"].(int64)
		return linkEnd{other, d.Text("label")}
	})
)

func onLinkToRemove(endOf func(*draft) linkEnd) action {
	return action{
		permissions: manageRelations,
		aim: func(d *draft) *review.Refusal {
			end := endOf(d)
			d.target[keyLink+end.String()], d.projects = "", append(d.projects, d.issue(end.other).Project.ID)
			return nil
		},
		explain: explainLink,
		request: func(a *attempt) request {
			end, _ := targetEnd(a.order.Target)
			return request{method: http.MethodDelete, path: "relations/" + a.before[keyLinkID+end.String()] + ".json"}
		},
		undo: func(_ *session, order review.Order, before review.Values) blueprint.Change {
			end, _ := targetEnd(order.Target)
			return change(order, "add_link", "label", end.label, "other", end.other, "delay", delayOf(before[keyLink+end.String()]))
		},
	}
}
