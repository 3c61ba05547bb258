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
	// Readers has the accounts that can read it. Lost says that one of them has ceased to since the last read.
	Readers []string `json:",omitempty"`
	Lost    bool     `json:",omitempty"`
	// Began is as in Head. Nothing up to Forgotten is recorded again.
	Began     int64 `json:",omitempty"`
	Forgotten int64 `json:",omitempty"`

	// Reads has the last read of each set of fields.
	Reads map[fieldSet]*lastRead `json:",omitempty"`
	// Listed is the last read that would have missed no open task, and Whole the last that would have missed no task at all.
	Listed Moment `json:",omitzero"`
	Whole  Moment `json:",omitzero"`
	// Started and First are when the first of each was made.
	Started int64 `json:",omitempty"`
	First   int64 `json:",omitempty"`
	// Away has the long waits between two reads, in which the project changed, as far as the feed does not cover them.
	Away []period `json:",omitempty"`
	// Unexplained has the waits in which it changed, though none of its tasks says so.
	Unexplained []unexplained `json:",omitempty"`
	// LastChange is the latest change that a task or an entry tells of.
	LastChange int64 `json:",omitempty"`

	// Fed has the times for which every entry of the feed was seen.
	Fed []period `json:",omitempty"`
	// OwnFeed and SharedFeed are the last read of each.
	OwnFeed, SharedFeed lastFeed `json:",omitzero"`
	// CaughtUp is the time until which its own feed has nothing more to tell.
	CaughtUp int64 `json:",omitempty"`
	// Contents is the digest of its tasks, and Stirred the time by which they last differed.
	Contents string `json:",omitempty"`
	Stirred  int64  `json:",omitempty"`
	// AwaitsFeed says that its own feed would tell what became of a missing task.
	AwaitsFeed bool `json:",omitempty"`
	// Silent has, by field, the days on which it changed with no entry in the feed.
	Silent map[int]period `json:",omitempty"`
	// Unfed has the tasks whose past may become clearer with the next read of the feed.
	Unfed []Key `json:",omitempty"`
	// Missing has the tasks that left it, and have not turned up elsewhere.
	Missing []Key `json:",omitempty"`

	// Imported is as in Head.
	Imported int64 `json:",omitempty"`
	// Given has the spans that came through Store.Add.
	Given []Span `json:",omitempty"`

	stored string // as it was read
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
	From  int64 // as Feed.Load gave it
	When  Moment
	Tasks []Key // those that it had entries of
}

type unexplained struct {
	period
	Changed int64
}

func (p *project) lastFeed(shared bool) *lastFeed {
	if shared {
		return &p.SharedFeed
	}
	return &p.OwnFeed
}

// isBehind says that the project's own feed may have entries that were missed.
func (p *project) isBehind(notShared bool) bool {
	hasHole := len(p.Fed) > 0 && p.CaughtUp < p.Fed[len(p.Fed)-1].From-1
	return p.AwaitsFeed || p.Stirred > p.CaughtUp && (hasHole || notShared)
}

func followsKey(project blueprint.ID, fields fieldSet, closed bool) string {
	return fmt.Sprintf("%s/%x/%t", project, fields, closed)
}

// blind lists the times in which a task may have come and gone unseen.
func (p *project) blind() []period {
	blind := p.Away
	for _, u := range p.Unexplained {
		blind = joined(blind, u.period)
	}
	return blind
}

// longWait is the time between two reads beyond which something may well have come and gone.
const longWait = 15 * 60

// noteList takes in a read that would have missed no open task.
func (p *project) noteList(read Read) {
	wait := period{p.Listed.From, read.When.From - 1}
	differs := read.Digest != p.Contents || read.Digest == ""
	if p.Listed.From != 0 && (read.Changed == 0 && differs || read.Changed >= wait.From) {
		if wait.To-wait.From > longWait {
			p.Away = without(joined(p.Away, wait), p.Fed)
		}
		if read.Changed > p.LastChange+entryLag && wait.From <= wait.To {
			p.Unexplained = append(p.Unexplained, unexplained{wait, read.Changed})
		}
	}
	p.Listed, p.Started, p.LastChange = read.When, cmp.Or(p.Started, read.When.From), max(p.LastChange, read.Changed)
	if differs {
		p.Contents, p.Stirred = read.Digest, read.When.From-1
	}
	if read.Scope == AllTasks {
		p.Whole, p.First = read.When, cmp.Or(p.First, read.When.From)
	}
}

// explain takes in that a task or an entry tells of a change at some time.
func (p *project) explain(time int64) {
	p.LastChange = max(p.LastChange, time)
	near := period{time - entryLag, time + entryLag}
	p.Unexplained = slices.DeleteFunc(p.Unexplained, func(u unexplained) bool { return near.holds(u.Changed) })
}

// forgetDigests has the next reads compared task by task, even if they are as before.
func (p *project) forgetDigests() {
	for _, read := range p.Reads {
		read.Digest = ""
	}
}

const (
	day = 24 * 60 * 60
	// silenceLasts is how long before and after a change with no entry the feed is not trusted for that field.
	silenceLasts = 30 * day
	// anyField is among the silent fields of a project that a program writes to.
	anyField = -1
)

// changesSilently says that something may have set a field at that time without the feed's knowledge.
func (p *project) changesSilently(field int, when period) bool {
	days, ever := p.Silent[field]
	return ever && when.overlaps(period{days.From - silenceLasts, days.To + silenceLasts})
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
