package bridge

import "time"

const (
	// MaxRequestBytes holds the largest draft of changes, or an imported feature, several times over.
	MaxRequestBytes = 4 << 20
	// deadline leaves a write that is in flight time to end before the plugin gives the process up.
	deadline = 90 * time.Second
)
