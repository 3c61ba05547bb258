package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte //nolint:unused // only the collector reads it

// paceCollector lets garbage grow to 24 MB plus a quarter of what is in use. Go's own pace, as much again as is in use,
// doubles the memory of a large account and makes a small one's command collect many times.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 96<<20)
		debug.SetGCPercent(25)
	}
}
