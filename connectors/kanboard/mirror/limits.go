package mirror

import "time"

// An open view may cost Kanboard 20 calls a minute while nothing changes: at most 9 polls and 11 other calls.
const (
	pollEvery = 7 * time.Second
	// budgetWindow is a minute, and a little more for the time a request takes to arrive.
	budgetWindow = 62 * time.Second
	budgetCalls  = 11
	// focusCalls of the budget are kept for the project last in focus.
	focusCalls = 2
	// taskCalls re-read other projects' tasks, so 30 projects take a little over five minutes.
	taskCalls = 6
	// sideCalls re-read everything else. They also take what the tasks leave.
	sideCalls = 3
)

// How old something must be before the budget is spent on it.
const (
	focusAge = 40 * time.Second
	taskAge  = time.Minute
	feedAge  = time.Minute
	sideAge  = 2 * time.Minute
)

// A view that opens on a part older than its lifetime reads it at once, outside the budget. After that, rotation
// takes first whatever is nearest the end of its lifetime. Lifetimes grow with the number of things that take turns.
const (
	minTaskLifetime    = 15 * time.Minute
	taskLifetimeEach   = 30 * time.Second // per project
	minSideLifetime    = 30 * time.Minute
	sideLifetimeEach   = 5 * time.Minute // per project
	detailLifetimeEach = 2 * time.Minute // per detail that the view uses
	onScreenPrecedence = 10              // how many times sooner a project on screen gets its turn
)

// recentAge is how old a command or tool lets anything be, where reading it all again is quick enough.
const recentAge = time.Minute

const (
	// settleSeconds covers stamps that count whole seconds: a read this close to one may precede a second edit.
	settleSeconds = 2
	// An open view says again what it wants every watcherRenewal, and is forgotten after watcherLifetime.
	watcherRenewal  = 30 * time.Second
	watcherLifetime = 75 * time.Second
	// focusAbsence is how long a project must be off screen for its return to count as taking the focus.
	focusAbsence = 10 * time.Second
	// closedLifetime is how long closed tasks go on being read after a view last wanted them.
	closedLifetime = time.Hour
	// maxSought is how many pages are remembered whose project or task had to be looked for.
	maxSought = 100
)

const (
	// turnLength is how long a process goes on starting requests before it gives way to another.
	turnLength = 2 * time.Second
	// commitEvery is how often a long turn shows its progress to the others.
	commitEvery = time.Second
	// A request takes about requestLength, so that a write never waits long, and holds at most so many calls.
	requestLength   = 400 * time.Millisecond
	maxBatch        = 50
	maxBulkyBatch   = 4
	assumedCallCost = 100 * time.Millisecond
	// Lean reads are for at least so many projects, and must take at most this share of a full read's time:
	// a later view may need the rest, and then they are wasted.
	minLeanProjects = 40
	maxLeanShare    = 0.8
	// maxRuns is how often one Sync reads a part that keeps changing.
	maxRuns = 3
)

const (
	// A request is taken to hang once it has taken hangFactor times as long as expected, and at least minHang.
	hangFactor = 5
	minHang    = 4 * time.Second
	// A part whose failure took slowFailure or more to come is left alone for failureRest.
	// It gets the client's whole timeout once in patientEvery, in case it is only slow.
	slowFailure  = 2 * time.Second
	failureRest  = 30 * time.Second
	patientEvery = 10 * time.Minute
)

// Reading a project in parts.
const (
	spanDivisions = 8    // of a span of days that is too large
	tasksPerSpan  = 5000 // when small spans are joined for the next read
	// largeReadSpacing is how many times the length of such a read an open view lets pass before the next.
	largeReadSpacing = 5
	// splitLifetime is how long a failure of a whole read is remembered, and how long an unfinished read can be gone on with.
	splitLifetime = 15 * time.Minute
	idsPerSearch  = 900 // SQLite allows a condition 1,000 terms
	// A search by id ends maxIDGap after the last task that it found, or at maxScannedID if it has found none.
	maxIDGap     = 20_000
	maxScannedID = 2_000_000
)
