package past

import (
	"fmt"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/engine/table"
)

// precision is the longest gap, in seconds, that does not count as one for a whole project or over a task's life.
// Any change that is found by comparing two reads leaves a short one.
const precision = 5 * 60

// watched is a history.Head with its times as sets. Projects are named by their words.
type watched struct {
	// given has, by project and field, when every change is among the events. Unwatched is what no span may claim.
	given     map[string]map[string]table.Intervals
	unwatched []history.Span
	// ends is nil while the reads are current. Whatever follows them then has no end, so that a read which finds nothing changes nothing.
	ends     map[string]int64
	began    map[string]int64
	imported map[string]int64
	names    []history.Name
}

// newWatched takes the app to be current from when it was read, since its own clock may be a little ahead.
func newWatched(head *history.Head, current bool, read int64) *watched {
	w := &watched{given: map[string]map[string]table.Intervals{}, unwatched: head.Unwatched, ends: head.Ends,
		began: map[string]int64{}, imported: map[string]int64{}, names: head.Names}
	for project, time := range head.Began {
		w.began[idWord(project)] = time
	}
	for project, time := range head.Imported {
		w.imported[idWord(project)] = time
	}
	lastRead := map[string]int64{}
	for _, span := range head.Watched {
		project := idWord(span.Project)
		if w.given[project] == nil {
			w.given[project] = map[string]table.Intervals{}
		}
		for _, field := range span.Fields {
			w.given[project][field] = append(w.given[project][field], table.Interval{From: span.From, To: span.To})
		}
	}
	for _, span := range slices.Concat(head.Watched, head.Unwatched) {
		lastRead[idWord(span.Project)] = max(lastRead[idWord(span.Project)], span.To)
	}
	for project, fields := range w.given {
		if current && fields[history.Existence] != nil {
			fields[history.Existence] = append(fields[history.Existence], table.Interval{From: min(lastRead[project], read), To: table.Forever})
		}
		for field, times := range fields {
			fields[field] = table.Union(times...)
		}
	}
	if current {
		w.ends = nil
	}
	return w
}

func (w *watched) digest() string { return cache.Digest(fmt.Append(nil, *w, w.ends == nil)) }

// end is how far a task's own span lasts.
func (w *watched) end(to int64, follows string) int64 {
	switch {
	case follows == "":
		return to
	case w.ends == nil:
		return table.Forever
	}
	return max(to, w.ends[follows])
}

// unwatchedIn gives the times at which a field is not known in a project, whatever its tasks' spans say.
func (w *watched) unwatchedIn(project, field string) table.Intervals {
	var times []table.Interval
	if began, replaced := w.began[project]; replaced {
		times = append(times, table.Interval{From: -table.Forever, To: began})
	}
	for _, span := range w.unwatched {
		ofProject := idWord(span.Project) == missingWord || idWord(span.Project) == project
		if ofProject && (span.Fields == nil || slices.Contains(span.Fields, field)) {
			times = append(times, table.Interval{From: span.From, To: span.To})
		}
	}
	return table.Union(times...)
}

// reach gives the times for which a project's tasks were all looked at, if only by an import.
func (w *watched) reach(project, field string) table.Intervals {
	existence := w.given[project][history.Existence]
	times := slices.Concat(existence, w.given[project][field])
	if imported, found := w.imported[project]; found && field != history.Existence {
		times = append(times, table.Interval{From: imported, To: table.Forever})
	}
	return table.Union(times...)
}
