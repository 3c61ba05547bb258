package proxy

import "time"

const (
	// credentialLifetime is how long a page's credential lasts. The page renews it half-way.
	credentialLifetime = 5 * time.Minute
	// statusTimeout bounds the question of whether a login is finished.
	statusTimeout = 15 * time.Second
	// statusTries and statusPause bound how often it is asked while the app answers with a server error.
	statusTries = 4
	statusPause = 100 * time.Millisecond
	// maxFirstPageBytes bounds a session's first page, which is held back until it ends.
	maxFirstPageBytes = 32 << 20
	// maxHeaderBytes bounds the start of a page that is held back while its header is read.
	// A header may list every project.
	maxHeaderBytes = 4 << 20
	// maxCookieBytes bounds the value of one cookie. A browser drops one that passes 4,096 bytes with its name.
	maxCookieBytes = 3800
	// longCookieSeconds is the longest that browsers keep a cookie. The app ends a login by its own clock.
	longCookieSeconds = 400 * 24 * 60 * 60
	// maxStatusBytes bounds what is read of the answer about a login.
	maxStatusBytes = 1 << 10
)
