package widget

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// Env is what all the widgets of one evaluation share.
type Env struct {
	value.Reader
	// Now is in the view's zone.
	Now time.Time
	// States holds the viewer's choices by widget id. They are untrusted.
	States map[string]view.WidgetState
	// Entries is what the owner has entered on the board.
	Entries view.Entries
	// Answers reads the inputs' values from those entries.
	Answers *Answers
	// Reviews are those that wait for the owner.
	Reviews []view.Review
	// Cards lists the records on the app's board; nil means all.
	Cards []int64
	// Limit replaces every page size unless it is zero; -1 asks for all rows.
	Limit int
}

// Context is what one widget is evaluated in.
type Context struct {
	Env
	State view.WidgetState
	// Rows is the result of the widget's query; nil when it has none.
	Rows *query.Rows
}

// Evaluate never fails: an error or unread data becomes the widget's state.
// It returns false while the widget's condition does not hold.
func (w *Widget) Evaluate(env Env) (view.Widget, bool) {
	spec := w.Spec
	head := view.Widget{ID: spec.ID, Type: spec.Type, Title: spec.Title, Tab: cmp.Or(spec.Tab, spec.Step), Width: spec.Width}
	shown, err := Holds(env.Run, w.when)
	if err != nil {
		return withoutFigures(head, err), true
	}
	if !shown {
		return view.Widget{}, false
	}
	out := attempt(env, head, func(out *view.Widget) error {
		c, err := w.context(env)
		if err != nil {
			return err
		}
		return w.evaluate(c, out)
	})
	out.Search = env.States[spec.ID].Search
	if out.State == view.Ready && out.Total == 0 && len(out.Unknown) == 0 { // words such as "Nothing slipped" would claim too much
		out.Message = spec.Empty
	}
	if out.State == view.Ready && w.drill != nil {
		out.Drills, out.Drill = true, w.evaluateDrill(env)
	}
	return out, true
}

// Holds says whether a condition that reads no row is true. A nil one is.
func Holds(run *query.Run, condition *query.Expr) (holds bool, err error) {
	if condition == nil {
		return true, nil
	}
	err = run.Attempt(func() error {
		column, err := run.Value(condition)
		truths, _ := column.(table.Bools)
		holds = len(truths) == 1 && truths[0] == table.True
		return err
	})
	return holds && err == nil, err
}

func (w *Widget) context(env Env) (c *Context, err error) {
	c = &Context{Env: env, State: env.States[w.Spec.ID]}
	if w.query != nil {
		c.Rows, err = env.Run.Rows(w.query)
	}
	return c, err
}

// attempt keeps what fill made only if all of it succeeded on whole data.
func attempt(env Env, head view.Widget, fill func(*view.Widget) error) (out view.Widget) {
	defer func() {
		if fault := recover(); fault != nil {
			out = withoutFigures(head, fmt.Errorf("a fault in Graft: %v", fault))
		}
	}()
	out = head
	out.State, out.Fields, out.Rows = view.Ready, []view.Field{}, []view.Row{}
	var err error
	unknown := env.Run.Doubts(func() { err = env.Run.Attempt(func() error { return fill(&out) }) })
	if err != nil {
		return withoutFigures(head, err)
	}
	out.Unknown = unknown
	return out
}

func withoutFigures(head view.Widget, err error) view.Widget {
	head.State, head.Fields, head.Rows = view.Loading, []view.Field{}, []view.Row{}
	if !errors.Is(err, query.ErrLoading) {
		head.State, head.Message, head.Sentence = view.Failed, err.Error(), blueprint.SentenceOf(err)
	}
	return head
}

// Trial gives what a widget will show once a viewer's choice makes it appear.
// It returns false where that depends on the choice, or on the page.
func (w *Widget) Trial(env Env) (view.Widget, bool) {
	if w.when == nil || w.when.ReadsPage() || w.query == nil || w.query.ReadsControls() {
		return view.Widget{}, false
	}
	shown := *w
	shown.when = nil
	return shown.Evaluate(env)
}
