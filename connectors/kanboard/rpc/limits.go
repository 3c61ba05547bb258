package rpc

import "time"

const (
	// Parallel is how many requests may be in flight to one server, across all processes.
	Parallel = 2
	// defaultTimeout bounds a request from its start to the end of its reply.
	defaultTimeout = 30 * time.Second
	// maxReplyBytes holds about 120,000 tasks of one project.
	maxReplyBytes = 128 << 20
	// maxPageBytes is how much of the login page is read.
	maxPageBytes = 1 << 20
	// maxUnanswered is how many tries of unproven credentials may end with no reply.
	// Kanboard locks the account at the seventh failure, whether or not its answer arrives.
	maxUnanswered = 3
	// maxQuoted is how many characters of a server's own words an error repeats.
	maxQuoted = 200
)
