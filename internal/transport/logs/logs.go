// Package logs writes a team server's log: one JSON object a line, with no secret and nobody's text.
package logs

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	// queuedLines is how many lines may wait for a stream that has stalled. More are dropped.
	queuedLines = 1024
	// flushTimeout bounds the wait for such a stream as the server stops.
	flushTimeout = 2 * time.Second
)

// Log never makes its caller wait, since a full pipe or disk must not hold up a request.
// It writes an error, a panic or any other value that is not a number or a text as its kind alone.
// So pass as text only what Graft itself made, such as a member's key.
type Log struct {
	*slog.Logger
	queue *queue
}

// New starts a log. Flush it before the process ends.
func New(stream io.Writer) Log {
	q := &queue{lines: make(chan line, queuedLines)}
	go q.copyTo(stream)
	return Log{Logger: slog.New(slog.NewJSONHandler(q, &slog.HandlerOptions{ReplaceAttr: withoutText})), queue: q}
}

// Dropped counts the lines that the stream did not take.
func (l Log) Dropped() int64 { return l.queue.dropped.Load() }

// Flush waits briefly for the lines so far to be written.
func (l Log) Flush() {
	written, timeout := make(chan struct{}), time.After(flushTimeout)
	select {
	case l.queue.lines <- line{written: written}:
	case <-timeout:
		return
	}
	select {
	case <-written:
	case <-timeout:
	}
}

func withoutText(groups []string, attribute slog.Attr) slog.Attr {
	isLevel := groups == nil && attribute.Key == slog.LevelKey
	if attribute.Key == "panic" || attribute.Value.Kind() == slog.KindAny && !isLevel {
		return slog.String(attribute.Key, kindOf(attribute.Value.Any()))
	}
	return attribute
}

type queue struct {
	lines   chan line
	dropped atomic.Int64
}

// line is text to write, or else a mark whose channel is closed when its turn comes.
type line struct {
	text    []byte
	written chan struct{}
}

var errFull = errors.New("the log's stream has stalled")

func (q *queue) Write(text []byte) (int, error) {
	select {
	case q.lines <- line{text: bytes.Clone(text)}:
		return len(text), nil
	default:
		q.dropped.Add(1)
		return 0, errFull
	}
}

func (q *queue) copyTo(stream io.Writer) {
	for next := range q.lines {
		if next.written != nil {
			close(next.written)
		} else if _, err := stream.Write(next.text); err != nil {
			q.dropped.Add(1)
		}
	}
}
