package cache

// What one process keeps in memory. The snapshot in use stays whatever its size.
const (
	maxSnapshots    = 32
	maxSnapshotRows = 1_100_000
)
