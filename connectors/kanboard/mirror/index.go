package mirror

import (
	"cmp"
	"hash/crc32"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/cache"
)

// Part is a kind of thing that one call reads.
type Part string

// The parts of an account.
const (
	me      Part = "me"
	zone    Part = "zone"
	poll    Part = "poll"    // the active projects and their stamps
	archive Part = "archive" // the names of all projects
	feed    Part = "feed"    // the latest events
)

// The parts of a project.
const (
	Tasks        Part = "tasks"
	Tags         Part = "tags" // of the tasks on the board
	Columns      Part = "columns"
	Swimlanes    Part = "swimlanes"
	Categories   Part = "categories"
	Members      Part = "members" // who can be given tasks
	Names        Part = "names"   // of creators, whom tasks name only by id
	Role         Part = "role"
	ProjectFiles Part = "project files"
	Activity     Part = "activity" // its own latest events
	Record       Part = "record"   // of an archived project, which the poll leaves out
)

// The parts of a task, its details.
const (
	Subtasks      Part = "subtasks"
	Comments      Part = "comments"
	Links         Part = "links"
	Files         Part = "files"
	ExternalLinks Part = "external links"
	Custom        Part = "custom"
	TaskTags      Part = "task tags" // of a task that is not on the board
	// Blockers is only ever demanded: it asks for a task's links, unless none of them blocks it.
	Blockers Part = "blockers"
)

// Mark is what is known of one part's age.
type Mark struct {
	Read   instant `json:",omitempty"` // zero when nothing is kept
	Tried  instant `json:",omitempty"`
	Server int64   `json:",omitempty"` // the server's clock when it was tried, in Unix seconds
	Stamp  int64   `json:",omitempty"` // the project's, when it was tried
	Stale  bool    `json:",omitempty"` // known to have changed since
	Fault  string  `json:",omitempty"` // why the last try failed
	// Ended and ServerEnded are when the reply came, on the two clocks. Ended is zero unless history may rely on the read.
	Ended       instant `json:",omitempty"`
	ServerEnded int64   `json:",omitempty"`
	// Urgent says that it is stale by the user's own doing, so open views read it whatever their budget.
	Urgent bool `json:",omitempty"`
	// Expired has the next command read a detail again. Open views leave it to its turn.
	Expired bool `json:"Doubted,omitempty"`
	// Took is how long the last read took, in whole seconds.
	Took time.Duration `json:",omitempty"`
	// After a failure that was slow to come, the part is left alone until RetryAt.
	RetryAt instant `json:"RestUntil,omitempty"`
}

// Unread says that the part has yet to be tried.
func (mark Mark) Unread() bool { return mark.Tried == 0 }

// failed says that the last try failed, and that nothing is kept.
func (mark Mark) failed() bool { return mark.Read == 0 && mark.Fault != "" }

func (mark Mark) backingOff(now instant) bool {
	return now < mark.RetryAt && now.since(mark.RetryAt) <= failureBackoff
}

// Marks are by part.
type Marks map[Part]Mark

func (marks Marks) markStale(parts ...Part) { marks.markChanged(false, parts...) }

func (marks Marks) markChanged(urgent bool, parts ...Part) {
	for _, part := range parts {
		if mark, tried := marks[part]; tried {
			mark.Stale, mark.Urgent = true, mark.Urgent || urgent
			marks[part] = mark
		}
	}
}

// Index is the root of the copy.
type Index struct {
	Profile  Profile
	People   map[int64]Person // as last seen anywhere
	Groups   []Group          `json:",omitempty"`
	Digest   string           // of the three above
	Projects map[int64]*Project
	Marks    Marks

	ClockLead    time.Duration          // of the server's clock over this machine's
	Costs        map[Part]time.Duration // of one call
	Spent        budget
	Watchers     map[string]watcher
	Focus        int64
	ClosedWanted instant
	LookedUp     []page `json:"Sought"` // the last pages whose records the copy lacked
	Trouble      string // why the last update could not go on
	TroubleAt    instant
	Answered     instant // when Kanboard last did

	// ByReader says that the last update had a reader token. Memberships has the projects in which that last found a role.
	ByReader    bool `json:",omitempty"`
	Memberships []int64
	Refreshed   instant `json:",omitempty"` // when the last read anew began

	// Feeds are by part. An account has one, and a team may have several.
	Feeds map[Part]Feed
	// Shared says that this is a team's copy. It then has no profile, and its projects are those of all the members.
	Shared bool `json:",omitempty"`

	version uint32 // of the file that it was read from
}

// Project is all that is kept of one project.
type Project struct {
	Content
	Digest string // of the content
	Marks  Marks
	// HasUnknownOwner says that a lean read met an owner whose name is unknown.
	HasUnknownOwner bool `json:"HasStrangers,omitempty"`
	// Waited is when a part that hangs was last given the whole timeout.
	Waited instant `json:",omitempty"`
	// Splits has the parts that were too large for one reply.
	Splits map[Part]Split `json:",omitempty"`
	Board  BoardShape     `json:",omitzero"`
	Probe  Probe          `json:",omitzero"`
	// ActivityFile has the events of the part Activity.
	ActivityFile string `json:",omitempty"`
	// SilentWrite is the last stamp that came with no event.
	SilentWrite int64   `json:",omitempty"`
	Sharing     Sharing `json:",omitzero"`
}

// Content is what a snapshot is made from.
type Content struct {
	ProjectRecord
	Files map[Part]string // of the tasks, the tags and each kind of detail
	// Closed says that the tasks include the closed ones, and TasksStamp is the project's stamp when they were read.
	Closed       bool
	TasksStamp   int64
	Lean         bool `json:",omitempty"` // the tasks came from a lean read
	OnlyOpenTags bool `json:",omitempty"` // the tags leave out the closed tasks
	// Listed has the columns, swimlanes and categories that were read as such, and Seen those that tasks are in.
	Listed, Seen map[Part][]Grouping
	Members      []int64
	Creators     []int64
	Attachments  []Item  `json:",omitempty"` // the project's own files
	Linked       []int64 // the projects that kept links lead to
	Role         string
}

func (index *Index) project(id int64) *Project {
	if index.Projects[id] == nil {
		index.Projects[id] = &Project{Marks: Marks{}, Content: Content{Files: map[Part]string{}, Listed: map[Part][]Grouping{}}}
	}
	return index.Projects[id]
}

func loadIndex(dir cache.Dir) *Index {
	index := &Index{Feeds: map[Part]Feed{}}
	if data, ok := dir.Load(indexFile); ok && json.Unmarshal(data, index) == nil {
		index.version = crc32.ChecksumIEEE(data)
		return index
	}
	return &Index{
		People: map[int64]Person{}, Projects: map[int64]*Project{}, Marks: Marks{},
		Costs: map[Part]time.Duration{}, Watchers: map[string]watcher{}, Feeds: map[Part]Feed{},
	}
}

func (index *Index) save(dir cache.Dir) error {
	index.Digest = cache.Digest(encode([]any{index.Profile, index.People, index.Groups}))
	for _, project := range index.Projects {
		project.Digest = cache.Digest(encode(&project.Content))
	}
	return dir.Save(indexFile, encode(index))
}

// encode is for this package's own types, which always encode.
func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

func (index *Index) files() map[string]bool {
	files := map[string]bool{}
	for _, kept := range index.Feeds {
		files[kept.File] = true
	}
	for _, project := range index.Projects {
		files[project.ActivityFile] = true
		for _, name := range project.Files {
			files[name] = true
		}
	}
	return files
}

// serverTime is the server's clock at a moment, in Unix seconds. It may be behind, never ahead.
func (index *Index) serverTime(now instant) int64 { return now.Time().Add(index.ClockLead).Unix() }

// cost is how long a job is likely to take.
func (index *Index) cost(part Part) time.Duration {
	return cmp.Or(index.Costs[part], index.Costs[poll], assumedCallCost)
}

func (index *Index) recordCost(part Part, took time.Duration) {
	index.Costs[part] = (3*cmp.Or(index.Costs[part], took) + took) / 4
}
