package declared

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"graft/engine/expr"
)

var (
	totalLabel    = regexp.MustCompile(`(?i)^((grand )?totale?s?|totaal|sum|summe|gesamt(summe|ergebnis)?|somme|suma|итого?|всего|合計|合计|总计|المجموع)( g[eé]n[eé]ral| geral)? ?:?$`)
	subtotalLabel = regexp.MustCompile(`(?i)^((sub|sous)[- ]?tota(le?s?|al)|(zwischen|teil)(summe|ergebnis)|delsumma|подытог|小計|小计) ?:?$`)
	// groupLabel has the words that spreadsheets put only beside a group's name.
	groupLabel = regexp.MustCompile(`(?i)^(ergebnis|result|集計|汇总)$`)
)

// maxStarts bounds how many of the places where a group may begin are tried for one row.
const maxStarts = 100

// label is a cell that may call its row a total.
type label struct {
	column int
	// subject is what stands beside the word, as North does in "North Total".
	subject    string
	isSubtotal bool
}

func labelOf(r record) (label, bool) {
	for column, cell := range r.cells {
		splits := [][2]string{{cell, ""}}
		if first, last := strings.IndexByte(cell, ' '), strings.LastIndexByte(cell, ' '); first > 0 {
			splits = append(splits, [2]string{cell[:first], cell[first:]}, [2]string{cell[last+1:], cell[:last]})
		}
		for _, split := range splits {
			word, subject := split[0], strings.Trim(split[1], " :-–()")
			isSubtotal := subtotalLabel.MatchString(word)
			if isSubtotal || totalLabel.MatchString(word) || subject != "" && groupLabel.MatchString(word) {
				return label{column, strings.TrimPrefix(subject, "for "), isSubtotal}, true
			}
		}
	}
	return label{}, false
}

// tally has the sum of each column over some rows, as read with each decimal mark.
type tally struct {
	rows int
	sums [][2]float64
}

var decimalMarks = [2]string{".", ","}

func (t *tally) add(r record) {
	t.rows++
	for column := range t.sums {
		for i, mark := range decimalMarks {
			if part, isNumber := expr.ReadNumber(withSign(r.at(column)), mark); isNumber {
				t.sums[column][i] += part
			}
		}
	}
}

func (t tally) copied() tally { return tally{t.rows, slices.Clone(t.sums)} }

// compare counts the figures of a row that are the sums of the rows since start, and those that are not. Zeros prove nothing.
func (t tally) compare(start tally, r record) (agreeing, others int) {
	rounding := 0.005 * float64(t.rows-start.rows) // each part may be rounded
	for column := range t.sums {
		isFilled, agrees := false, false
		for i, mark := range decimalMarks {
			if figure, isNumber := expr.ReadNumber(withSign(r.at(column)), mark); isNumber && figure != 0 {
				isFilled, agrees = true, agrees || math.Abs(t.sums[column][i]-start.sums[column][i]-figure) <= rounding
			}
		}
		switch {
		case agrees:
			agreeing++
		case isFilled:
			others++
		}
	}
	return agreeing, others
}

// totalFinder goes down a table and tells its totals from its rows.
type totalFinder struct {
	rows, totals []record
	// all has the rows so far, and settled those above the last total.
	all, settled tally
	// starts has the places where a group may begin: after a blank line or a label.
	starts []tally
	// uses counts the cells that are labels, by their text.
	uses map[string]int
}

// dropTotals takes out the totals and subtotals, which would count rows twice.
func (s *sheet) dropTotals(width int) {
	f, labels := totalFinder{all: tally{sums: make([][2]float64, width)}, uses: map[string]int{}}, map[int]label{}
	for i, r := range s.records {
		if l, found := labelOf(r); found {
			labels[i] = l
			f.uses[r.cells[l.column]]++
		}
	}
	if len(labels) == 0 {
		return
	}
	f.settled = f.all.copied()
	for i, r := range s.records {
		l, hasLabel := labels[i]
		_, followsLabel := labels[i-1]
		if r.apart || followsLabel {
			f.starts = append(f.starts[max(0, len(f.starts)-maxStarts):], f.all.copied())
		}
		if hasLabel && f.isTotal(r, l, i == len(s.records)-1) {
			f.totals, f.settled = append(f.totals, r), f.all.copied()
			continue
		}
		f.rows = append(f.rows, r)
		f.all.add(r)
	}
	s.records = f.rows
	s.leaveOut(f.totals)
}

// isTotal wants both the word and a figure that adds up, since a row may also be called Total. The less the word says, the more must agree.
func (f *totalFinder) isTotal(r record, l label, isLast bool) bool {
	if len(f.rows) == 0 {
		return false
	}
	above := f.rows[len(f.rows)-1]
	isBare, hasBlank, hasOwnText := l.subject == "", false, false
	for column := range f.all.sums {
		cell := r.at(column)
		hasBlank = hasBlank || cell == "" && above.at(column) != ""
		hasOwnText = hasOwnText || column != l.column && cell != "" && cell != above.at(column) && !isFigure(cell)
	}
	if isBare && isLast && (r.apart || f.sumsTotalsToo(r)) {
		return true
	}
	// A group's name is in each of its rows, or only in the first.
	first := f.rows[min(f.settled.rows, len(f.rows)-1)]
	namesGroup := !isBare && (slices.Contains(above.cells, l.subject) || slices.Contains(first.cells, l.subject))
	isClear := l.isSubtotal || isBare && isLast || !hasOwnText && (namesGroup || isBare && (hasBlank || f.uses[r.cells[l.column]] > 1))
	if isClear {
		top := tally{sums: make([][2]float64, len(f.all.sums))}
		return slices.ContainsFunc(append([]tally{f.settled, top}, f.starts...), func(start tally) bool {
			agreeing, others := f.all.compare(start, r)
			return agreeing > 0 && (others == 0 || hasBlank || isBare && isLast || l.isSubtotal || namesGroup)
		})
	}
	agreeing, others := f.all.compare(f.settled, r)
	couldBeChance := f.all.rows-f.settled.rows < 2 && f.settled.rows == 0
	return agreeing > 0 && others == 0 && !hasOwnText && !couldBeChance
}

// sumsTotalsToo finds a closing total that was taken over a whole column, subtotals and all.
func (f *totalFinder) sumsTotalsToo(r record) bool {
	whole := f.all.copied()
	for _, total := range f.totals {
		whole.add(total)
	}
	agreeing, _ := whole.compare(tally{sums: make([][2]float64, len(whole.sums))}, r)
	return agreeing > 0
}

func isFigure(cell string) bool {
	return slices.ContainsFunc(decimalMarks[:], func(mark string) bool {
		_, isNumber := expr.ReadNumber(withSign(cell), mark)
		return isNumber
	})
}
