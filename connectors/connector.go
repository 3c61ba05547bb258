// Package connectors declares what Graft needs of an app. Each app is one folder below it.
package connectors

import (
	"context"
	"time"

	"graft/blueprint"
	"graft/engine/table"
	"graft/engine/view"
)

// Source reads one account of one app. Any number of goroutines and processes may share its cache.
type Source interface {
	Catalog() *blueprint.Catalog
	// Read answers at once from what is kept, without calling the app. What is not
	// kept yet is named in the snapshot's Loading, or marked Unread.
	Read(ctx context.Context, need Need) (*Reading, error)
	// Sync calls the app until need is as fresh as asked or ctx ends. What it has read is kept
	// either way, so the next call, in any process, goes on from there.
	Sync(ctx context.Context, need Need, freshness Freshness) error
}

// Need is the data that a view depends on.
type Need struct {
	// Fields lists what the plan reads, under the entity names it uses, subsets included.
	Fields []table.FieldName
	// Demand is what the last evaluation touched of the on-demand fields.
	Demand table.Demand
	// Page is where the viewer is. What it shows is refreshed first and most often.
	Page view.Page
	// PageOnly says that no record outside Page's scope is read.
	PageOnly bool
	// ForOthers says that the page's other members will read the view. It leaves out what only some of them may see.
	ForOthers bool
	// Reread has, by entity, the ids of the records that a Sync with that freshness reads again.
	Reread map[string][]blueprint.ID
	// RereadSince, if set, spares whatever has been read since then.
	RereadSince time.Time
	// StatusOnly says that Read may leave the snapshot's tables out, since only how old and how whole they are is wanted.
	// The reading's Version must still differ whenever those tables would.
	StatusOnly bool
}

// Freshness is how new a caller wants its data.
type Freshness int

const (
	// Poll is for each poll of an open view. It reads what is missing or was just written, then what is due
	// within the budget that all processes share, and returns at once when nothing is due.
	Poll Freshness = iota
	// Recent refreshes whatever is older than a minute or was just written, demanded details included.
	Recent
	// Anew reads everything again, demanded details included. Any other detail is read again by the next Recent that demands it.
	Anew
	// Reread reads Need.Reread again, with whatever is missing or known to have changed. It fails if one of them cannot be read.
	Reread
)

// Reading is a snapshot with what is known of its age.
type Reading struct {
	Snapshot *table.Snapshot
	// Version differs whenever the snapshot does.
	Version string
	// Access differs whenever what the person may see does. Under the same one, a busy server may go on showing an older view for a while.
	// It is empty if none may stand in, as just after the person has written.
	Access string
	// AsOf is when the oldest part of the snapshot was read, demanded details included; zero before the first read.
	AsOf time.Time
	// Checked is when the app was last asked what had changed. An open view's parts are read in rotation,
	// so AsOf can be minutes earlier while all is well. Zero means the same as AsOf.
	Checked time.Time
	// Answered is when the app last answered any process, which tells a long Sync from one that hangs. It may be zero.
	Answered time.Time
	// Trouble is why the last Sync, in any process, failed; empty when it did not.
	Trouble string
	// Warning tells of a fault in the set-up that the owner should mend, though the data is right. It is usually nil.
	Warning *blueprint.Message
	// Refused names those of the snapshot's gaps that are no failure: the app does not let this user read them.
	Refused []string
	// Progress is nil unless something needed is still unread.
	Progress *view.Progress
}
