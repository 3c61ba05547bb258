package page

import "time"

const (
	// MaxRequestBytes bounds a request. The largest real one is a draft of 500 comments.
	MaxRequestBytes = 2 << 20
	// MaxViewBytes bounds one view in a reply.
	MaxViewBytes = 8 << 20
	// MaxViews bounds the views that one request asks for. A page with more asks several times.
	MaxViews = 32
	// MaxLocations bounds the places that one request asks about.
	MaxLocations = 16
	// MaxCards bounds the cards of one board.
	MaxCards = 20_000
	// MaxFollowed bounds the reviews that one request asks about.
	MaxFollowed = 100

	// exportWait bounds the refresh before a CSV is written, or a view is printed.
	exportWait = 10 * time.Second
)
