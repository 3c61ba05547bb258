package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// check looks for one probable mistake.
type check struct {
	path  string
	needs needs
	find  func(r *Run) (message, hint string) // no message when all is well
}

// Warnings lists what is probably a mistake in the queries. It costs further evaluation.
// What cannot be judged yet, for want of data, is left out.
func (r *Run) Warnings() blueprint.Problems {
	var warnings blueprint.Problems
	for _, check := range r.program.checks {
		found := blueprint.Problem{Path: check.path}
		err := r.Attempt(func() error {
			_, err := guarded(r, check.needs, func() bool {
				found.Message, found.Hint = check.find(r)
				return true
			})
			return err
		})
		if err == nil && found.Message != "" && !slices.Contains(warnings, found) {
			warnings = append(warnings, found)
		}
	}
	return warnings
}

func (c *Compiler) warn(path, message, hint string) {
	c.checks = append(c.checks, check{path: path, find: func(*Run) (string, string) { return message, hint }})
}

func (c *Compiler) auditExpr(path string, over *Query, e *Expr) {
	e.node.Walk(func(n *expr.Node) {
		c.auditNames(path, over, n)
		c.auditControls(path, e.node, n)
	})
}

var comparisons = []string{"==", "!=", "<", "<=", ">", ">=", "in"}

// auditControls warns of a comparison with a control that starts with nothing chosen, unless the expression tests for that.
func (c *Compiler) auditControls(path string, whole, n *expr.Node) {
	if !slices.ContainsFunc(comparisons, n.Is) || slices.ContainsFunc(n.Args, (*expr.Node).IsNull) {
		return
	}
	for _, arg := range n.Args {
		for arg.Is("convert") || arg.Kind == expr.Member {
			arg = arg.Args[0]
		}
		id, isControl := strings.CutPrefix(arg.Name, "controls.")
		if !isControl || arg.Kind != expr.Name || !arg.Shared() || testsEmptiness(whole, arg.Name) {
			continue
		}
		if control := c.control(id); control.Default == nil && control.Initial == "" && control.Type != "toggle" {
			hint := fmt.Sprintf("write selected(%s, …), which is true while nothing is chosen, or give the control a default", arg.Name)
			if control.Type == "text" {
				hint = fmt.Sprintf("write search(%[1]s, …) or selected(%[1]s, …), which are true while it is empty", arg.Name)
			} else if !n.Is("==") && !n.Is("in") {
				hint = fmt.Sprintf("write %s == null || …, or give the control a default", arg.Name)
			}
			c.warn(path, arg.Name+" starts with nothing chosen, and this comparison does not allow for that", hint)
		}
	}
}

func testsEmptiness(whole *expr.Node, control string) bool {
	found := false
	whole.Walk(func(n *expr.Node) {
		if len(n.Args) > 0 && n.Args[0].Name == control || len(n.Args) == 2 && n.Args[1].Name == control {
			found = found || n.Is("size") || (n.Is("==") || n.Is("!=")) && (n.Args[0].Kind == expr.Literal || n.Args[1].Kind == expr.Literal)
		}
	})
	return found
}

func (b *builder) auditFigure(key string, f *figure) {
	if b.audit && f.Op == "count" && f.value != nil && f.value.Type.Kind == blueprint.KindBool {
		b.warn(b.path+"/"+key+"/field", fmt.Sprintf("this counts the rows where %s is true and those where it is false", f.Field), `to count the true ones, write it under "where"`)
	}
}

// auditKeys warns of grouping that splits what a reader takes for one thing.
func (b *builder) auditKeys(keys []*Expr) {
	if !b.audit {
		return
	}
	for i, key := range keys {
		path := fmt.Sprintf("%s/group/%d", b.path, i)
		if key.Type.Kind == blueprint.KindTime {
			b.warn(path, key.Name+" is a time, so each second is a group of its own", "group by day(…), week(…) or month(…) of it")
		}
		entity, ok := b.catalog.Entity(expr.ItemOf(key.Type).Entity)
		if !ok || entity.Parent == "" || b.confinedTo(entity.Parent) {
			continue
		}
		parent := b.shape(entity.Name).field(entity.Parent)
		if !slices.ContainsFunc(keys, func(other *Expr) bool { return other.Type.Entity == parent.Type.Entity }) {
			b.auditParents(path, i, key, entity, parent)
		}
	}
}

// confinedTo says whether the query runs only in pages of one such record.
func (b *builder) confinedTo(pageKey string) bool {
	places := b.doc.Places
	return b.scopeOf(b.spec) != blueprint.ScopeAll && len(places) > 0 && !slices.ContainsFunc(b.catalog.Places, func(place blueprint.Place) bool {
		return slices.Contains(places, place.Name) && !slices.Contains(place.Page, pageKey)
	})
}

func (b *builder) auditParents(path string, position int, key *Expr, entity *blueprint.Entity, parent *field) {
	hint := fmt.Sprintf("group by %s too, or by %s.%s to merge those of one name", entity.Parent, key.Name, entity.Naming)
	q := b.q
	b.checks = append(b.checks, check{path: path, needs: b.q.needs.with(parent.needs), find: func(r *Run) (string, string) {
		refs := r.rows(q).totals.keys[position].(table.Refs)
		parents := records{r}.Member(refs, entity.Parent)
		count := len(r.machine.Group(expr.Present(parents).Len(), expr.Present(parents).Of(parents)).Used())
		if count < 2 {
			return "", ""
		}
		return fmt.Sprintf("each of the %s belongs to one %s, and these come from %d, so those of one name stay apart", entity.Name, entity.Parent, count), hint
	}})
}
