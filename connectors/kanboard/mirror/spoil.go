package mirror

import (
	"crypto/rand"
	"math"
	"strings"

	"github.com/segmentio/encoding/json"
)

const noteSuffix = ".note"

// note says that a task was written to. The writer leaves it in a file of its own, so that it need not wait for a turn.
type note struct {
	Task     int64
	Projects []int64
}

// Written has the next Sync, in any process, read a task and its projects again.
func (m *Mirror) Written(task int64, projects ...int64) error {
	return m.written.Save(rand.Text()+noteSuffix, encode(note{Task: task, Projects: projects}))
}

func (m *Mirror) noteNames() (names []string) {
	for _, name := range m.written.Names() {
		if strings.HasSuffix(name, noteSuffix) { // the others are still being written
			names = append(names, name)
		}
	}
	return names
}

func (t *turn) takeNotes() {
	t.notes = t.noteNames()
	for _, name := range t.notes {
		var n note
		if data, ok := t.written.Load(name); !ok || json.Unmarshal(data, &n) != nil {
			continue
		}
		t.index.Marks.spoil(poll) // for the new stamp, or the project would be read a second time
		for _, id := range n.Projects {
			if p := t.index.Projects[id]; p != nil {
				t.spoilTask(p, n.Task)
			}
		}
	}
}

func (t *turn) spoilTask(p *Project, task int64) {
	p.Marks.spoil(Tasks, Tags)
	for _, part := range detailParts {
		t.spoilDetail(p, part, task, math.MaxInt64)
	}
}

// spoilWanted marks all that the request covers as changed, including details that no evaluation has demanded yet.
// The marks are kept, so a refresh that is cut short goes on later.
func (t *turn) spoilWanted() {
	t.index.Marks.spoil(t.index.accountParts(t.Wants)...)
	for _, p := range t.index.scope(t.Wants) {
		p.Marks.spoil(t.Parts...)
		for _, part := range detailParts {
			if t.Has(part) || len(t.Demand[part]) > 0 {
				t.doubtDetails(p, part)
			}
		}
	}
}
