package mirror

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"graft/internal/xslices"
)

// noteEnding tells a note from a file that is still being written.
const noteEnding = ".json"

func (m *Mirror) notes() []string {
	return xslices.Filter(m.written.Names(), func(name string) bool { return strings.HasSuffix(name, noteEnding) })
}

// Written has the next Sync, in any process, read these issues again and look for whatever else has changed.
// It leaves a note, and so does not wait for an update that is under way.
func (m *Mirror) Written(issues ...int64) error {
	note, _ := json.Marshal(issues) // numbers always encode
	return m.written.Save(rand.Text()+noteEnding, note)
}

// takeWrites marks what the notes name. They are removed once that is saved.
func (u *update) takeWrites() {
	u.writes = nil
	for _, name := range u.notes() {
		var issues []int64
		note, whole := u.written.Load(name)
		if whole && json.Unmarshal(note, &issues) == nil {
			u.noteWrite(issues)
		}
		u.writes = append(u.writes, name)
	}
}

// noteWrite, for a write to no issue in particular, also takes the parts that are cheap to read.
func (u *update) noteWrite(issues []int64) {
	u.Changes.Stale, u.Hours.Latest.Stale, u.Hours.Tail.Stale = true, true, true
	for _, id := range issues {
		u.Doubted[id] = true
		u.outdateJournals(id)
	}
	if len(issues) > 0 {
		return
	}
	u.Directory.Stale = true
	if len(u.Directory.Projects) <= spareCalls {
		u.Lists.expireProjects()
	}
	for _, name := range relatedIssues {
		u.Scans[name].Hastened = true
	}
}
