package mirror

import (
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// Detail is one kind of detail of one task.
type Detail struct {
	Mark
	// Sign is what the task's own row said of the detail. Once the row says otherwise, the detail is void.
	Sign   string  `json:",omitempty"`
	Items  []Item  `json:",omitempty"`
	Values rpc.Map `json:",omitempty"` // custom fields, or tags by id
}

// detailKind says how to read one kind of detail.
type detailKind struct {
	method string
	count  string   // the task's column that is 0 when there is nothing to read
	signs  []string // other columns that move with it
	event  string   // how its events' names start in the feed
}

var detailParts = []Part{Subtasks, Comments, Links, Files, Custom, TaskTags}

var detailKinds = map[Part]detailKind{
	Subtasks: {method: "getAllSubtasks", count: "subtask_count", signs: []string{"subtasks_done", "estimated", "spent"}, event: "subtask."},
	Comments: {method: "getAllComments", count: "comment_count", event: "comment."},
	Links:    {method: "getAllTaskLinks", count: "link_count", event: "task_internal_link."},
	Files:    {method: "getAllTaskFiles", count: "file_count", event: "task.file."},
	Custom:   {method: "getTaskMetadata"},
	TaskTags: {method: "getTaskTags"},
}

func decodeDetails(data []byte) (details map[int64]Detail) {
	_ = json.Unmarshal(data, &details) // written by encode, and checksummed
	return details
}

// Owed is a detail that takes a call to know. Tried is zero while it is unread or void.
type Owed struct {
	Task int64
	Detail
}

// owedKey names the files that a list of Owed is worked out from.
type owedKey struct {
	part                 Part
	tasks, tags, details string
}

func (k owedKey) within(files map[string]bool) bool {
	return files[k.tasks] && (k.tags == "" || files[k.tags]) && (k.details == "" || files[k.details])
}

// owedDetails lists by task the details of one kind that a project has. Its other tasks are known to have none.
func (m *Mirror) owedDetails(p *Project, part Part) []Owed {
	files := owedKey{part: part, tasks: p.Files[Tasks]}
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
	owed, known := m.owed.Load(files)
	if !known {
		owed, _ = m.owed.LoadOrStore(files, matchDetails(detailKinds[part], tasks, onBoard, kept))
	}
	return owed.([]Owed)
}

func matchDetails(kind detailKind, tasks *cache.Segment, except []float64, kept map[int64]Detail) (owed []Owed) {
	// On SQLite a deleted task's id is used again, so its creation time is part of every sign.
	counts, signs := cache.Numbers(kind.count, tasks), [][]float64{cache.Numbers("created", tasks)}
	if kind.count != "" {
		signs = append(signs, counts)
	}
	for _, name := range kind.signs {
		signs = append(signs, cache.Numbers(name, tasks))
	}
	for row, id := range cache.Numbers("id", tasks) {
		if _, excepted := slices.BinarySearch(except, id); excepted || kind.count != "" && counts[row] == 0 {
			continue
		}
		sign := fmt.Sprint(each(signs, func(column *[]float64) float64 { return (*column)[row] }))
		detail := kept[int64(id)]
		if detail.Sign != sign {
			detail = Detail{Sign: sign}
		}
		owed = append(owed, Owed{Task: int64(id), Detail: detail})
	}
	return owed
}

// detailJobs lists the demanded details, and the feed that tells when they were edited.
func (m *Mirror) detailJobs(index *Index, scope []*Project, w Wants) (jobs []job) {
	follow, followed := job{key: key{part: feed}, Mark: index.Marks[feed], lifetime: minTaskLifetime}, false
	for _, part := range detailParts {
		for _, p := range scope {
			if len(w.Demand[part]) == 0 || !p.wanted(Tasks, w) {
				continue
			}
			before := len(jobs)
			owed := m.owedDetails(p, part)
			for i := range owed {
				if _, demanded := slices.BinarySearch(w.Demand[part], float64(owed[i].Task)); demanded {
					jobs = append(jobs, job{key: key{part, int64(p.ID), owed[i].Task}, Mark: owed[i].Mark, sign: owed[i].Sign})
				}
			}
			followed = followed || len(jobs) > before && detailKinds[part].event != ""
			if len(jobs) > before && part == Subtasks {
				follow.stamp = max(follow.stamp, int64(p.Stamp)) // of the details, only a subtask moves a stamp
			}
		}
	}
	for i := range jobs {
		jobs[i].lifetime = detailLifetime(len(jobs))
	}
	if followed {
		jobs = append(jobs, follow)
	}
	return jobs
}

func detailLifetime(demanded int) time.Duration {
	return max(minSideLifetime, time.Duration(demanded)*detailLifetimeEach)
}
