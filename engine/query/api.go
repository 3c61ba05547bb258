// Package query compiles a blueprint's queries and runs them over a snapshot.
package query

import (
	"context"
	"errors"
	"time"

	"graft/blueprint"
	"graft/engine/table"
)

// Self is the name by which an expression reads the row's own record.
const Self = "self"

// ErrLoading says that a result depends on data that is not whole yet.
var ErrLoading = errors.New("still loading")

// Compiler checks one blueprint. A method that meets a problem records it and returns nil;
// given a nil query it returns nil and adds nothing, so one mistake is reported once.
type Compiler struct{}

// NewCompiler declares the blueprint's refs and datasets. controlType is asked when an expression
// first reads a control, and may itself call the compiler; false means it has reported a problem.
func NewCompiler(doc *blueprint.Blueprint, catalog *blueprint.Catalog, controlType func(id string) (blueprint.Type, bool), problems *blueprint.Problems) *Compiler {
	return &Compiler{}
}

// CheckQueries compiles every query of the blueprint, used or not.
func (c *Compiler) CheckQueries() {}

// Table finds a query, entity or dataset by name.
func (c *Compiler) Table(path, name string) *Query { return nil }

// Derive compiles further steps on the rows of from. ID and From in steps are ignored.
func (c *Compiler) Derive(path string, from *Query, steps blueprint.Query) *Query { return nil }

// Expr compiles a field, path or expression on the rows of over.
func (c *Compiler) Expr(path string, over *Query, source string) *Expr { return nil }

// Condition is Expr for what must be true or false.
func (c *Compiler) Condition(path string, over *Query, source string) *Expr { return nil }

// Rowless is a table of one row and no fields, for expressions that read only controls, page, refs and the clock.
func (c *Compiler) Rowless() *Query { return nil }

// Referred describes the rows that references to entity point at, whatever the page's scope.
func (c *Compiler) Referred(entity string) *Query { return nil }

// Program ends compiling.
func (c *Compiler) Program() *Program { return &Program{} }

// Program is what a Compiler made. Goroutines share it, with its queries and expressions.
type Program struct{}

// Fields lists what the tables and expressions handed out by the compiler read.
func (p *Program) Fields() []table.FieldName { return nil }

// PageOnly says that no record outside the page's scope is read.
func (p *Program) PageOnly() bool { return false }

// Run starts one evaluation.
func (p *Program) Run(ctx context.Context, input Input) *Run { return &Run{} }

// Field describes a field of a query's rows, or the value of an expression.
type Field struct {
	Name     string
	Label    string // the catalog's; empty for a field that the blueprint made
	Format   string // the catalog's; sum, avg, min, max and median keep it
	Type     blueprint.Type
	Origin   table.FieldName // the stored entity's field that this is, unchanged; otherwise zero
	OnDemand bool            // reading it may cost calls to the app
	Op       string          // the aggregate or window op that made it
}

// Query is a compiled table.
type Query struct{}

// Fields lists the visible fields in order.
func (q *Query) Fields() []Field { return nil }

// Entity is the stored entity whose record each row is tied to, as Self; empty when there is none.
func (q *Query) Entity() string { return "" }

// Keys names the fields that the rows were grouped by.
func (q *Query) Keys() []string { return nil }

// Source describes the rows behind each group; nil unless the rows are groups.
func (q *Query) Source() *Query { return nil }

// Expr is a compiled expression. It runs on rows of its query, or of one derived without grouping.
type Expr struct {
	Field // Name is the source text
}

// Input is all that a run depends on.
type Input struct {
	Snapshot *table.Snapshot
	Now      time.Time
	Page     map[string]int64 // record ids, by page key
	// Control gives a control's value as a column of one row. It is asked once, and may itself use the run.
	Control func(id string) (table.Column, error)
}

// Run is one evaluation, with its memos and budget. It serves one goroutine.
type Run struct{}

// Attempt runs work, and returns ErrLoading if anything in it read what is not whole yet.
// Unread cells do not stop the work, so that one pass collects all that it wants.
func (r *Run) Attempt(work func() error) error { return work() }

// Rows evaluates a query, once.
func (r *Run) Rows(q *Query) (*Rows, error) { return nil, ErrLoading }

// Value evaluates an expression compiled over Rowless to a column of one row.
func (r *Run) Value(e *Expr) (table.Column, error) { return nil, ErrLoading }

// Records is how references show, row for row.
type Records struct {
	IDs   table.Column // Numbers or Texts
	Names table.Texts
	Links table.Texts // missing where there is none
}

// Describe gives the id, name and link of each reference.
func (r *Run) Describe(refs table.Refs) (Records, error) { return Records{}, ErrLoading }

// Referred gives the rows that references point at, in their order.
func (r *Run) Referred(refs table.Refs) (*Rows, error) { return nil, ErrLoading }

// Find gives the row of the record with an id (a number or a text), or table.NoRow.
func (r *Run) Find(entity string, id any) (int32, error) { return table.NoRow, ErrLoading }

// Demand is what has been touched of the on-demand fields.
func (r *Run) Demand() table.Demand { return nil }

// Warnings lists what is probably a mistake in the queries. It costs further evaluation.
func (r *Run) Warnings() blueprint.Problems { return nil }

// Rows is the result of a query. Fields are computed only for the rows they are asked of.
type Rows struct{}

// Order is one key of a sort.
type Order struct {
	By   *Expr
	Down bool
}

// Len is the number of rows.
func (r *Rows) Len() int { return 0 }

// Eval gives the expression's value for each row.
func (r *Rows) Eval(e *Expr) (table.Column, error) { return nil, ErrLoading }

// Where keeps the rows of which the condition is true.
func (r *Rows) Where(condition *Expr) (*Rows, error) { return nil, ErrLoading }

// Search keeps the rows in whose values every word of text occurs, whatever the case and accents.
func (r *Rows) Search(text string, in []*Expr) (*Rows, error) { return nil, ErrLoading }

// Sort orders the rows totally, missing values last.
func (r *Rows) Sort(keys ...Order) (*Rows, error) { return nil, ErrLoading }

// Take picks rows by position.
func (r *Rows) Take(positions []int32) *Rows { return r }

// Slice keeps at most count rows from offset on; a negative count keeps the rest.
func (r *Rows) Slice(offset, count int) *Rows { return r }

// Apply runs the steps of a query made by Derive on these rows instead of all.
func (r *Rows) Apply(derived *Query) (*Rows, error) { return nil, ErrLoading }

// Sources gives the rows behind these groups. If figure names an aggregate, only those that it takes.
func (r *Rows) Sources(figure string) (*Rows, error) { return nil, ErrLoading }

// Doc describes a function or a limit.
type Doc struct {
	Name    string // a function's is its signature
	Doc     string
	Example string
}

// Functions describes what expressions may call.
func Functions() []Doc { return nil }

// Limits describes what is refused.
func Limits() []Doc { return nil }
