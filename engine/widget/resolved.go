package widget

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
)

// mentionedRows is how many rows a refusal names.
const mentionedRows = 5

// Resolved is what becomes of an intent's rows: each gives a change or is skipped.
type Resolved struct {
	Changes []blueprint.Change
	Skipped []Skipped
	// Demand is what picking the rows touched of the fields that are read on demand.
	Demand table.Demand
}

// ErrNoRows refuses an intent that means all the rows, when there are none.
var ErrNoRows = errors.New("there is no row on which the action is offered")

// Skipped is a row that the viewer named and that gives no change. Its title is unknown if the row has gone.
type Skipped struct {
	Action string
	Record blueprint.ID
	Title  string
	Reason blueprint.Message
}

// NotShownHere is what a person reads on acting in a widget whose condition has stopped holding.
var NotShownHere = blueprint.Say("This part of the feature is no longer shown here.")

// Why a row is skipped.
var (
	notShown   = blueprint.Say("The feature no longer shows this row.")
	notOffered = blueprint.Say("This action is no longer offered on this row.")
	inDispute  = blueprint.Say("The chosen rows give it different values.")
)

// skip names a record once, and not at all if another of its rows changes it.
func (r *Resolved) skip(row Skipped) {
	changed := slices.ContainsFunc(r.Changes, func(change blueprint.Change) bool { return change.Record == row.Record })
	named := slices.ContainsFunc(r.Skipped, func(other Skipped) bool { return other.Record == row.Record })
	if !changed && !named {
		r.Skipped = append(r.Skipped, row)
	}
}

// OrElse gives the rows that are skipped the changes which another attempt at the same intent found for them.
func (r Resolved) OrElse(other Resolved) Resolved {
	both := Resolved{Changes: slices.Clone(r.Changes), Demand: r.Demand.With(other.Demand)}
	for _, change := range other.Changes {
		if !slices.ContainsFunc(r.Changes, func(own blueprint.Change) bool { return own.Action == change.Action && own.Record == change.Record }) {
			both.Changes = append(both.Changes, change)
		}
	}
	for _, row := range r.Skipped {
		both.skip(row)
	}
	return both
}

// Err names the skipped rows when there are no others to go on with.
func (r Resolved) Err() error {
	if len(r.Changes) > 0 || len(r.Skipped) == 0 {
		return nil
	}
	var names []string
	for _, row := range r.Skipped[:min(len(r.Skipped), mentionedRows)] {
		names = append(names, strings.TrimSpace(row.Record.Label()+" "+row.Title))
	}
	if len(r.Skipped) > mentionedRows {
		names = append(names, "…")
	}
	return blueprint.Say("The feature no longer offers this change for {rows}.", "rows", strings.Join(names, ", ")).Err()
}

// TooMany refuses more changes than one review holds.
func TooMany(count int) error {
	return blueprint.Say("That is {count} changes, and a review holds at most {limit}. Narrow the rows first.",
		"count", strconv.Itoa(count), "limit", strconv.Itoa(MaxChanges)).Err()
}

// Selectable gives the marks of the rows that an intent means and that have an action.
// A viewer who selects all holds these, so a row that comes to match later is not among them.
func (w *Widget) Selectable(env Env, intent view.Intent) (marks []view.Mark, err error) {
	if len(w.actionsOf(intent.Widget)) == 0 {
		return nil, fmt.Errorf("the widget %q has no actions", intent.Widget)
	}
	err = env.Run.Attempt(func() error {
		c, rows, _, err := w.meant(env, intent)
		if err != nil {
			return err
		}
		marks, err = w.sheet.selectable(c, rows)
		return err
	})
	return marks, err
}

func (s *Sheet) selectable(c *Context, rows *query.Rows) ([]view.Mark, error) {
	offered := make([]bool, rows.Len())
	for _, a := range s.actions {
		made, err := a.offerOn(c, rows)
		if err != nil {
			return nil, err
		}
		for i, record := range made.records {
			offered[i] = offered[i] || record != noRecord
		}
	}
	rows = rows.Take(slices.DeleteFunc(table.Sequence(rows.Len()), func(i int32) bool { return !offered[i] }))
	if rows.Len() > MaxChanges {
		return nil, TooMany(rows.Len())
	}
	// With no fields, nothing is read but what identifies and names each row.
	bare, out := *s, view.Widget{}
	bare.Fields = nil
	err := bare.Fill(c, rows, &out)
	return out.Marks, err
}
