package mirror

import (
	"cmp"
	"encoding/json"
	"maps"
	"time"

	"graft/connectors/cache"
	"graft/engine/view"
)

const indexFile = "index"

// index is the one file that is replaced. It holds the small parts, says what was read when, and names the blocks.
type index struct {
	Directory Directory
	Lists     ProjectLists

	Changes changes
	Scans   map[list]*scan
	// Doubted has the issues to be read by their ids, because they were written or a list lacked them.
	Doubted map[int64]bool
	// Vanished has the issues that are gone, while it is open whether they were deleted or hidden. Deleted has when the former were found out.
	Vanished map[int64]bool
	Deleted  map[int64]time.Time
	// JournalsRead is when every open issue last had its journals, and AllJournalsRead when every issue had.
	JournalsRead, AllJournalsRead time.Time
	WantedAllJournals             bool
	// JournalsTurn is when some were last read again for their age.
	JournalsTurn mark
	Hours        hours

	Files struct{ Issues, Relations, Journals, TimeEntries map[int64]string }
	// Version differs whenever the directory, the lists or the issues do.
	Version string

	Answered time.Time
	Progress view.Progress
	// Trouble is why the last update failed, at TroubleAt. Refused says that it was for the key.
	Trouble   string
	TroubleAt time.Time
	Refused   bool
}

// mark says when a part was read.
type mark struct {
	Read time.Time `json:",omitzero"`
	// Stale has it read again, whatever its age.
	Stale bool `json:",omitempty"`
}

// isDue is also true of a part that was read in the future, as after the clock was set back.
func (m mark) isDue(now time.Time, age time.Duration) bool {
	return m.Stale || now.Sub(m.Read) >= age || m.Read.Sub(now) > time.Hour
}

// state is the index with its blocks.
type state struct {
	*index
	Issues      Blocks[Issue]
	Relations   Blocks[Relation]
	Journals    Blocks[Journals]
	TimeEntries Blocks[TimeEntry]
}

// decodeIndex gives an empty index for data that is none.
func decodeIndex(data []byte) *index {
	fresh := func() *index {
		i := &index{Scans: map[list]*scan{}, Doubted: map[int64]bool{}, Vanished: map[int64]bool{}, Deleted: map[int64]time.Time{}, Lists: newProjectLists()}
		for _, name := range allLists {
			i.Scans[name] = new(scan)
		}
		return i
	}
	decoded := fresh()
	if json.Unmarshal(data, decoded) != nil {
		return fresh()
	}
	return decoded
}

func (m *Mirror) readIndex() *index {
	data, whole := m.dir.Load(indexFile)
	if !whole {
		data = nil
	}
	return decodeIndex(data)
}

// sharedIndex is the saved index, which must not be changed. It is decoded only when its file has.
func (m *Mirror) sharedIndex() *index {
	m.mu.Lock()
	defer m.mu.Unlock()
	if sum := m.dir.Checksum(indexFile); m.shared == nil || sum != m.checksum {
		m.shared, m.checksum = m.readIndex(), sum
		m.files.retain(m.shared.fileNames())
	}
	return m.shared
}

// current is the saved state, with the blocks that are wanted.
func (m *Mirror) current(w Wants) *state {
	if s, whole := m.load(m.sharedIndex(), w); whole {
		return s
	}
	return m.loadOrEmpty(m.sharedIndex(), w) // an update may just have replaced the files
}

// everything wants each kind of block.
var everything = Wants{Issues: true, Relations: true, Journals: true, TimeEntries: true}

// loadOrEmpty begins anew if a file is missing, since the rest would pass for the whole.
func (m *Mirror) loadOrEmpty(saved *index, w Wants) *state {
	s, whole := m.load(saved, w)
	if !whole {
		s, _ = m.load(decodeIndex(nil), w)
	}
	return s
}

func (m *Mirror) load(saved *index, w Wants) (s *state, whole bool) {
	s = &state{index: saved}
	return s, (!w.Issues || s.Issues.load(saved.Files.Issues, &m.files.issues)) &&
		(!w.Relations || s.Relations.load(saved.Files.Relations, &m.files.relations)) &&
		(!w.Journals && len(w.Notes) == 0 || s.Journals.load(saved.Files.Journals, &m.files.journals)) &&
		(!w.TimeEntries || s.TimeEntries.load(saved.Files.TimeEntries, &m.files.entries))
}

func (i *index) fileNames() map[string]bool {
	names := map[string]bool{}
	for _, kind := range []map[int64]string{i.Files.Issues, i.Files.Relations, i.Files.Journals, i.Files.TimeEntries} {
		for name := range maps.Values(kind) {
			names[name] = true
		}
	}
	return names
}

// saveBlocks writes a state's blocks, and gives what makes it the saved one. The caller holds the permit to update.
func (m *Mirror) saveBlocks(s *state) (publish func() error, _ error) {
	var failures [4]error
	files := &s.Files
	files.Issues, failures[0] = s.Issues.save(m.files.dir)
	files.Relations, failures[1] = s.Relations.save(m.files.dir)
	files.Journals, failures[2] = s.Journals.save(m.files.dir)
	files.TimeEntries, failures[3] = s.TimeEntries.save(m.files.dir)
	s.Version = digestOf(s.Directory.contents(), s.Lists.contents(), files.Issues)
	data, err := json.Marshal(s.index)
	inUse := s.fileNames()
	return func() error {
		if err := m.dir.Save(indexFile, data); err != nil {
			return err
		}
		for _, name := range m.files.dir.Names() {
			if !inUse[name] {
				m.files.dir.Remove(name)
			}
		}
		return nil
	}, cmp.Or(cmp.Or(failures[:]...), err)
}

func (m *Mirror) saveIndex(i *index) error {
	data, err := json.Marshal(i)
	if err != nil {
		return err
	}
	return m.dir.Save(indexFile, data)
}

func digestOf(parts ...any) string {
	data, _ := json.Marshal(parts) // they are plain values
	return cache.Digest(data)
}
