package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/segmentio/encoding/json"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/connectors/kanboard/rpc"
)

const (
	spanDivisions = 8    // of a span of days that is too large
	tasksPerSpan  = 5000 // when small spans are joined for the next read
	// largeReadSpacing is how many times the length of such a read an open view lets pass before the next.
	largeReadSpacing = 5
	// splitLifetime is how long a failure of a whole read is remembered, and how long an unfinished read can be gone on with.
	splitLifetime = 15 * time.Minute
	// A search by id ends maxIDGap after the last task that it found, or at maxScannedID if it has found none.
	maxIDGap     = 20_000
	maxScannedID = 2_000_000
)

// Kanboard cannot page, and PHP's default memory holds a reply of some 20,000 tasks. A project with more is searched
// by the day on which its tasks were created, which never changes. A day that is too large by itself is searched by id.

// search is the way to read a job in parts.
type search struct {
	filter string
	keep   func([]task) error
	split  Split
	// unfinished names the file of an earlier read that was cut short.
	unfinished string
}

// Split is how a part that was too large for one reply was last read.
type Split struct {
	Since instant // when a whole read last failed
	Cuts  []day   // where each span but the first begins
}

// holds says whether to go on reading in parts. A single span may come of a passing failure, so that does not last.
func (s Split) holds(now instant) bool {
	return len(s.Cuts) > 0 || s.Since != 0 && now.since(s.Since) < splitLifetime
}

// day counts from 1970.
type day int64

const secondsPerDay = 24 * 60 * 60

func (d day) String() string { return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly) }

// span has the days from one up to, and without, another. Zero leaves an end open.
type span struct{ from, to day }

// filter needs two attributes for two bounds, since Kanboard joins the values of one by OR.
// The range alone would miss the last hour of a day on which the clocks go back.
func (s span) filter() string {
	switch {
	case s.from == 0 && s.to == 0:
		return ""
	case s.from == 0:
		return fmt.Sprintf("created:<%v", s.to)
	case s.to == 0:
		return fmt.Sprintf("created:>=%v", s.from)
	default:
		return fmt.Sprintf(`createdRange:"%v..%v" created:<%[2]v`, s.from, s.to)
	}
}

func spansBetween(whole span, cuts []day) (spans []span) {
	for _, cut := range cuts {
		spans, whole.from = append(spans, span{whole.from, cut}), cut
	}
	return append(spans, whole)
}

// evenCuts divides a span, whose open end is taken to be at end. It gives none for a single day.
func (s span) evenCuts(end day) (cuts []day) {
	end = cmp.Or(s.to, end)
	step := max((end-s.from+spanDivisions-1)/spanDivisions, 1)
	for cut := s.from + step; cut < end; cut += step {
		cuts = append(cuts, cut)
	}
	return cuts
}

// answers are those of one read in parts. They are saved if it is cut short, and the next read goes on from them.
type answers struct {
	Sent     instant
	Stamp    int64
	Found    map[string][]task // by query
	TooLarge map[string]bool
}

// partsReader is one read in parts.
type partsReader struct {
	*updater
	job     fetch
	answers answers
}

// searchResult is what the spans of one search have found so far.
type searchResult struct {
	filter string
	tasks  []task
	// cuts are for the next read, which joins small spans; inLast counts the tasks since the last of them.
	cuts   []day
	inLast int
}

func unfinishedPart(part Part) Part { return "unfinished " + part }

func (u *updater) readInParts(ctx context.Context, f fetch) error {
	began := u.instant()
	r := &partsReader{updater: u, job: f}
	data, resumed := u.blobs.Load(f.search.unfinished)
	resumed = resumed && json.Unmarshal(data, &r.answers) == nil && began.since(r.answers.Sent) < splitLifetime
	if !resumed {
		r.answers = answers{Sent: began, Stamp: f.stamp, Found: map[string][]task{}, TooLarge: map[string]bool{}}
	}
	if !f.large {
		f.search.split.Since = began
		r.answers.TooLarge[f.search.filter] = true
	}
	found, err := r.read(ctx)

	u.lock.Lock()
	defer u.lock.Unlock()
	p := u.index.Projects[f.project]
	delete(p.Files, unfinishedPart(f.part))
	switch {
	case err == nil:
		f.search.split.Cuts = found.cuts
		p.recordSplit(f.part, f.search.split)
		mark := u.markRead(r.answers.Sent, r.answers.Stamp, u.instant().since(began))
		mark.Stale = resumed && f.Stale // the change may have come after the first answers
		f.keep = func(Mark) error { return f.search.keep(found.tasks) }
		return u.keepResult(f, mark)
	case mayBeIsolated(err):
		return err
	default:
		// An unfinished part is due in any case, so Stale is free to tell of a later change.
		if !resumed {
			mark := p.Marks[f.part]
			mark.Stale = false
			p.Marks[f.part] = mark
		}
		p.recordSplit(f.part, f.search.split)
		return errors.Join(err, u.put(p, unfinishedPart(f.part), encode(r.answers)))
	}
}

func (p *Project) recordSplit(part Part, split Split) {
	if p.Splits == nil {
		p.Splits = map[Part]Split{}
	}
	p.Splits[part] = split
}

// read finds the tasks of the job. For tags, that is those with none and then the others.
func (r *partsReader) read(ctx context.Context) (*searchResult, error) {
	if err := r.probe(ctx, r.job); err != nil { // it may hang by now
		return nil, err
	}
	found, spans := &searchResult{filter: r.job.search.filter}, spansBetween(span{}, r.job.search.split.Cuts)
	if r.job.part == Tasks {
		return found, r.readSpans(ctx, found, spans)
	}
	found.filter += " tag:none"
	if err := r.readSpans(ctx, found, spans); err != nil {
		return nil, err
	}
	tagged, err := r.findTagged(ctx)
	found.tasks = append(found.tasks, tagged...)
	return found, err
}

func (r *partsReader) readSpans(ctx context.Context, into *searchResult, spans []span) error {
	for _, s := range spans {
		if err := r.readSpan(ctx, into, s); err != nil {
			return err
		}
	}
	return nil
}

func (r *partsReader) readSpan(ctx context.Context, into *searchResult, s span) error {
	query := strings.TrimSpace(into.filter + " " + s.filter())
	if !r.answers.TooLarge[query] {
		found, err := r.ask(ctx, query)
		if err == nil {
			into.add(s, found)
			return nil
		}
		if err := r.unlessTooLarge(ctx, r.job, err); err != nil {
			return err
		}
		r.answers.TooLarge[query] = true
	}
	// Two days on, so that today is covered in every zone.
	if cuts := s.evenCuts(day(r.answers.Sent.Time().Unix()/secondsPerDay + 2)); len(cuts) > 0 {
		return r.readSpans(ctx, into, spansBetween(s, cuts))
	}
	found, err := r.readByID(ctx, query)
	into.add(s, found)
	return err
}

// readByID asks for one run of ids after another. The tasks of one day have ids close together, so a long gap ends them.
func (r *partsReader) readByID(ctx context.Context, query string) (tasks []task, err error) {
	end := maxScannedID
	for first := 1; first <= end; first += rpc.MaxSearchIDs {
		var ids strings.Builder
		for id := range rpc.MaxSearchIDs {
			fmt.Fprint(&ids, " id:", first+id)
		}
		found, err := r.ask(ctx, query+ids.String())
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			tasks, end = append(tasks, found...), first+rpc.MaxSearchIDs+maxIDGap
		}
	}
	if len(tasks) == 0 {
		return nil, &rpc.Error{Cause: rpc.ErrTooLarge, Message: "Kanboard fails on its tasks even when asked for a day's; raise PHP's memory_limit, and read its error log"}
	}
	return tasks, nil
}

// ask sends each search alone, since Kanboard reads the dates of a batch's later calls in another zone.
func (r *partsReader) ask(ctx context.Context, query string) ([]task, error) {
	found, known := r.answers.Found[query]
	if known {
		return found, nil
	}
	if err := r.client.Read(ctx, searchCall(r.job.project, query, &found)); err != nil {
		return nil, err
	}
	r.answers.Found[query] = found
	r.lock.Lock()
	defer r.lock.Unlock()
	r.recordAnswer()
	return found, r.commitIfDue()
}

func (f *searchResult) add(s span, found []task) {
	f.tasks, f.inLast = append(f.tasks, found...), f.inLast+len(found)
	if f.inLast > tasksPerSpan && s.from != 0 {
		f.cuts, f.inLast = append(f.cuts, s.from), len(found)
	}
}

func searchCall(project int64, query string, result *[]task) rpc.Call {
	return rpc.Call{Method: "searchTasks", Params: rpc.Params{"project_id": project, "query": query}, Result: result}
}

// No search gives a task's tags, so where the board is too large each tag is searched for. That also finds the tags whose
// names hold its name. A task whose tags this leaves uncertain counts as off the board, and its tags are read on demand.

// findTagged gives the tasks whose tags the searches tell for certain.
func (r *partsReader) findTagged(ctx context.Context) ([]task, error) {
	names, err := r.tagNames(ctx)
	if err != nil {
		return nil, err
	}
	matches := map[rpc.Int][]tag{}
	for _, name := range names {
		found := &searchResult{filter: r.job.search.filter + ` tag:"` + tagPattern(name) + `"`}
		if err := r.readSpan(ctx, found, span{}); err != nil {
			return nil, err
		}
		for i := range found.tasks {
			matches[found.tasks[i].ID] = append(matches[found.tasks[i].ID], tag{name})
		}
	}
	var certain []task
	letters := looseLetters{}
	for id, tags := range matches {
		if !letters.overlap(tags) {
			certain = append(certain, task{Task: rpc.Task{ID: id}, Tags: tags})
		}
	}
	return certain, nil
}

// tagNames lists the project's tags and the global ones. getAllTags leaves out those of an archived project.
func (r *partsReader) tagNames(ctx context.Context) (names []rpc.Text, err error) {
	var all, own []struct {
		tag
		Project rpc.Int `json:"project_id"`
	}
	err = r.client.Read(ctx, rpc.Call{Method: "getAllTags", Result: &all},
		rpc.Call{Method: "getTagsByProject", Params: rpc.Params{"project_id": r.job.project}, Result: &own})
	for _, t := range append(all, own...) {
		if t.Project == 0 || int64(t.Project) == r.job.project {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// anyLetter is what SQL's LIKE takes for any one character.
const anyLetter = '_'

// tagPattern finds a name whatever it holds. Kanboard takes "none", in lower case only, for the tasks with no tag.
func tagPattern(name rpc.Text) string {
	if name == "none" {
		return "None"
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"%\`, r) || unicode.IsControl(r) {
			return anyLetter
		}
		return r
	}, string(name))
}

// looseLetters compares characters as the most lenient database does: without case or accents, and with all emoji alike.
type looseLetters map[rune]string

func (l looseLetters) key(r rune) string {
	if _, known := l[r]; !known && r <= 0xFFFF {
		l[r] = string(collate.New(language.Und, collate.Loose).KeyFromString(new(collate.Buffer), string(r)))
	}
	return l[r]
}

// overlap says whether the search for one of the tags may have found another of them.
func (l looseLetters) overlap(tags []tag) bool {
	for _, sought := range tags {
		for _, other := range tags {
			if sought != other && l.finds([]rune(tagPattern(sought.Name)), []rune(string(other.Name))) {
				return true
			}
		}
	}
	return false
}

func (l looseLetters) finds(pattern, name []rune) bool {
	for ; len(name) >= len(pattern); name = name[1:] {
		if slices.EqualFunc(pattern, name[:len(pattern)], func(p, n rune) bool { return p == anyLetter || l.key(p) == l.key(n) }) {
			return true
		}
	}
	return false
}
