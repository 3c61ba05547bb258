package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/engine/expr"
)

// datePart is a use of year_of or week_of.
type datePart struct {
	function string
	of       string // the names that the date is read from
	in       string // the pointer of the query or widget
}

// auditWeekYears warns of a calendar year beside an ISO week of the same date. They disagree around New Year.
func (c *Compiler) auditWeekYears(path string, over *Query, n *expr.Node) {
	// The year of the week's Thursday is the ISO year.
	if !n.Is("week_of") && !n.Is("year_of") || n.Is("year_of") && calls(n, "week") && calls(n, "add_days") {
		return
	}
	part := datePart{function: n.Name, of: c.datesIn(over, n), in: ownerOfPath(path)}
	c.dateParts = append(c.dateParts, part)
	mixed := slices.ContainsFunc(c.dateParts, func(other datePart) bool {
		return other.function != part.function && other.of == part.of && (other.in == part.in || slices.Contains(over.lineage.queries, other.in))
	})
	if mixed {
		c.warn(path, "week_of is the ISO week and year_of the calendar year, so a week around New Year is split, and falls in with one a year away",
			"use week(x), which is one value for each week; the year that goes with week_of(x) is week_year_of(x)")
	}
}

// datesIn is the same for expressions that read the same dates, directly or through computed fields.
func (c *Compiler) datesIn(over *Query, node *expr.Node) string {
	var names []string
	node.Walk(func(n *expr.Node) {
		f := c.fieldAt(over, n)
		if f != nil && len(f.provenance.origins) > 0 {
			for _, origin := range f.provenance.origins {
				names = append(names, origin.Field)
			}
		} else if n.Kind == expr.Name || n.Kind == expr.Member {
			names = append(names, n.Name)
		}
	})
	slices.Sort(names)
	return strings.Join(slices.Compact(slices.DeleteFunc(names, func(name string) bool { return name == "" })), " ")
}

// auditYearless warns of "this week" or "this month" that holds in every year. An anniversary also reads the year or the day.
func (c *Compiler) auditYearless(path string, whole, n *expr.Node) {
	if !n.Is("==") || calls(whole, "year_of") || calls(whole, "week_year_of") || calls(whole, "year") || calls(whole, "day_of") {
		return
	}
	for _, period := range []string{"week", "month", "quarter"} {
		if n.Args[0].Is(period+"_of") && n.Args[1].Is(period+"_of") {
			c.warn(path, fmt.Sprintf("%s_of is only a number, so this holds for that %[1]s of every year", period), fmt.Sprintf("compare %s(a) == %[1]s(b)", period))
		}
	}
}

func calls(node *expr.Node, function string) bool {
	found := false
	node.Walk(func(n *expr.Node) { found = found || n.Is(function) })
	return found
}
