package owner

import "time"

const (
	// MaxRequestBytes bounds one request. The largest are an import and a long note with the text it replaces.
	MaxRequestBytes = 1 << 20
	// historyPage is how many past reviews one reply lists.
	historyPage = 30
	// maxOpenListed is how many open reviews the overview lists: far more than may be pending at once.
	maxOpenListed = 200
	// applyStep is how long one OpApply goes on starting writes.
	applyStep = 2 * time.Second

	maxProofBytes = 1 << 10
	proofTimeout  = 3 * time.Second
)
