// Package download streams the archive that a request of the page protocol asks for, in place of its JSON reply.
package download

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"graft/internal/api/page"
)

const (
	// stallLimit is how long a browser may take over each piece, after which it no longer holds a file in memory.
	stallLimit = time.Minute
	pieceBytes = 64 << 10
)

// Response is the answer to one request, which becomes an archive once a byte of that is written.
type Response struct {
	w     http.ResponseWriter
	name  string
	begun bool
}

// Allow gives the context under which to handle a request that may ask for an archive.
func Allow(ctx context.Context, w http.ResponseWriter) (context.Context, *Response) {
	response := &Response{w: w}
	return page.Streaming(ctx, func(name string) io.Writer {
		response.name = name
		return response
	}), response
}

func (r *Response) Write(data []byte) (written int, err error) {
	if !r.begun {
		r.begun = true
		header := r.w.Header()
		header.Set("Content-Type", "application/zip")
		header.Set("Content-Disposition", "attachment; filename*=UTF-8''"+url.PathEscape(r.name))
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Accel-Buffering", "no") // or nginx would gather it on its disk
	}
	control := http.NewResponseController(r.w)
	defer control.SetWriteDeadline(time.Time{}) //nolint:errcheck // as below
	for written < len(data) && err == nil {
		_ = control.SetWriteDeadline(time.Now().Add(stallLimit)) // a writer without deadlines is no connection
		var n int
		n, err = r.w.Write(data[written:min(written+pieceBytes, len(data))])
		written += n
	}
	return written, err
}

// End says whether the answer was an archive. If that failed midway, the reply follows on a last line, where the archive's end would be.
func (r *Response) End(reply page.Reply) (answered bool) {
	if r.begun && reply.Error != "" {
		encoded, _ := json.Marshal(reply)                // it is only texts
		_, _ = r.Write(append([]byte("\n"), encoded...)) // it fails only when the page has gone
	}
	return r.begun
}
