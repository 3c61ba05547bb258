package table

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Forever and -Forever are the open ends of an Interval. One more or less does not overflow.
const Forever int64 = math.MaxInt64 / 2

// Interval is the seconds from one Unix time to another, both included.
type Interval struct{ From, To int64 }

// Always is all times.
var Always = Interval{-Forever, Forever}

// Within gives the part that lies in another interval. If there is none, it ends before it starts.
func (i Interval) Within(other Interval) Interval {
	return Interval{max(i.From, other.From), min(i.To, other.To)}
}

// Intervals is a set of times: in order, and with a gap between each two.
type Intervals []Interval

// Union gives the times that lie in any of the intervals.
func Union(intervals ...Interval) Intervals {
	var joined Intervals
	for _, next := range slices.SortedFunc(slices.Values(intervals), func(a, b Interval) int { return cmp.Compare(a.From, b.From) }) {
		last := len(joined) - 1
		switch {
		case next.To < next.From:
		case last >= 0 && next.From <= joined[last].To+1:
			joined[last].To = max(joined[last].To, next.To)
		default:
			joined = append(joined, next)
		}
	}
	return joined
}

// Outside gives the times of an interval that are not in the set.
func (s Intervals) Outside(within Interval) Intervals {
	var rest Intervals
	from := within.From
	for _, held := range s[s.reaching(from):] {
		if held.From > within.To {
			break
		}
		if held.From > from {
			rest = append(rest, Interval{from, held.From - 1})
		}
		from = held.To + 1
	}
	if from <= within.To {
		rest = append(rest, Interval{from, within.To})
	}
	return rest
}

// Within gives the times of an interval that are in the set.
func (s Intervals) Within(other Interval) Intervals { return s.Outside(other).Outside(other) }

// Shared gives the times that are in both sets. It may be one of them.
func (s Intervals) Shared(other Intervals) (both Intervals) {
	if slices.Equal(s, other) || len(s) == 1 && s[0] == Always {
		return other
	}
	for len(s) > 0 && len(other) > 0 {
		if part := s[0].Within(other[0]); part.From <= part.To {
			both = append(both, part)
		}
		if s[0].To < other[0].To {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}

// Holding finds the interval in which a time lies.
func (s Intervals) Holding(time int64) (Interval, bool) {
	if i := s.reaching(time); i < len(s) && s[i].From <= time {
		return s[i], true
	}
	return Interval{}, false
}

// Overlaps says whether any time of an interval is in the set.
func (s Intervals) Overlaps(other Interval) bool {
	i := s.reaching(other.From)
	return other.From <= other.To && i < len(s) && s[i].From <= other.To
}

// reaching is the position of the first interval that has not ended before a time.
func (s Intervals) reaching(time int64) int {
	return sort.Search(len(s), func(i int) bool { return s[i].To >= time })
}
