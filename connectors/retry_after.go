package connectors

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// RetryAfter gives the wait that a reply asks for, as a number of seconds or as a moment on the server's clock.
// It is zero if there is none. It may be years, so the caller sets a limit.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}
