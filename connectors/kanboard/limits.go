package kanboard

import "time"

// What Diagnose may spend, and what it warns of.
const (
	doctorTries   = 3 // timings of each size
	doctorBatch   = 4
	doctorReading = 10 * time.Second
	// costlyCall is well above a call without a password hash (2 ms) and below one with (60 ms or more).
	costlyCall  = 25 * time.Millisecond
	skewedClock = 2 * time.Minute
)
