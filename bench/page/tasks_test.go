package page

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"
	"github.com/chromedp/chromedp"

	"graft/internal/testkit/browsertest"
)

type thread struct{ PID, TID int }

type traceEvent struct {
	thread
	Name string
	Dur  float64 // microseconds
	Args struct{ Name string }
}

// longestTask gives the milliseconds of the longest task on the page's main thread, from Chromium's trace.
// It lets the page rest before and after the work.
func longestTask(b *testing.B, browser *browsertest.Page, work func()) float64 {
	var events []traceEvent
	complete := make(chan struct{})
	ctx, stop := context.WithCancel(browser.Context())
	defer stop()
	err := chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *tracing.EventDataCollected:
			for _, written := range e.Value {
				var read traceEvent
				if err := json.Unmarshal(written, &read); err != nil {
					b.Error(err)
				}
				events = append(events, read)
			}
		case *tracing.EventTracingComplete:
			close(complete)
		}
	})
	if err != nil {
		b.Fatal(err)
	}
	browser.Exec(`rest()`)
	config := &tracing.TraceConfig{IncludedCategories: []string{"disabled-by-default-devtools.timeline", "__metadata"}}
	browsertest.Call(browser, tracing.Start, tracing.StartParams{TraceConfig: config})
	work()
	browser.Exec(`rest()`)
	browsertest.Call(browser, tracing.End, cdp.Empty{})
	<-complete

	isMain, longest := map[thread]bool{}, 0.0
	for _, e := range events {
		if e.Name == "thread_name" && e.Args.Name == "CrRendererMain" {
			isMain[e.thread] = true
		}
	}
	for _, e := range events {
		if e.Name == "RunTask" && isMain[e.thread] {
			longest = max(longest, e.Dur/1e3)
		}
	}
	if longest == 0 {
		b.Fatal("the trace has no task of the page")
	}
	return longest
}
