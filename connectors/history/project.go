package history

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
)

// project is one row of history_projects.
type project struct {
	ID   blueprint.ID
	Name string `json:",omitempty"`
	// Lost says that an account which had read it then no longer listed it.
	Lost bool `json:",omitempty"`
	// Began is as in Head. Nothing up to Forgotten is recorded again.
	Began     int64 `json:",omitempty"`
	Forgotten int64 `json:",omitempty"`

	// Reads has the last read of each set of fields.
	Reads map[fieldSet]*lastRead `json:",omitempty"`
	// Listed is the last read that would have missed no open task, and Whole the last that would have missed no task at all.
	Listed Moment `json:",omitzero"`
	Whole  Moment `json:",omitzero"`
	// First is when the first such read of all tasks had ended.
	First int64 `json:",omitempty"`
	// Away has the long waits between two reads, in which the project changed.
	Away []period `json:",omitempty"`
	// Unexplained has the waits in which it changed, though none of its tasks says so.
	Unexplained []unexplained `json:",omitempty"`

	// Fed has the times for which every entry of the feed was seen.
	Fed  []period `json:",omitempty"`
	Feed lastFeed `json:",omitzero"`
	// Silent has, by field, the days on which it changed with no entry in the feed.
	Silent map[int]period `json:",omitempty"`
	// Missing has the tasks that left it, and have not turned up elsewhere.
	Missing []Key `json:",omitempty"`

	// Given has the spans that came through Store.Add.
	Given []Span `json:",omitempty"`
}

// Moment is when a read was made.
type Moment struct {
	// The app answered at some time from From to To, in Unix seconds on its own clock.
	From, To int64
	// Began and Ended are in Unix milliseconds on this machine's clock. They order the reads of one second.
	Began, Ended int64
}

func (m Moment) period() period { return period{m.From, m.To} }

// after says that m surely saw a later state than other.
func (m Moment) after(other Moment) bool {
	return m.From > other.To || m.To >= other.From && m.Began >= other.Ended && m.Began > other.Began
}

// lastRead is how far the reads of one set of fields have got.
type lastRead struct {
	// Open is the last that covered open tasks, and Closed the last that covered closed ones.
	Open, Closed Moment
	// Digest is the read's own. It is emptied when the same read would no longer leave every task as it is.
	Digest string `json:",omitempty"`
}

func (r *lastRead) covering(closed bool) Moment {
	if closed {
		return r.Closed
	}
	return r.Open
}

// lastFeed is the last read of a project's feed.
type lastFeed struct {
	When     Moment
	Revision int64 // the site's, once it was recorded
}

type unexplained struct {
	period
	Changed int64
}

func followsKey(project blueprint.ID, fields fieldSet, closed bool) string {
	return fmt.Sprintf("%s/%x/%t", project, fields, closed)
}

// blind lists the times in which a task may have come and gone unseen.
func (p *project) blind() []period {
	blind := without(p.Away, p.Fed)
	for _, u := range p.Unexplained {
		blind = joined(blind, u.period)
	}
	return blind
}

// joined adds a period to a sorted list, and merges those that touch.
func joined(periods []period, added period) []period {
	if added.From > added.To {
		return periods
	}
	var rest []period
	for _, p := range periods {
		if p.From <= added.To+1 && added.From <= p.To+1 {
			added = period{min(p.From, added.From), max(p.To, added.To)}
		} else {
			rest = append(rest, p)
		}
	}
	rest = append(rest, added)
	slices.SortFunc(rest, func(a, b period) int { return cmp.Compare(a.From, b.From) })
	return rest
}

// without is what the holes leave of some periods. Both lists are sorted.
func without(periods, holes []period) (left []period) {
	for _, p := range periods {
		for _, hole := range holes {
			if hole.To < p.From || hole.From > p.To {
				continue
			}
			if hole.From > p.From {
				left = append(left, period{p.From, hole.From - 1})
			}
			p.From = hole.To + 1
		}
		if p.From <= p.To {
			left = append(left, p)
		}
	}
	return left
}

func (p period) overlaps(other period) bool { return p.From <= other.To && other.From <= p.To }

func (p period) holds(time int64) bool { return p.From <= time && time <= p.To }
