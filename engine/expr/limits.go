package expr

// The limits of one expression. A step is about one value read or worked out.
const (
	MaxLength      = 2_000 // characters
	MaxNesting     = 100
	MaxSteps       = 150_000_000
	MaxItems       = 4_000_000 // in the lists of all rows together
	MaxTexts       = 1_000_000 // different ones, built by one function
	MaxSeries      = 4_000     // periods in one series of dates
	MaxSearchWords = 32
	maxArguments   = 8
)

// overhead is the steps charged for any operation, so that one on no rows is not free.
const overhead = 256

// The limits of one view.
const (
	MaxViewSteps = 600_000_000
	MaxHeld      = 32_000_000  // values in memory at once
	MaxTextBytes = 100_000_000 // of text built
)

// The limits of what one view shows, in all its widgets. Only an export or a report comes near them.
const (
	MaxShownRows  = 250_000
	MaxShownCells = 2_000_000 // a list's items and the parts of Markdown count too
	MaxShownBytes = 64_000_000
)

// What showing costs in steps.
const (
	rowSteps  = 200
	cellSteps = 50
)

// A view is modest until it takes more than these.
const (
	modestSteps = 10_000_000
	modestHeld  = MaxHeld / 16
)
