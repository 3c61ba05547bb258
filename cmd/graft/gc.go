package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is enough memory for most commands to end without collecting garbage at all.
	firstCollection = 96 << 20
	// Go's own 100 lets garbage grow as large as the memory in use, which doubles what a large account needs.
	gcPercent = 25
)

// tuneGC sets when garbage is collected, unless the user has.
func tuneGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The first collection frees this object.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(gcPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}
