package query

import (
	"fmt"
	"maps"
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
		if err == nil && found.Message != "" && !slices.ContainsFunc(warnings, sameAs(found)) {
			warnings = append(warnings, found)
		}
	}
	return warnings
}

// sameAs finds a warning that its widget has been given already: a widget may derive several tables from one key.
func sameAs(found blueprint.Problem) func(blueprint.Problem) bool {
	inWidget := strings.HasPrefix(found.Path, "/widgets/")
	return func(other blueprint.Problem) bool {
		return other == found || inWidget && other.Message == found.Message && ownerOfPath(other.Path) == ownerOfPath(found.Path)
	}
}

// ownerOfPath cuts a pointer down to its query, widget or control.
func ownerOfPath(path string) string {
	parts := strings.Split(path, "/")
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

func (c *Compiler) warn(path, message, hint string) {
	c.checks = append(c.checks, check{path: path, find: func(*Run) (string, string) { return message, hint }})
}

func (c *Compiler) auditExpr(path string, over *Query, e *Expr) {
	e.node.Walk(func(n *expr.Node) {
		c.auditNames(path, over, n)
		c.auditControls(path, e.node, n)
		c.auditWeekYears(path, over, n)
		c.auditYearless(path, e.node, n)
		c.auditListAverage(path, over, n)
		c.auditPast(path, over, e.node, n)
	})
}

// auditRows checks the steps up to where.
func (b *builder) auditRows() {
	for _, key := range slices.Sorted(maps.Keys(b.joins)) {
		b.auditJoinScope(key, b.joins[key])
	}
	b.auditHistory()
}

// auditGrouping checks the keys and figures of a grouping of rows, and notes in each figure's field what it sums up.
func (b *builder) auditGrouping(rows *Query, g *grouping, fields []*field) {
	in, groups := intake{rows: rows, keys: g.keys}, b.soFar()
	if g.spans != nil {
		in.keys, in.period = slices.DeleteFunc(slices.Clone(g.keys), g.spans.isPeriod), g.spans.As
	}
	b.auditPeriods(rows, g.keys)
	for i, key := range g.keys {
		b.auditNamesakes(fmt.Sprintf("%s/group/%d", b.path, i), rows, key, g.keys)
		if expr.IsMoment(key.Type) {
			b.auditEnded(fmt.Sprintf("group/%d", i), key, rows.lineage.running)
		}
	}
	for i, f := range g.figures {
		in.figure = f
		if fields[i].Type.Kind != "" && (f.Field == "" || f.value != nil) {
			fields[i].provenance.summary = &summary{op: f.Op, intake: in, groups: groups}
			b.auditIntake(fmt.Sprintf("aggregate/%d", i), in)
		}
	}
}

func (b *builder) auditWindow(key string, w window) {
	rows := b.soFar()
	for i, per := range w.per {
		b.auditNamesakes(fmt.Sprintf("%s/%s/per/%d", b.path, key, i), rows, per, w.per)
	}
	if (w.Op == "running_sum" || w.Op == "share") && w.value != nil && !slices.Contains(w.per, nil) && !rows.lineage.detached {
		sum := &figure{Aggregate: blueprint.Aggregate{Op: "sum", Field: w.Field}, value: w.value}
		b.auditRepeats(b.path+"/"+key, intake{figure: sum, rows: rows, keys: w.per})
	}
}

// auditIntake checks one aggregate.
func (b *builder) auditIntake(key string, in intake) {
	if in.rows.lineage.detached {
		return
	}
	path := b.path + "/" + key
	b.auditRepeats(path, in)
	b.auditSummaries(path, in)
	if in.Op == "distinct" {
		b.auditNamesakes(path+"/field", in.rows, in.value, nil)
	}
	if in.condition != nil && b.keepsRunning(in.rows, in.condition.node.Parts()) {
		b.auditEnded(key+"/where", b.moments["as_of/end"], "this condition")
	}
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
		if control := c.control(id); control.Default == nil && control.Initial == "" && control.Type != "toggle" && control.Type != "slider" {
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
		if !ok || entity.Parent == "" {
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
	return b.scopeOf(b.spec) != blueprint.ScopeAll && len(b.places) > 0 && b.placesWith(pageKey) == len(b.places)
}

func (b *builder) auditParents(path string, position int, key *Expr, entity *blueprint.Entity, parent *field) {
	hint := fmt.Sprintf("group by %s too, or by %s.%s to merge those of one name", entity.Parent, key.Name, entity.Naming)
	q := b.q
	b.checks = append(b.checks, check{path: path, needs: b.q.needs.with(parent.needs), find: func(r *Run) (string, string) {
		if b.confinedTo(entity.Parent) { // known only once the widgets are compiled
			return "", ""
		}
		refs := r.rows(q).totals.keys[position].(table.Refs)
		parents := records{r}.Member(refs, entity.Parent)
		count := len(r.machine.Group(expr.Present(parents).Len(), expr.Present(parents).Of(parents)).Used())
		if count < 2 {
			return "", ""
		}
		return fmt.Sprintf("each of the %s belongs to one %s, and these come from %d, so those of one name stay apart", entity.Name, entity.Parent, count), hint
	}})
}
