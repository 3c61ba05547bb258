package browsertest

import "time"

const (
	// patience bounds one step. It is long, since a loaded machine must not fail a test.
	patience = 60 * time.Second
	// retryEvery is how often a condition is tried.
	retryEvery = 25 * time.Millisecond
	// maxAims is how often a click is tried on an element that moves.
	maxAims = 10
	// Two clicks within this time and this many pixels, the width of a button, may be taken for one.
	doubleClickTime  = 550 * time.Millisecond
	doubleClickReach = 40

	wideWidth   = 1280
	narrowWidth = 400
	height      = 900
)
