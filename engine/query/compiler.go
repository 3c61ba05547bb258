package query

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// Compiler checks one blueprint. A method that meets a problem records it and returns nil;
// given a nil query it returns nil and adds nothing, so one mistake is reported once.
type Compiler struct {
	doc         *blueprint.Blueprint
	catalog     *blueprint.Catalog
	controlType func(id string) (blueprint.Type, bool)
	problems    *blueprint.Problems
	inputs      Inputs // nil unless ReadInputs was called

	queries   map[queryKey]*Query // nil when faulty
	open      []int               // the queries being compiled, innermost last
	datasets  map[string]*Query
	ownTables map[string]*OwnTable // nil when faulty
	entities  map[scopedName]*Query
	shapes    map[string]*Query // the fields of what references point to
	past      *Query            // see pastShape
	used      needs
	checks    []check

	onlyCards bool       // see CardsTable
	places    []string   // see PlacedIn
	dateParts []datePart // in the expressions so far
}

type queryKey struct {
	position  int
	onlyCards bool
}

type scopedName struct {
	name      string
	scope     blueprint.Scope
	onlyCards bool
}

// NewCompiler declares the blueprint's refs and datasets. controlType is asked when an expression
// first reads a control, and may itself call the compiler; false means it has reported a problem.
func NewCompiler(doc *blueprint.Blueprint, catalog *blueprint.Catalog, controlType func(id string) (blueprint.Type, bool), problems *blueprint.Problems) *Compiler {
	c := &Compiler{
		doc: doc, catalog: catalog, controlType: controlType, problems: problems, places: doc.Places,
		queries: map[queryKey]*Query{}, datasets: map[string]*Query{}, entities: map[scopedName]*Query{}, shapes: map[string]*Query{},
		ownTables: map[string]*OwnTable{},
	}
	for _, entity := range catalog.Entities {
		c.shape(entity.Name)
	}
	c.checkRefs()
	for i, dataset := range doc.Data {
		c.declareDataset(fmt.Sprintf("/data/%d", i), dataset)
	}
	return c
}

// CheckQueries compiles every query and own table of the blueprint, used or not.
func (c *Compiler) CheckQueries() {
	c.checkOwnTables()
	for i := range c.doc.Queries {
		c.checkQueryID(i)
		c.query("", i)
	}
}

// Table finds a query, entity or dataset by name.
func (c *Compiler) Table(path, name string) *Query {
	return c.use(c.table(path, name, c.doc.Scope))
}

// Derive compiles further steps on the rows of from. ID and From in steps are ignored.
// Unlike the blueprint's own groups, these keep the rows whose list is empty, under the missing key.
func (c *Compiler) Derive(path string, from *Query, steps blueprint.Query) *Query {
	if from == nil {
		return nil
	}
	problems, checks := len(*c.problems), len(c.checks)
	derived := c.build(path, from, steps, false)
	for i := checks; i < len(c.checks); i++ { // the blueprint does not hold the steps, so there is nothing deeper to point at
		c.checks[i].path = path
	}
	if len(*c.problems) > problems {
		return nil
	}
	return c.use(derived)
}

// Expr compiles a field, path or expression on the rows of over.
func (c *Compiler) Expr(path string, over *Query, source string) *Expr {
	return c.useExpr(c.expr(path, over, source))
}

// Condition is Expr for what must be true or false.
func (c *Compiler) Condition(path string, over *Query, source string) *Expr {
	return c.useExpr(c.condition(path, over, source))
}

// Referred describes the records that references to an entity point at, for expressions on the rows of Run.Referred.
func (c *Compiler) Referred(entity string) *Query {
	shape := c.shape(entity)
	return c.use(&Query{fields: shape.fields, needs: shape.needs})
}

// Rowless is a table of one row and no fields, for expressions that read only controls, page, refs and the clock.
func (c *Compiler) Rowless() *Query {
	return &Query{input: func(r *Run) *relation { return r.materialised(1, nil) }}
}

// Program ends compiling.
func (c *Compiler) Program() *Program {
	used := c.used
	for i := 0; i < len(used.fields); i++ { // what is added may name further entities
		used = used.with(c.showing(used.fields[i].Entity))
	}
	fields := slices.SortedFunc(slices.Values(used.fields), func(a, b table.FieldName) int {
		return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Field, b.Field))
	})
	return &Program{doc: c.doc, catalog: c.catalog, shapes: c.shapes, past: c.past, fields: fields, pageOnly: !used.beyondPage, checks: c.checks}
}

func (c *Compiler) use(q *Query) *Query {
	if q != nil {
		c.used = c.used.with(q.needs)
	}
	return q
}

func (c *Compiler) useExpr(e *Expr) *Expr {
	if e != nil {
		c.used = c.used.with(e.value.needs)
	}
	return e
}

func (c *Compiler) expr(path string, over *Query, source string) *Expr {
	e, faults := c.compile(over, source)
	for _, fault := range faults {
		rows := over
		if fault.Of != "" {
			rows = c.shape(fault.Of)
		}
		c.problems.Add(path, fault.Message, cmp.Or(rows.later[fault.Unknown], rows.lineage.lost[fault.Unknown], fault.Hint))
	}
	if e != nil {
		c.auditExpr(path, over, e)
	}
	return e
}

func (c *Compiler) condition(path string, over *Query, source string) *Expr {
	e := c.expr(path, over, source)
	if e != nil && e.Type.Kind != blueprint.KindBool {
		c.problems.Add(path, "a condition must be true or false; this is "+expr.Describe(e.Type), expr.ConditionHint(e.Type))
		return nil
	}
	return e
}
