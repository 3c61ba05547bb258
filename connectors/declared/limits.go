package declared

import (
	"strconv"
	"time"

	"graft/blueprint"
)

const (
	// maxBytes bounds a file, and one reply.
	maxBytes = 32 << 20
	// maxRows, maxKeptBytes and maxRequests bound one read of one entity. What lies beyond them is a gap.
	maxRows      = 100_000
	maxKeptBytes = 128 << 20
	maxRequests  = 1000
	// parallelRequests is how many rows of a parent are asked about at once.
	parallelRequests = 4

	requestTimeout = 20 * time.Second
	// startTimeout leaves a command such as npx the time to fetch its server.
	startTimeout = time.Minute
)

func tooLarge(source string) error {
	return blueprint.Say("What {source} holds is larger than {n} MB, which is the most that Graft reads at once.", "source", source, "n", strconv.Itoa(maxBytes>>20)).Err()
}
