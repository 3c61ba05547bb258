package query

import (
	"cmp"
	"context"
	"errors"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/engine/view"
)

// ErrLoading says that a result depends on data that is not whole yet.
var ErrLoading = errors.New("still loading")

// Program is what a Compiler made. Goroutines share it, with its queries and expressions.
type Program struct {
	doc      *blueprint.Blueprint
	catalog  *blueprint.Catalog
	shapes   map[string]*Query
	past     *Query
	fields   []table.FieldName
	pageOnly bool
	checks   []check
}

// Fields lists what the tables and expressions handed out by the compiler read.
func (p *Program) Fields() []table.FieldName { return p.fields }

// PageOnly says that no record outside the page's scope is read.
func (p *Program) PageOnly() bool { return p.pageOnly }

// Input is all that a run depends on.
type Input struct {
	Snapshot *table.Snapshot
	Now      time.Time
	Page     map[string]int64 // record ids, by page key
	// Cards lists the records that the app's board shows; nil when there is no board at hand.
	Cards []int64
	// Tables has what people have entered in the blueprint's own tables, by id.
	Tables map[string]view.Table
	// SharedBy names the feature's author, unless that is the viewer.
	SharedBy string
	// Scratch, if set, holds the columns that the run gives. They last until it is returned.
	Scratch *table.Scratch
	// Outgrown, if set, is called while the run takes more than a modest share of its limits.
	Outgrown func()
	// Clock, if set, is told of each use of now.
	Clock *expr.Clock
	// Answers gives what was entered, if the compiler was told of inputs.
	Answers Answers
	// Control gives a control's value as a column of one row. It is asked once, and may itself use the run.
	Control func(id string) (table.Column, error)
}

// Run is one evaluation, with its memos and budget. It serves one goroutine.
type Run struct {
	program *Program
	input   Input
	machine *expr.Machine
	results map[*Query]*memo[outcome]
	shared  map[string]*memo[table.Column]
	touched map[table.FieldName]table.Marks // by row
	dropped map[string]Dropped              // by the pointer of the step
	unread  int                             // how often an unread cell has been touched
	ownRows map[string]*OwnRows             // by the id of the table

	littleHistory bool // see LittleHistory

	doubts    doubts // of what has been read
	sentences []blueprint.Message
	known     map[string]*memo[knowledge]
}

// outcome is a query's rows, or why it has none.
type outcome struct {
	rows *relation
	err  error
}

// Run starts one evaluation.
func (p *Program) Run(ctx context.Context, input Input) *Run {
	r := &Run{
		program: p, input: input,
		results: map[*Query]*memo[outcome]{}, shared: map[string]*memo[table.Column]{}, touched: map[table.FieldName]table.Marks{},
		dropped: map[string]Dropped{}, ownRows: map[string]*OwnRows{}, known: map[string]*memo[knowledge]{},
	}
	r.machine = expr.NewMachine(ctx, records{r}, cmp.Or(input.Scratch, new(table.Scratch)), cmp.Or(input.Snapshot.Zone, time.UTC), input.Snapshot.Locale)
	r.machine.Outgrown, r.machine.Clock = input.Outgrown, input.Clock
	return r
}

// Attempt runs work, and returns ErrLoading if anything in it read what is not whole yet.
// Unread cells do not stop the work, so that one pass collects all that it wants.
func (r *Run) Attempt(work func() error) error {
	unread, shown := r.unread, r.machine.Shown
	err := work()
	if r.unread != unread {
		err = ErrLoading
	}
	if err != nil {
		r.machine.Shown = shown // nothing of it is shown
	}
	return err
}

// Rows evaluates a query, once.
func (r *Run) Rows(q *Query) (*Rows, error) {
	return guarded(r, q.needs, func() *Rows {
		rows := &Rows{run: r, relation: r.rows(q)}
		r.doubtCovers(q)
		return rows
	})
}

// Show refuses output for which the view has no room.
func (r *Run) Show(more expr.Shown) error {
	return r.machine.Guard(func() { r.machine.Show(more) })
}

// Referred gives the records that references point at, as rows in that order.
func (r *Run) Referred(refs table.Refs) (*Rows, error) {
	return &Rows{run: r, relation: &relation{picked: table.All(refs.Len()), column: func(name string, rows table.Selection) table.Column {
		if name == tieField {
			return numbered(rows)
		}
		return records{r}.Member(rows.Of(refs).(table.Refs), name)
	}}}, nil
}

// Value evaluates an expression compiled over Rowless to a column of one row.
func (r *Run) Value(e *Expr) (table.Column, error) {
	return guarded(r, e.value.needs, func() table.Column { return r.value(e) })
}

func (r *Run) value(e *Expr) table.Column { return r.machine.Eval(e.node, nil, table.All(1)) }

// guarded runs work once all that it needs is there, and turns an abort into an error.
func guarded[T any](r *Run, wanted needs, work func() T) (result T, err error) {
	if err := wanted.failure(r.input.Snapshot.Failed); err != nil {
		return result, err
	}
	if wanted.awaits(r.input.Snapshot.Loading) {
		return result, ErrLoading
	}
	err = r.machine.Guard(func() {
		for _, id := range wanted.refs {
			r.ref(id)
		}
		result = work()
	})
	return result, err
}

func (r *Run) rows(q *Query) *relation {
	result := entry(r.results, q).get(r, func() (result outcome) {
		result.err = r.machine.Guard(func() { result.rows = q.apply(r, q.input(r)) })
		return result
	})
	if result.err != nil {
		expr.Abort(result.err)
	}
	return result.rows
}

func entry[K comparable, T any](memos map[K]*memo[T], key K) *memo[T] {
	if memos[key] == nil {
		memos[key] = &memo[T]{}
	}
	return memos[key]
}

// Unreadable lists the texts that could not be read as numbers or dates, in all that the run has evaluated so far.
func (r *Run) Unreadable() []expr.Unreadable {
	return append(r.ownMisfits(), r.machine.Unreadable()...)
}

// Page is the one that the run is for.
func (r *Run) Page() view.Page { return r.input.Page }
