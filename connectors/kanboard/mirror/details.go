package mirror

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// Detail is one kind of detail of one task.
type Detail struct {
	Mark
	// Fingerprint is what the task's own row said of the detail. Once the row says otherwise, the detail is void.
	Fingerprint string  `json:"Sign,omitempty"`
	Items       []Item  `json:",omitempty"`
	Values      rpc.Map `json:",omitempty"` // custom fields, or tags by id
	// Searched is the fingerprint of links that were only searched for blockers. See Partial.
	Searched string `json:",omitempty"`
}

// detailKind says how to read one kind of detail.
type detailKind struct {
	method string
	count  string   // the task's column that is 0 when there is nothing to read
	others []string // other columns that move with it
	event  string   // how its events' names start in the feed
}

var detailParts = []Part{Subtasks, Comments, Links, ExternalLinks, Files, Custom, TaskTags}

var detailKinds = map[Part]detailKind{
	Subtasks:      {method: "getAllSubtasks", count: "subtask_count", others: []string{"subtasks_done", "estimated", "spent"}, event: "subtask."},
	Comments:      {method: "getAllComments", count: "comment_count", event: "comment."},
	Links:         {method: "getAllTaskLinks", count: "link_count", event: "task_internal_link."},
	Files:         {method: "getAllTaskFiles", count: "file_count", event: "task.file."},
	ExternalLinks: {method: "getAllExternalTaskLinks", count: "external_link_count"},
	Custom:        {method: "getTaskMetadata"},
	TaskTags:      {method: "getTaskTags"},
}

func decodeDetails(data []byte) (details map[int64]Detail) {
	_ = json.Unmarshal(data, &details) // written by encode, and checksummed
	return details
}

// TaskDetail is a detail that takes a call to know. Tried is zero while it is unread or void.
type TaskDetail struct {
	Task int64
	Detail
}

// detailFiles names the files that a list of TaskDetail is worked out from.
type detailFiles struct {
	part                 Part
	tasks, tags, details string
	// role, if set, is the application role for which restricted comments are left out.
	role rpc.Text
}

func (k detailFiles) within(files map[string]bool) bool {
	return files[k.tasks] && (k.tags == "" || files[k.tags]) && (k.details == "" || files[k.details])
}

// taskDetails lists by task the details of one kind that a project has. Its other tasks are known to have none.
func (m *Mirror) taskDetails(p *Project, part Part) []TaskDetail { return m.detailsFor(p, part, "") }

// detailsFor is taskDetails without the comments that an application role, unless it is empty, may not read.
func (m *Mirror) detailsFor(p *Project, part Part, role rpc.Text) []TaskDetail {
	files := detailFiles{part: part, tasks: p.Files[Tasks], role: role}
	tasks, ok := m.segments.Get(files.tasks)
	if !ok {
		return nil
	}
	var onBoard []float64
	if part == TaskTags {
		tags, ok := m.segments.Get(p.Files[Tags])
		if !ok {
			return nil
		}
		files.tags, onBoard = p.Files[Tags], cache.Numbers("id", tags)
	}
	kept, ok := m.details.Get(p.Files[part])
	if ok {
		files.details = p.Files[part]
	}
	details, known := m.matched.Load(files)
	if !known {
		details, _ = m.matched.LoadOrStore(files, readableBy(role, matchDetails(detailKinds[part], tasks, onBoard, kept)))
	}
	return details.([]TaskDetail)
}

func matchDetails(kind detailKind, tasks *cache.Segment, except []float64, kept map[int64]Detail) (details []TaskDetail) {
	// On SQLite a deleted task's id is used again, so its creation time is part of every fingerprint.
	counts, fingerprints := cache.Numbers(kind.count, tasks), [][]float64{cache.Numbers("created", tasks)}
	if kind.count != "" {
		fingerprints = append(fingerprints, counts)
	}
	for _, name := range kind.others {
		fingerprints = append(fingerprints, cache.Numbers(name, tasks))
	}
	for row, id := range cache.Numbers("id", tasks) {
		if _, excepted := slices.BinarySearch(except, id); excepted || kind.count != "" && counts[row] == 0 {
			continue
		}
		fingerprint := fmt.Sprint(each(fingerprints, func(column *[]float64) float64 { return (*column)[row] }))
		detail := kept[int64(id)]
		if cmp.Or(detail.Searched, detail.Fingerprint) != fingerprint {
			detail = Detail{Mark: Mark{Urgent: detail.Urgent}}
		}
		detail.Fingerprint = fingerprint
		details = append(details, TaskDetail{Task: int64(id), Detail: detail})
	}
	return details
}

// detailJobs lists the demanded details, and the feed that tells when they were edited.
func (m *Mirror) detailJobs(index *Index, scope []*Project, w Wants) (jobs []job) {
	followed, stamps := w.Feed, map[Part]int64{}
	follow := func(p *Project) { stamps[index.feedOf(p)] = max(stamps[index.feedOf(p)], int64(p.Stamp)) }
	for _, p := range scope {
		if w.Feed {
			follow(p)
		}
	}
	for _, part := range detailParts {
		for _, p := range scope {
			before := len(jobs)
			jobs = m.appendDetailJobs(jobs, index, p, part, w)
			followed = followed || detailKinds[part].event != "" && w.demands(part)
			if len(jobs) > before && part == Subtasks {
				follow(p) // of the details, only a subtask moves a stamp
			}
		}
	}
	for i := range jobs {
		jobs[i].lifetime = detailLifetime(len(jobs))
	}
	if !followed {
		return jobs
	}
	for _, part := range index.feedsOf(scope) {
		j := job{key: key{part: part}, Mark: index.Marks[part], lifetime: minTaskLifetime, stamp: stamps[part]}
		if w.Feed && m.blobs.Checksum(index.Feeds[part].File) == (cache.Checksum{}) {
			j.Mark = j.withoutData()
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func (w Wants) demands(part Part) bool {
	return len(w.Demand[part]) > 0 || part == Links && len(w.Demand[Blockers]) > 0
}

func (m *Mirror) appendDetailJobs(jobs []job, index *Index, p *Project, part Part, w Wants) []job {
	var blockers []float64
	if part == Links {
		blockers = w.Demand[Blockers]
	}
	if !w.demands(part) || !p.wanted(Tasks, w) {
		return jobs
	}
	details, now := m.taskDetails(p, part), m.instant()
	for i := range details {
		detail := &details[i]
		whole := holds(w.Demand[part], detail.Task)
		if !whole && !holds(blockers, detail.Task) {
			continue
		}
		j := job{key: key{part, int64(p.ID), detail.Task}, fingerprint: detail.Fingerprint, forBlockers: !whole}
		if !whole || !detail.Partial() {
			j.Mark, j.vouched = detail.Mark, index.vouches(p, part, &detail.Detail, now)
		}
		// Partial and unread is a task that the search did find.
		j.searchable = !whole && detail.Partial() != detail.Unread()
		jobs = append(jobs, j)
	}
	return jobs
}

func detailLifetime(demanded int) time.Duration {
	return max(minSideLifetime, time.Duration(demanded)*detailLifetimeEach)
}

// editDetails gives the updater's own copy of a project's details of one kind. The next flush saves it.
func (u *updater) editDetails(p *Project, part Part) map[int64]Detail {
	at := key{part: part, project: int64(p.ID)}
	if u.edited[at] == nil {
		u.edited[at] = map[int64]Detail{}
		kept, _ := u.details.Get(p.Files[part])
		maps.Copy(u.edited[at], kept)
	}
	return u.edited[at]
}

// markDetailStale marks a task's detail as changed, unless it was read after the server's clock said second.
func (u *updater) markDetailStale(p *Project, part Part, task, second int64, urgent bool) {
	kept, edited := u.edited[key{part: part, project: int64(p.ID)}]
	if !edited {
		kept, _ = u.details.Get(p.Files[part])
	}
	if detail, ok := kept[task]; ok && detail.Server <= second {
		detail.Stale, detail.Urgent = true, detail.Urgent || urgent
		u.editDetails(p, part)[task] = detail
	}
}

// expireDetails has commands read a project's details of one kind again before they use them.
func (u *updater) expireDetails(p *Project, part Part) {
	if p.Files[part] == "" {
		return
	}
	details := u.editDetails(p, part)
	for task, detail := range details {
		detail.Expired = true
		details[task] = detail
	}
}

// flushDetails saves the edited details, without those of tasks that are gone.
func (u *updater) flushDetails() error {
	for at, details := range u.edited {
		delete(u.edited, at)
		p := u.index.Projects[at.project]
		if p == nil || p.Files[Tasks] == "" {
			continue
		}
		if tasks, ok := u.segments.Get(p.Files[Tasks]); ok && p.Closed {
			ids := cache.Numbers("id", tasks)
			maps.DeleteFunc(details, func(task int64, _ Detail) bool { return !holds(ids, task) })
		}
		if err := u.put(p, at.part, encode(details)); err != nil {
			return err
		}
	}
	return nil
}

// linkedProjects lists where a project's links lead, as far as they are kept and not void.
func (m *Mirror) linkedProjects(p *Project) (ids []int64) {
	for _, details := range m.taskDetails(p, Links) {
		for _, link := range details.Items {
			ids = append(ids, int64(link.OtherProject))
		}
	}
	return distinct(ids)
}

func holds(sorted []float64, id int64) bool {
	_, found := slices.BinarySearch(sorted, float64(id))
	return found
}
