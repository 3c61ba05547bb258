package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// auditNames warns of a text that is compared with a field in which it never occurs.
func (c *Compiler) auditNames(path string, over *Query, n *expr.Node) {
	if !slices.ContainsFunc([]string{"==", "!=", "in", "[]"}, n.Is) {
		return
	}
	for side, arg := range n.Args {
		if arg.Kind == expr.Variable {
			arg = arg.Over
		}
		f := c.fieldAt(over, arg)
		if f == nil || f.known == nil {
			continue
		}
		for _, written := range textsIn(n.Args[1-side]) {
			c.checks = append(c.checks, check{path: path, needs: f.needs, find: func(r *Run) (string, string) { return unmatched(f, f.known(r), written) }})
			c.checks = append(c.checks, check{path: path, needs: f.needs, find: func(r *Run) (string, string) { return c.sharedName(f, f.known(r), written) }})
		}
	}
}

// textsIn lists a text literal, or those of a list.
func textsIn(n *expr.Node) []string {
	nodes := []*expr.Node{n}
	if n.Is("list") {
		nodes = n.Args
	}
	var texts []string
	for _, node := range nodes {
		if written, ok := node.Text(); ok && written != "" {
			texts = append(texts, written)
		}
	}
	return texts
}

// How much of the app's text a hint searches, and how much it lists.
const (
	maxSearched   = 10_000
	maxListed     = 12
	maxHintLength = 80
)

func unmatched(f *field, column table.Column, written string) (message, hint string) {
	if maps, ok := column.(table.Maps); ok {
		column = maps.Keys
	}
	lists := asLists(column)
	texts, ok := lists.Items.(table.Texts)
	matches := func(word string) bool { return word == written || texts.Ranked && strings.EqualFold(word, written) }
	if !ok || column.Len() == 0 || slices.ContainsFunc(texts.Words, matches) {
		return "", ""
	}
	known := slices.Clone(texts.Words[:min(len(texts.Words), maxSearched)])
	known = slices.DeleteFunc(known, func(word string) bool { return word == "" || len(word) > maxHintLength })
	_, near := blueprint.Nearest(written, known)
	if !near && slices.Contains(lists.Unread, true) {
		return "", "" // it may be in what is unread
	}
	if near {
		hint = blueprint.Suggest(written, known)
	} else if len(known) > 0 && len(texts.Words) <= maxListed {
		hint = "that is fine if it can occur later; the values now are: " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("%q matches nothing in %s", written, strings.TrimPrefix(f.Origin.Entity+"."+cmp.Or(f.Origin.Field, f.Name), ".")), hint
}

// auditWhere warns of rows that only a missing value keeps out. That due < today leaves out tasks with
// no due date is meant; that its negation does too, or that no row has the value at all, is probably not.
func (b *builder) auditWhere(e *Expr) {
	if !b.audit {
		return
	}
	before := b.soFar()
	spans, parts := b.spans, e.node.Parts()
	for i, part := range parts {
		if part.OnDemand || spans != nil && spans.readBy(e) {
			continue
		}
		others := slices.DeleteFunc(slices.Delete(slices.Clone(parts), i, i+1), func(other *expr.Node) bool { return other.OnDemand })
		b.checks = append(b.checks, check{path: b.path + "/where", needs: before.needs, find: func(r *Run) (string, string) {
			rows := r.where(r.rows(before), others)
			dropped := r.machine.Eval(part, rows, table.All(rows.len())).(table.Bools).Count(table.Unknown)
			if dropped == 0 || readsShared(part, "controls.", "page.") || dropped < rows.len() && !negates(part) {
				return "", ""
			}
			return fmt.Sprintf("%d of %d rows are left out because a value in the condition is missing", dropped, rows.len()),
				"to keep them, write x == null || …; to leave them out on purpose, write x != null && …"
		}})
	}
}

func negates(part *expr.Node) bool {
	found := false
	part.Walk(func(n *expr.Node) { found = found || n.Is("!") })
	return found
}

// readsShared says whether a part reads a name that is missing until a viewer chooses or opens something.
func readsShared(part *expr.Node, families ...string) bool {
	found := false
	part.Walk(func(n *expr.Node) {
		found = found || n.Kind == expr.Name && slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(n.Name, family) })
	})
	return found
}
