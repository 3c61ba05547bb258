package hermes

import "time"

const (
	// refreshEvery is how often an open view reads the home again.
	refreshEvery = 5 * time.Second
	// busyTimeout is how long a read waits for Hermes to finish a write.
	busyTimeout = 2 * time.Second
	// messageWindow is how long after its last activity a conversation's messages are still read.
	messageWindow = 30 * 24 * time.Hour
	// unleasedSilence is how long a turn that holds no lease may be silent before it counts as dead.
	unleasedSilence = 30 * time.Minute
	// overdueAfter allows for Hermes' scheduler, which looks for due jobs once a minute.
	overdueAfter = 5 * time.Minute
	// maxExcerpt is the most characters shown of a message, command or error.
	maxExcerpt = 240
)
