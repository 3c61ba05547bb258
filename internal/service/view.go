package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
)

const (
	// staleAfter is how long a view may go unchecked before it is marked stale. An open view is checked every few seconds.
	staleAfter = 90 * time.Second
	// maxRetries bounds how often one view is evaluated again while other processes keep changing the cache.
	maxRetries = 3
)

// ViewRequest says who views a feature, where, and how much of it. Its fields are engine.Input's.
type ViewRequest struct {
	Place  string
	Page   view.Page
	Viewer view.Viewer
	Cards  []int64
	Hidden []int64
	Only   string
	Limit  int
	Offset int
	Strict bool
	Warn   bool

	Unsaved view.Entries
	Locked  *engine.Locked

	// ForOthers is as in connectors.Need.
	ForOthers bool `json:",omitempty"`
}

// AllRows is the Limit that leaves nothing out.
const AllRows = -1

// ViewResult is the answer to a request.
type ViewResult struct {
	view.View
	// Rows is the answer to a Query.
	Rows view.Widget `json:"-"`
	// BlueprintWarnings are what is probably a mistake in the blueprint, if the request asked to be warned.
	BlueprintWarnings blueprint.Problems `json:"-"`
	// Errors are the widgets that fail, likewise.
	Errors blueprint.Problems `json:"-"`
	// Watches is set only by publishing.
	Watches []WatchPreview `json:"-"`
	Timings Timings        `json:"timings"`

	output output
}

// Timings is where a request's time went. It is not part of the view.
type Timings struct {
	SyncMS     float64 `json:"sync_ms"`
	EvaluateMS float64 `json:"evaluate_ms"`
}

// Whole says that nothing is waiting for data.
func (r *ViewResult) Whole() bool {
	loading := func(w view.Widget) bool { return w.State == view.Loading }
	return !loading(r.Rows) && !slices.ContainsFunc(r.Widgets, loading) && (r.Draft == nil || !r.Draft.Loading)
}

// Version digests all of the view but its age, which moves at every check of the app. It also gives the size of the view's JSON.
func (r *ViewResult) Version() (version string, size int, err error) {
	encoded, err := r.output.encoded()
	sum := sha256.Sum256(fmt.Appendln(encoded.digest[:], r.Stale, r.Progress, r.Trouble))
	return fmt.Sprintf("%x", sum[:12]), encoded.size, err
}

// output is what the engine gave, which says nothing of the data's age.
type output struct {
	engine.Output
	// encoded encodes the view once, however many polls ask.
	encoded func() (encodedView, error)
	// standIn is nil unless the output may be given for newer data for a while.
	standIn *atomic.Pointer[standIn]
}

type encodedView struct {
	digest [sha256.Size]byte
	size   int
}

func evaluateView(ctx context.Context, plan *engine.Plan, input engine.Input) (output, error) {
	evaluated, err := withPermit(ctx, input, plan.Evaluate)
	return output{evaluated, sync.OnceValues(func() (encodedView, error) {
		encoded, err := json.Marshal(evaluated.View)
		return encodedView{sha256.Sum256(encoded), len(encoded)}, err
	}), new(atomic.Pointer[standIn])}, err
}

// View answers at once from the cached data, without calling the app. If nothing that the view depends on
// has changed since the last call, it is not evaluated again, so callers share its widgets and must not change them.
func (f *Feature) View(ctx context.Context, request ViewRequest) (*ViewResult, error) {
	return f.cachedEvaluation(request).view(ctx)
}

func (e evaluation) view(ctx context.Context) (*ViewResult, error) {
	var out output
	var took time.Duration
	retries, cache, name := 0, &e.service.views, e.cacheName
	if e.draft != nil {
		cache, name = &e.service.drafts.views, name+e.draft.digest()
	}
	evaluate := func(ctx context.Context, input engine.Input, version string) (_ table.Demand, err error) {
		started := time.Now()
		if e.cacheName == "" {
			out, err = evaluateView(ctx, e.plan, input)
		} else { // a retry has an entry of its own, since an app may give another snapshot once the details are named
			out, err = cache.evaluate(ctx, fmt.Sprint(name, retries), e.plan, input, version)
		}
		took = time.Since(started)
		return out.Demand, err
	}
	// Nothing is fetched, but reading again with the details named gives their age too.
	retry := func(connectors.Need, bool) (bool, error) {
		retries++
		return retries <= maxRetries, nil
	}
	out, reading, err := e.lookUp(ctx, func() string { return fmt.Sprint(name, retries) }, retry)
	if errors.Is(err, errNotCached) {
		retries = 0
		started := time.Now()
		if reading, err = e.repeat(ctx, evaluate, retry); err == nil {
			out.letStandIn(reading, time.Since(started))
		}
	}
	if err != nil {
		return nil, err
	}
	result := &ViewResult{View: out.View, Rows: out.Rows, BlueprintWarnings: out.Warnings, Errors: out.Errors, output: out}
	result.Timings.EvaluateMS = milliseconds(took)
	result.AsOf, result.Trouble, result.Progress = instant(reading.AsOf, zoneOf(reading.Snapshot)), e.service.withoutPaths(reading.Trouble), reading.Progress
	result.Stale = result.AsOf != nil && unchecked(reading)
	wordTrouble(ctx, &result.View)
	if reading.Warning != nil {
		result.Warnings = append([]string{reading.Warning.Text}, result.Warnings...)
	}
	return result, nil
}

func zoneOf(snapshot *table.Snapshot) *time.Location { return cmp.Or(snapshot.Zone, time.UTC) }

// unchecked says that the app has not been asked for changes as lately as it is for an open view.
func unchecked(reading *connectors.Reading) bool {
	return time.Since(cmp.Or(reading.Checked, reading.AsOf)) > staleAfter
}

func instant(t time.Time, zone *time.Location) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second).In(zone))
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// CSV writes every row of one widget, after a refresh. It gives the view too, whose age and gaps the caller must show.
func (f *Feature) CSV(ctx context.Context, out io.Writer, request ViewRequest, widget string, refresh Refresh) (*ViewResult, error) {
	request.Only, request.Limit = widget, AllRows
	result, err := f.Show(ctx, request, refresh)
	if err != nil {
		return nil, err
	}
	if len(result.Widgets) == 0 {
		return nil, fmt.Errorf("%s does not show a widget %q here", cmp.Or(f.ID, "the blueprint"), widget)
	}
	return result, WordingFor(ctx).CSV(out, result.Widgets[0])
}
