package query

import (
	"maps"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/table"
)

// doubts is what a result may lack for want of history, or of a joined value.
type doubts struct {
	sentences uint64 // a bit for each of Run.sentences that is to be said of it
	remarks   uint64 // as sentences, for those that cast no doubt on a sum of zero
	fields    uint64 // a bit for each field of the past that was read, by its place in the catalog
}

func (d doubts) with(other doubts) doubts {
	return doubts{d.sentences | other.sentences, d.remarks | other.remarks, d.fields | other.fields}
}

const (
	maxDoubts     = 64
	namedProjects = 3
	// briefGap is the longest, in seconds, that is not worth a sentence. Projects are not all read in the same second.
	briefGap = 5 * 60
)

var (
	unknownValues = blueprint.Say("History cannot tell some of these values, so they count as empty.")
	inexactRows   = blueprint.Say("Some tasks were added or removed at about that time, and are left out.")
	otherwise     = blueprint.Say("History is not wholly known for these figures.")
)

func (r *Run) doubt(sentence blueprint.Message) {
	r.doubts.sentences |= r.bitOf(sentence)
}

func (r *Run) bitOf(sentence blueprint.Message) uint64 {
	i := slices.IndexFunc(r.sentences, func(other blueprint.Message) bool { return other.Text == sentence.Text })
	switch {
	case i >= 0:
	case len(r.sentences) < maxDoubts-1:
		i, r.sentences = len(r.sentences), append(r.sentences, sentence)
	default:
		i, r.sentences = maxDoubts-1, append(r.sentences[:maxDoubts-1], otherwise)
	}
	return 1 << i
}

func (r *Run) doubtUnless(sure bool, sentence blueprint.Message) {
	if !sure {
		r.doubt(sentence)
	}
}

// Doubts runs work, and says what is not known of all that it read.
func (r *Run) Doubts(work func()) (sentences []blueprint.Message) {
	outer := r.doubts
	r.doubts = doubts{}
	work()
	for i, sentence := range r.sentences {
		if (r.doubts.sentences|r.doubts.remarks)&(1<<i) != 0 {
			sentences = append(sentences, sentence)
		}
	}
	r.doubts = outer
	return sentences
}

// doubtCovers says which of the times that a query asks about are not known.
func (r *Run) doubtCovers(q *Query) {
	history := r.program.catalog.History
	for _, c := range slices.Concat(q.lineage.covers, q.lineage.joined) {
		times, projects := c.times(r), c.projectsOf(r)
		if c.at != nil && times.From > r.input.Now.Unix() {
			r.doubt(blueprint.Say("{time} has not come yet.", "time", r.written(times.From)))
			continue
		}
		k := r.knowledgeOf(projects.Rows, c.watchedFields(history, r.doubts))
		hasBegun := len(k.some) > 0 && k.some[0].From <= times.From // otherwise doubtGaps says all that there is to say
		if c.at != nil && hasBegun && k.unknown.Overlaps(times) {
			r.doubt(blueprint.Say("How the tasks stood at {time} is not wholly known, so some may be missing.", "time", r.written(times.From)))
		}
		r.doubtGaps(k, projects.Entity, times)
		if c.recorded != nil && c.recorded.Imported {
			continue
		}
		if until, found := k.lastLack(r.knowledgeOf(projects.Rows, []string{"id"}), times); found {
			r.doubt(blueprint.Say("Tasks that were deleted before {time} may be missing.", "time", r.written(until)))
		}
		if c.recorded == nil || c.recorded.Watched != "" || len(c.fields) > 0 {
			continue
		}
		if until, found := k.lastLack(r.knowledgeOf(projects.Rows, history.Kept), times); found {
			r.doubt(blueprint.Say("Before {time}, only some kinds of change are known.", "time", r.written(until)))
		}
	}
}

// lastLack finds the end of the last of some times that this knows, and another does not.
func (k knowledge) lastLack(other knowledge, times table.Interval) (until int64, found bool) {
	for _, lack := range slices.Backward(other.unknown) {
		if len(worthTelling(k.unknown.Outside(lack.Within(times)), times)) > 0 {
			return min(lack.To+1, table.Forever), true
		}
	}
	return 0, false
}

// worthTelling leaves out the brief gaps, unless a single time is asked about.
func worthTelling(gaps table.Intervals, times table.Interval) table.Intervals {
	return slices.DeleteFunc(gaps, func(gap table.Interval) bool { return times.From < times.To && gap.To-gap.From < briefGap })
}

func (r *Run) doubtGaps(k knowledge, entity string, times table.Interval) {
	if len(k.some) == 0 {
		r.doubt(blueprint.Say("No history of this has been recorded."))
		return
	}
	if begins := k.some[0].From; times.From < begins {
		r.doubt(blueprint.Say("History begins at {time}. What came before is not known.", "time", r.written(begins)))
		times.From = begins
	}
	gaps := worthTelling(k.unknown.Within(times), times)
	if len(gaps) == 0 {
		return
	}
	from, to := r.written(gaps[0].From), r.written(gaps[len(gaps)-1].To)
	if c, found := k.unknown.Holding(times.From); found && times.From == times.To {
		from, to = r.written(c.From), r.written(c.To)
	}
	projects := slices.DeleteFunc(slices.Sorted(maps.Keys(k.gaps)), func(project int32) bool {
		return len(worthTelling(k.gaps[project].Within(times), times)) == 0
	})
	if len(projects) == 0 || len(projects) == len(k.gaps) {
		r.doubt(blueprint.Say("History has gaps between {from} and {to}.", "from", from, "to", to))
		return
	}
	r.doubt(blueprint.Say("The history of {projects} has gaps between {from} and {to}.", "projects", r.named(entity, projects), "from", from, "to", to))
}

func (r *Run) named(entity string, rows []int32) string {
	var names []string
	texts := records{r}.Names(table.Refs{Entity: entity, Rows: rows[:min(len(rows), namedProjects)]})
	for _, code := range texts.Codes {
		names = append(names, texts.Words[code])
	}
	if len(rows) > namedProjects {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// written gives a time in a form that reads the same in any language. An open end is now.
func (r *Run) written(instant int64) string {
	if instant >= table.Forever-1 {
		instant = r.input.Now.Unix()
	}
	return time.Unix(instant, 0).In(r.machine.Calendar.Zone).Format("2006-01-02 15:04")
}
