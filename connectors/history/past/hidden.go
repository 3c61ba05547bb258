package past

import (
	"slices"

	"graft/engine/table"
)

// An archive holds the past of projects that the account cannot read. No row shows it, but a column's dictionary would:
// a hint for a misspelt text suggests the nearest word. So the words of those projects are taken out first.

// hidesAny says whether any task was ever where the account cannot see it.
func (p *pastTasks) hidesAny() bool {
	for code, row := range p.projectRows {
		if word := p.projects.words.Words[code]; word != unknownWord && word != missingWord && (row == table.NoRow || p.began[row] != -table.Forever) {
			return true
		}
	}
	return p.leftOut != nil
}

// leaveOut puts each task of which a truth was last true in no known project, where nobody can see it.
func (p *pastTasks) leaveOut(truth *timeline) {
	if truth == nil {
		return
	}
	projects := *p.projects
	projects.words = table.Texts{Codes: slices.Clone(projects.words.Codes), Words: projects.words.Words}
	if projects.unknown < 0 {
		projects.words.Words, projects.unknown = append(slices.Clip(projects.words.Words), unknownWord), int32(len(projects.words.Words))
	}
	p.projects, p.leftOut = &projects, make([]bool, p.tasks())
	for task := range p.tasks() {
		last := truth.position(task, truth.offsets[task+1])
		p.leftOut[task] = last != table.NoRow && truth.numbers[last] == 1
		for step := projects.offsets[task]; p.leftOut[task] && step <= projects.offsets[task+1]; step++ {
			projects.hideStep(projects.words.Codes, task, step, projects.unknown)
		}
	}
}

// hiddenTimes appends the times that a task spent where the account cannot see it, and says whether it was ever anywhere else.
func (p *pastTasks) hiddenTimes(task int32, hidden []table.Interval) (_ []table.Interval, seen bool) {
	p.eachProject(p.projects, task, func(code int32, times table.Interval) {
		row := p.projectRows[code]
		if row != table.NoRow {
			seen = seen || times.To > p.began[row]
			times.To = min(times.To, p.began[row])
		}
		if times.From <= times.To {
			hidden = append(hidden, times)
		}
	})
	return hidden, seen
}

// visibleWords is a timeline's words, with those unknown that a task had only where the account cannot see it.
func (p *pastTasks) visibleWords(t *timeline) table.Texts {
	if !p.hidesAny() {
		return t.words
	}
	words, unknown := table.Texts{Codes: slices.Clone(t.words.Codes), Words: t.words.Words}, t.unknown
	if unknown < 0 {
		words.Words, unknown = append(slices.Clip(words.Words), unknownWord), int32(len(words.Words))
	}
	var hidden []table.Interval
	for task := range p.tasks() {
		var seen bool
		hidden, seen = p.hiddenTimes(task, hidden[:0])
		if seen && len(hidden) == 0 {
			continue
		}
		from, first, last := p.created[task], t.offsets[task], t.offsets[task+1]
		for step := first; step <= last; step++ {
			until := p.end(t, task, step)
			if !seen || len(table.Union(hidden...).Outside(table.Interval{From: from, To: max(from, until-1)})) == 0 {
				t.hideStep(words.Codes, task, step, unknown)
			}
			from = until
		}
	}
	return words.Compact()
}

// hideStep replaces a step's value wherever it is kept: after the change that began it, and before the one that ended it.
func (t *timeline) hideStep(codes []int32, task, step, by int32) {
	if step > t.offsets[task] {
		codes[t.before(task, step-1)+1] = by
	}
	if step < t.offsets[task+1] {
		codes[t.before(task, step)] = by
	} else {
		codes[t.before(task, t.offsets[task])-1] = by
	}
}
