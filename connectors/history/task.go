package history

import "graft/blueprint"

// task is one row of history_tasks: what was seen of a task, and the past that follows from it.
type task struct {
	key     Key
	id      blueprint.ID
	created int64
	project blueprint.ID

	creator blueprint.ID
	deleted bool
	// missing says that the last read of its project did not find it.
	missing bool
	values  []Value // by field
	events  []event
	known   []knownSpan
	hours   []TimeEntry
	// lastID is the highest number that one of its events or time entries has had.
	lastID int64

	// given is the time until which its past came ready-made, through Store.Add. No evidence changes that part.
	given int64
	// bornWatched says that it was created after a read of its project.
	bornWatched bool
	evidence    []sighting

	// stored is its data as it was read, and changed says that it is to be derived and saved.
	stored  []byte
	changed bool
}

// event is an Event as it is stored. Its id counts within the task.
type event struct {
	id            int64
	project       blueprint.ID
	kind          Kind
	field         int // noField unless a field changed
	before, after Value
	since, at     int64
	by            blueprint.ID
	audience      string
}

const noField = -1

// idsPerTask keeps the ids of different tasks' events apart.
const idsPerTask = 1 << 20

// period has both ends included.
type period struct{ From, To int64 }

// knownSpan is a Span of one task as it is stored.
type knownSpan struct {
	period
	fields fieldSet
	// follows is the fields of the reads that lengthen it, in the task's project. It is zero once the span has ended.
	follows fieldSet
	// closed says that only reads of all tasks lengthen it.
	closed bool
}

// sightingKind is the sort of evidence that a sighting is.
type sightingKind uint8

const (
	seen     sightingKind = iota // a read found the task
	notYet                       // a read did not find it, and it came later
	absent                       // a read no longer found it
	reported                     // the app's feed, or an import, tells of a change
	logged                       // an import tells of hours worked
)

// fate is what became of a task that a read no longer found.
type fate uint8

const (
	undecided fate = iota
	wasDeleted
	wentOutOfSight // to a project that cannot be read
)

// sighting is one piece of evidence about a task. It held at some moment of its period.
type sighting struct {
	period
	kind    sightingKind
	project blueprint.ID
	// order is an entry's number in the feed, or else when the read began on this machine's clock.
	order int64
	// values and stamps are by field. See Snapshot.
	values []Value
	stamps []int64

	// Of a read:
	fields fieldSet
	// last is the latest read that found the same. While running, that is the project's last read, and is not stored here.
	last      period
	lastOrder int64
	running   bool
	// Of an absence:
	whole bool  // closed tasks were read too
	ended int64 // on this machine's clock
	fate  fate

	// Of an entry, as in Entry:
	event            Kind
	by               blueprint.ID
	audience         string
	changed, touched fieldSet
	before           []Value
	stampsBefore     []int64
	complete         int64
	part             int64
	newPart          bool
	hours            float64
}

// idTaken is the order of an absence that no read found: the task's id, or its project's, has gone to another. It is the last of its second.
const idTaken = forever
