package service

import "time"

const (
	// staleAfter is how long a view may go unchecked before it is marked stale. An open view is checked every few seconds.
	staleAfter = 90 * time.Second
	// silenceLimit is how long a silent app may hold back a view that the cache could already give,
	// and refreshLimit how long an app may that keeps answering.
	silenceLimit = 15 * time.Second
	refreshLimit = time.Minute
	// progressEvery is how often a refresh reports how far it is.
	progressEvery = 500 * time.Millisecond
	// maxDemandRounds bounds one evaluation while other processes keep changing the cache.
	maxDemandRounds = 3
	// maxIntents bounds the edits of one draft; each is checked against a view of its own.
	maxIntents = 500
)
