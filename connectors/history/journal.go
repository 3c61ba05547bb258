package history

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/table"
)

// Journal is the past of one account's tasks, for an app that keeps every change itself. It takes the place of reads and feeds:
// each task's past is written anew from it whenever the task changes. What only Graft has seen is kept beside it,
// which is the past of deleted tasks, and the changes that the app made without a note.
//
// Its tasks' ids are numbers. It must have a Store of its own, since a task that it no longer has is erased unless it was deleted.
type Journal struct {
	// Parts has every task that the account can see.
	Parts []JournalPart
	// Deleted has the ids that the app has deleted, each with when that was found out.
	Deleted map[int64]time.Time
	// Names is called only when there is news.
	Names func() []Name
	// Terms differs whenever an unchanged task would be given other values, as under another time zone.
	Terms string
	// Read is the time up to which it is whole. Saved orders the journals that different processes hand over.
	Read, Saved time.Time
}

// JournalPart is the tasks with ids in a range, which is the same in every journal.
type JournalPart struct {
	IDs IDRange
	// Digest differs whenever the tasks do.
	Digest string
	Load   func() []JournalTask
}

// IDRange has both ends included.
type IDRange struct{ From, To int64 }

// JournalTask is a task as it is now, with all that has happened to it.
type JournalTask struct {
	// Snapshot has the project among its fields.
	Snapshot
	Modified int64
	Entries  []JournalEntry
	// Unread says that its entries are not at hand. What is recorded of it then stays as it is.
	Unread bool
}

// JournalEntry is one edit.
type JournalEntry struct {
	At      int64
	By      blueprint.ID
	Changes []Change
	// Commented says that a comment came with it. Audience is that of the comment, as in Event.
	Commented bool
	Audience  string
}

// Change is of one field. Both values are unknown for a field of which history keeps only that it changed.
type Change struct {
	Field         string
	Before, After Value
}

// journalState is how far a site has taken its journal in.
type journalState struct {
	// Parts is by the first id of each.
	Parts map[int64]recordedPart
	// Read is in Unix seconds, and Saved in nanoseconds.
	Read, Saved int64
}

// forget has every part recorded again, which leaves out what is forgotten.
func (s *journalState) forget() {
	for first, part := range s.Parts {
		part.Digest = "forgotten"
		s.Parts[first] = part
	}
}

type recordedPart struct {
	IDs           IDRange
	Digest, Terms string
	// Off says that recording was off, so that the part's tasks were only checked for those to erase.
	Off bool `json:",omitempty"`
}

const (
	// advanceEvery is how many seconds pass before a journal without news is noted.
	advanceEvery = 30
	// partsPerTransaction keeps other writers from waiting long.
	partsPerTransaction = 4
)

func (r *Recorder) recordJournal(ctx context.Context, observation Observation) error {
	j, hasNews := observation.Journal, false
	err := r.config.Store.view(ctx, func(s *site) error {
		isDue := s.isOn() && j.Read.Unix() >= s.Journal.Read+advanceEvery
		hasNews = !s.hasLater(j) && (isDue || len(s.changedParts(j)) > 0 || s.Journal.Read == 0)
		return nil
	})
	for err == nil && hasNews {
		err = r.config.Store.record(ctx, func(rec *recording) error {
			if hasNews = !rec.hasLater(j); !hasNews {
				return nil
			}
			r.declare(rec.site)
			parts := rec.changedParts(j)
			if hasNews = len(parts) > partsPerTransaction; hasNews {
				return rec.recordParts(ctx, j, parts[:partsPerTransaction], r.config.Catalog.History.Kept)
			}
			if err := rec.recordParts(ctx, j, parts, r.config.Catalog.History.Kept); err != nil {
				return err
			}
			return rec.advanceJournal(ctx, observation, r.config.Catalog.History.Kept)
		})
	}
	return err
}

// hasLater says that another process has recorded a later journal. A time in the future is from before the clock was set back.
func (s *site) hasLater(j *Journal) bool {
	return j.Saved.UnixNano() < s.Journal.Saved && s.Journal.Saved <= time.Now().UnixNano()
}

// changedParts includes, with no digest, the recorded parts that have no task left.
func (s *site) changedParts(j *Journal) (changed []JournalPart) {
	left := maps.Clone(s.Journal.Parts)
	for _, part := range j.Parts {
		if left[part.IDs.From] != (recordedPart{part.IDs, part.Digest, j.Terms, !s.isOn()}) {
			changed = append(changed, part)
		}
		delete(left, part.IDs.From)
	}
	for _, part := range left {
		if part.Digest != "" || part.Off && s.isOn() {
			changed = append(changed, JournalPart{IDs: part.IDs, Load: func() []JournalTask { return nil }})
		}
	}
	return changed
}

func (r *recording) recordParts(ctx context.Context, j *Journal, parts []JournalPart, kept []string) error {
	if r.Journal.Parts == nil {
		r.Journal.Parts = map[int64]recordedPart{}
	}
	r.Journal.Saved = j.Saved.UnixNano()
	for _, part := range parts {
		t := telling{recording: r, journal: j, fields: r.fieldSet(kept), sameTerms: r.Journal.Parts[part.IDs.From].Terms == j.Terms}
		if err := t.recordPart(ctx, part); err != nil {
			return err
		}
		r.Journal.Parts[part.IDs.From] = recordedPart{part.IDs, part.Digest, j.Terms, !r.isOn()}
	}
	return nil
}

// advanceJournal notes that every project is known from its beginning, or from what was forgotten, until the journal was read.
func (r *recording) advanceJournal(ctx context.Context, observation Observation, kept []string) error {
	j := observation.Journal
	if !r.isOn() {
		r.Journal.Read = max(r.Journal.Read, 1)
		return nil
	}
	r.Journal.Read = j.Read.Unix()
	when := Moment{From: r.Journal.Read + 1, To: r.Journal.Read + 1}
	for _, observed := range observation.Projects {
		p := r.project(observed.ID)
		p.Name, p.Listed, p.Whole = observed.Name, when, when
		p.First, p.Started = -table.Forever, cmp.Or(p.Started, r.Journal.Read)
		if p.Forgotten != 0 {
			p.First = p.Forgotten + 1
		}
		p.Reads = map[fieldSet]*lastRead{r.fieldSet(kept): {Open: when, Closed: when}}
	}
	return r.saveNames(ctx, j.Names(), true)
}

// telling records the parts of a journal.
type telling struct {
	*recording
	journal *Journal
	fields  fieldSet
	// sameTerms says that the recorded values can be compared with the journal's.
	sameTerms bool
}

func (t telling) recordPart(ctx context.Context, part JournalPart) error {
	recorded, err := t.tasks(ctx, "id BETWEEN ? AND ?", part.IDs.From, part.IDs.To)
	if err != nil {
		return err
	}
	type identity struct {
		id      blueprint.ID
		created int64
	}
	unseen, takenAt := map[identity]*task{}, map[blueprint.ID]int64{}
	for _, known := range recorded {
		unseen[identity{known.id, known.created}] = known
	}
	for _, given := range part.Load() {
		id := identity{given.ID, given.Created}
		known := cmp.Or(unseen[id], &task{id: given.ID, created: given.Created})
		delete(unseen, id)
		takenAt[given.ID] = given.Created
		if given.Unread || !t.isOn() {
			continue
		}
		t.retell(known, given)
		if err := t.saveIfChanged(ctx, known); err != nil {
			return err
		}
	}
	for _, gone := range recorded {
		if unseen[identity{gone.id, gone.created}] == nil || gone.deleted {
			continue
		}
		if err := t.recordGone(ctx, gone, takenAt[gone.id]); err != nil {
			return err
		}
	}
	return nil
}

func (t telling) saveIfChanged(ctx context.Context, known *task) error {
	if data := encodeTask(known); !slices.Equal(data, known.stored) {
		return t.saveTask(ctx, known, data)
	}
	return nil
}

// recordGone ends the past of a task that was deleted, as one must have been whose id another has taken. It erases any other.
func (t telling) recordGone(ctx context.Context, gone *task, takenAt int64) error {
	at := takenAt
	if noticed, deleted := t.journal.Deleted[gone.id.Number()]; deleted {
		at = noticed.Unix()
	}
	if at == 0 {
		t.Epoch, t.written = rand.Text(), true
		return t.deleteTasks(ctx, "key = ?", gone.key)
	}
	if !t.isOn() {
		return nil
	}
	at = max(at, gone.given+1)
	since := min(max(gone.given, t.Journal.Read), at-1)
	gone.lastID++
	gone.events = append(gone.events, event{id: gone.lastID, project: gone.project, kind: Deleted, field: noField, since: since, at: at})
	gone.deleted, gone.given = true, at
	for i := range gone.known {
		gone.known[i].To, gone.known[i].follows = since, 0
	}
	return t.saveIfChanged(ctx, gone)
}
