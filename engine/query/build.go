package query

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
)

// builder compiles the steps of one query. After a problem it goes on, to find the others.
type builder struct {
	*Compiler
	path  string
	spec  blueprint.Query
	q     *Query // as it stands after the steps so far
	audit bool   // the steps are the blueprint's own, so they are checked for probable mistakes

	spans   *spans           // of as_of
	order   []Order          // of sort
	joins   map[string]*join // by key
	moments map[string]*Expr // the dates that spread and as_of go by, by key
}

func (c *Compiler) build(path string, from *Query, spec blueprint.Query, audit bool) *Query {
	q := &Query{fields: from.fields, needs: from.needs, records: from.records, keys: from.keys, source: from.source, lineage: from.lineage}
	q.lineage.detached = from.lineage.detached || from.input == nil
	q.lineage.queries = union(from.lineage.queries, []string{ownerOfPath(path)})
	q.input = func(r *Run) *relation { return r.rows(from) }
	b := &builder{Compiler: c, path: path, spec: spec, q: q, audit: audit, joins: map[string]*join{}, moments: map[string]*Expr{}}
	q.later = laterFields(spec)
	if !b.union(from) {
		return nil
	}
	read, firstStep := *q, len(q.steps)
	for i := range spec.Join {
		b.repeating("join", func() { b.join(i) })
	}
	b.repeating("expand", b.expand)
	b.repeating("follow", b.follow)
	b.repeating("spread", b.spread)
	b.repeating("as_of", b.asOf)
	b.compute()
	if early := b.where(&read); len(early) > 0 {
		q.steps = slices.Insert(q.steps, firstStep, filter(early))
		if from.owned != nil && len(spec.Union) == 0 {
			q.input = func(r *Run) *relation { return from.owned(r, early) }
		}
	}
	b.auditRows()
	b.group()
	b.having()
	b.sort()
	for i := range spec.Window {
		b.window(i)
	}
	b.forecast()
	b.limit()
	q.later = nil
	return q
}

// laterFields says, of each field that a late step makes, why an earlier step cannot read it.
func laterFields(spec blueprint.Query) map[string]string {
	hints := map[string]string{}
	for _, compute := range spec.Compute {
		hints[compute.As] = "it is computed later; join, expand, follow, spread and as_of run first, then compute in its order"
	}
	for _, aggregate := range spec.Aggregate {
		hints[aggregate.As] = "aggregates come after compute and where; filter on one with having, or compute from it in a later query"
	}
	for _, window := range spec.Window {
		hints[window.As] = "window comes after sort; use its field in a later query"
	}
	return hints
}

func (b *builder) problem(key, message, hint string) { b.problems.Add(b.path+"/"+key, message, hint) }

func (b *builder) then(s step) { b.q.steps = append(b.q.steps, s) }

// lazy compiles an expression that is read only if a field made from it is.
func (b *builder) lazy(key, source string) *Expr { return b.expr(b.path+"/"+key, b.q, source) }

// needed notes that the query's rows depend on an expression.
func (b *builder) needed(e *Expr) *Expr {
	if e != nil {
		b.q.needs = b.q.needs.with(e.value.needs)
	}
	return e
}

// typed reports an expression whose type does not fit, and then gives nil.
func (b *builder) typed(key string, e *Expr, wanted string, fits func(blueprint.Type) bool) *Expr {
	if e != nil && !fits(e.Type) {
		b.problem(key, fmt.Sprintf("this must be %s; %s is %s", wanted, e.Name, expr.Describe(e.Type)), "")
		return nil
	}
	return e
}

func (b *builder) moment(key, source string) *Expr {
	b.moments[key] = b.needed(b.typed(key, b.dated(key, b.q, source), "a date or a time", expr.IsMoment))
	return b.moments[key]
}

// dated compiles an expression that should give a date, where nothing, null and a bare 2027-03-01 or 2027-03-01 17:00 are understood as one.
func (b *builder) dated(key string, over *Query, source string) *Expr {
	written := strings.Trim(source, `"' `)
	if _, ok := expr.ParseDate(written); ok {
		source = `day("` + written + `")`
	} else if _, ok := (expr.Calendar{Zone: time.UTC}).ParseTime(written); ok {
		source = `add_hours("` + written + `", 0)`
	} else if source == "" || source == "null" {
		source = "day(null)"
	}
	return b.expr(b.path+"/"+key, over, source)
}

func (b *builder) number(key, source string) *Expr {
	return b.typed(key, b.lazy(key, source), "a number", isNumber)
}

func isNumber(t blueprint.Type) bool { return t.Kind == blueprint.KindNumber }

// keys compiles a list of paths that the rows depend on.
func (b *builder) keys(key string, sources []string) []*Expr {
	keys := make([]*Expr, len(sources))
	for i, source := range sources {
		keys[i] = b.needed(b.lazy(fmt.Sprintf("%s/%d", key, i), source))
	}
	return keys
}

// define adds a field whose name the blueprint gives at key.
func (b *builder) define(key string, f *field) {
	if b.checkName(b.path+"/"+key, f.Name) {
		b.q.add(f)
	} else if f.Name != Self {
		b.q.add(faulty(f.Name))
	}
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// reserved holds Self and CEL's keywords.
	reserved = strings.Fields(Self + " true false null in as break const continue else for function if import let loop package namespace return var void while")
)

func (c *Compiler) checkName(path, name string) bool {
	switch {
	case !identifier.MatchString(name):
		c.problems.Add(path, fmt.Sprintf("%q cannot be a name", name), "use letters, digits and _, as in days_late; a widget's label can be any text")
	case slices.Contains(reserved, name):
		c.problems.Add(path, fmt.Sprintf("%q is a reserved word", name), "choose another name")
	default:
		return true
	}
	return false
}
