package expr

import (
	"context"
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// LimitError says that an evaluation was refused for its size.
type LimitError struct {
	What   string // such as "the join gives"
	Limit  int
	Unit   string
	Advice string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s more than %s %s; %s", e.What, Grouped(e.Limit), e.Unit, e.Advice)
}

// Grouped writes a count with its thousands apart.
func Grouped(count int) string { return message.NewPrinter(language.English).Sprint(count) }

// Limit refuses a size above the limit.
func Limit(size, limit int, what, unit, advice string) {
	if size > limit {
		Abort(&LimitError{What: what, Limit: limit, Unit: unit, Advice: advice})
	}
}

type abort struct{ err error }

// Abort ends the work under the nearest Guard. Kernels nest deeply and fail rarely, so they unwind instead of returning errors.
func Abort(err error) { panic(abort{err}) }

// sharedAdvice goes with a limit of the whole view, which the widget that meets it may have done little to reach.
const sharedAdvice = "all widgets share this limit, so the costly one may be an earlier one: narrow its rows, or split the feature in two"

// budget counts the work and memory of one view.
type budget struct {
	ctx       context.Context
	steps     int // of the view
	own       int // of the expression in hand
	depth     int // of expressions that wait on one another
	held      int // values waiting to be used
	kept      int // values kept until the view ends
	textBytes int
	// Shown is the output so far. A caller that drops some sets it back.
	Shown Shown
	// Outgrown, if set, is called whenever a view that is no longer modest takes more.
	Outgrown func()
}

// Shown is an amount of a view's output.
type Shown struct{ Rows, Cells, Bytes int }

// Guard runs work and returns the error it was aborted with.
func (b *budget) Guard(work func()) (err error) {
	own, depth, held := b.own, b.depth, b.held
	defer func() {
		b.own, b.depth, b.held = own, depth, held
		switch cause := recover().(type) {
		case nil:
		case abort:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// Spend charges steps before they are taken. Steps that are refused are not charged, so other widgets can go on.
func (b *budget) Spend(steps int) {
	b.stopIfEnded(b.steps+steps > modestSteps)
	if b.depth > 0 {
		Limit(b.own+steps, MaxSteps, "an expression takes", "steps", "narrow the rows with where first, or avoid a loop inside a loop")
		b.own += steps
	}
	Limit(b.steps+steps, MaxViewSteps, "the view takes", "steps", sharedAdvice)
	b.steps += steps
}

func (b *budget) stopIfEnded(outgrown bool) {
	if outgrown && b.Outgrown != nil {
		b.Outgrown()
	}
	if err := b.ctx.Err(); err != nil {
		Abort(err)
	}
}

// Show charges output before it is laid out.
func (b *budget) Show(more Shown) {
	const advice = "narrow the rows with a search, a control or where, or show fewer fields"
	total := Shown{b.Shown.Rows + more.Rows, b.Shown.Cells + more.Cells, b.Shown.Bytes + more.Bytes}
	Limit(total.Rows, MaxShownRows, "the view shows", "rows", advice)
	Limit(total.Cells, MaxShownCells, "the view shows", "cells", advice)
	Limit(total.Bytes, MaxShownBytes, "the view shows", "bytes of text", advice)
	b.Spend(more.Rows*rowSteps + more.Cells*cellSteps + more.Bytes/4)
	b.Shown = total
}

// Keep charges values that stay in memory until the view ends.
func (b *budget) Keep(cells int) {
	b.CheckMemory(cells)
	b.kept += cells
}

// TryKeep is Keep for values that could be worked out again. It declines once a quarter of the memory is taken.
func (b *budget) TryKeep(cells int) bool {
	if b.held+b.kept+cells > MaxHeld/4 {
		return false
	}
	b.kept += cells
	return true
}

func (b *budget) hold(cells int) {
	b.CheckMemory(cells)
	b.held += cells
}

// CheckMemory refuses values for which there is no room.
func (b *budget) CheckMemory(cells int) {
	Limit(b.held+b.kept+cells, MaxHeld, "the view holds", "values at once", sharedAdvice)
	b.stopIfEnded(b.held+b.kept+cells > modestHeld)
}

// SpendItems charges the items of a column of lists before it is built.
func (b *budget) SpendItems(items int) {
	checkItems(items)
	b.Spend(items)
}

func checkItems(items int) {
	Limit(items, MaxItems, "the lists hold", "items in all", "narrow the rows with where first, or join on a key")
}

func (b *budget) spendText(bytes int) {
	checkText(b.textBytes + bytes)
	b.textBytes += bytes
	b.Spend(bytes / 4)
}

func checkText(bytes int) {
	Limit(bytes, MaxTextBytes, "the view builds", "bytes of text", sharedAdvice+", or shorten the text with truncate")
}

// mark is the state to return to when an expression ends.
type mark struct{ own, held int }

func (b *budget) enter() mark {
	outer := mark{b.own, b.held}
	b.own = 0
	b.depth++
	return outer
}

func (b *budget) leave(outer mark) {
	b.own, b.held = outer.own, outer.held
	b.depth--
}
