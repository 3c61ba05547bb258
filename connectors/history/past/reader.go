// Package past turns recorded history into what blueprints read: events, stays, time entries, and tasks as they stood.
// It serves any connector that calls Declare on its catalog, and passes its reads through a Reader.
package past

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/engine/table"
	"graft/internal/xslices"
)

const (
	// format changes with the shape of any kept file. Files of another format are not seen.
	format = "1"
	// currentFor is how long after the app was last asked its history counts as reaching the present.
	currentFor = 10 * time.Minute
	// maxSnapshotRows lets a few views of a million events stay built.
	maxSnapshotRows = 4_000_000
	// sharedShare is the part of that which a Reader keeps that many people share. Their views are mostly kept whole instead.
	sharedShare = 4
)

// DoneRule says whether a project's column of that name counts as done.
type DoneRule func(project blueprint.ID, column string) bool

// Present is an app's data as it is now, with what only its connector knows.
type Present struct {
	*connectors.Reading
	// DoneRule is asked only for a view that needs it.
	DoneRule func() DoneRule
	// Audiences has those of history.Event that the account belongs to.
	Audiences []string
	// Without, if set, names a kept truth. The whole past of a task of which that was last true is left out.
	Without string
	// Viewer tells apart the people who share one Reader. OwnRule says that their DoneRule may differ from the others'.
	Viewer  string
	OwnRule bool
}

// Options is what a Reader needs.
type Options struct {
	Store   history.Store
	Catalog *blueprint.Catalog
	// CacheDir may be deleted at any time.
	CacheDir string
	// Shared says that many people read through it.
	Shared bool
	Now    func() time.Time
}

// Reader adds history to an app's present. Any number of goroutines and processes may share its files.
type Reader struct {
	Options
	kept      []blueprint.Field
	dir       cache.Dir
	snapshots cache.Snapshots

	// A view of finished has a lock and snapshots of its own, so that it never waits for one of the whole history.
	finishing sync.Mutex
	finishes  map[string]*finishes // by viewer
	corrected cache.Snapshots

	mu      sync.Mutex
	blocks  blocks
	archive *archive // nil until it is needed
	stamp   stamp
	watched *watched
	// version is that of the archive, and checked that of the store when it was last compared.
	version, checked string
	// read is when the app was last asked, and current says that its history therefore reaches the present.
	read    int64
	current bool
}

// NewReader touches no file yet.
func NewReader(options Options) *Reader {
	tasks, _ := options.Catalog.Entity(tasksEntity)
	r := &Reader{Options: options, kept: xslices.Filter(tasks.Fields, func(f blueprint.Field) bool { return slices.Contains(options.Catalog.History.Kept, f.Name) })}
	name := cache.Digest(fmt.Append(nil, format, options.Store.Site, options.Catalog.History.Kept))
	r.dir = cache.Dir(options.CacheDir).Sub(history.CacheFolder).Sub(name)
	r.blocks = blocks{store: options.Store, dir: r.dir.Sub("blocks"), kept: r.kept}
	r.snapshots.MaxRows, r.read, r.current = maxSnapshotRows, options.Now().Unix(), true
	r.finishes = map[string]*finishes{}
	if options.Shared {
		r.snapshots.MaxRows, r.corrected.MaxRows = maxSnapshotRows/sharedShare, maxSnapshotRows/sharedShare/sharedShare
	}
	return r
}

func isTasks(catalog *blueprint.Catalog, name string) bool {
	entity, ok := catalog.Stored(name)
	return ok && entity.Name == tasksEntity
}

// isRecorded says whether only history has a field.
func (r *Reader) isRecorded(name table.FieldName) bool {
	entity, ok := r.Catalog.Stored(name.Entity)
	if !ok {
		return false
	}
	f, ok := entity.Field(name.Field)
	return entity.Recorded != nil || entity.Name == pastEntity || ok && f.Recorded
}

// UsesHistory says whether a view reads the past.
func (r *Reader) UsesHistory(need connectors.Need) bool {
	return slices.ContainsFunc(need.Fields, r.isRecorded)
}

// usesFinished says whether a view reads when tasks became done, which history corrects.
func (r *Reader) usesFinished(need connectors.Need) bool {
	return slices.ContainsFunc(need.Fields, func(name table.FieldName) bool { return name.Field == finishedField && isTasks(r.Catalog, name.Entity) })
}

// ofPresent gives what must be read from the app itself to meet a need.
func (r *Reader) ofPresent(ctx context.Context, need connectors.Need) (connectors.Need, error) {
	if !r.UsesHistory(need) {
		return need, nil
	}
	columns := target(r.Catalog, columnField)
	fields := []table.FieldName{{Entity: tasksEntity}, {Entity: tasksEntity, Field: projectField}, {Entity: target(r.Catalog, projectField)},
		{Entity: columns}, {Entity: columns, Field: positionField}, {Entity: columns, Field: doneField}}
	written := slices.ContainsFunc(need.Fields, func(name table.FieldName) bool { return name.Entity == Events && slices.Contains(sides, name.Field) })
	for _, f := range r.kept {
		if f.Type.Entity != "" && (written || slices.Contains(need.Fields, table.FieldName{Entity: f.Type.Entity, Field: "id"})) {
			fields = append(fields, table.FieldName{Entity: f.Type.Entity})
		}
	}
	for _, f := range r.kept { // what is read only on demand is recorded only then
		if f.OnDemand && (slices.Contains(need.Fields, table.FieldName{Entity: Events}) || slices.Contains(need.Fields, table.FieldName{Entity: pastEntity, Field: f.Name})) {
			fields = append(fields, table.FieldName{Entity: tasksEntity, Field: f.Name})
		}
	}
	need.Fields = append(slices.DeleteFunc(slices.Clone(need.Fields), r.isRecorded), fields...)
	// The page's other members may not be in the project that a task came from.
	if !need.PageOnly || need.Page[projectField] == 0 || need.ForOthers {
		return need, nil
	}
	moved, err := r.hasMoves(ctx, blueprint.NumberID(need.Page[projectField]))
	need.PageOnly = !moved
	return need, err
}

// hasMoves says whether a task has moved into a project or out of it. The project's own records then do not tell its whole past.
func (r *Reader) hasMoves(ctx context.Context, project blueprint.ID) (bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.update(ctx); err != nil {
		return false, err
	}
	if err := r.load(ctx); err != nil {
		return false, err
	}
	return r.archive.crossed()[idWord(project)], nil
}

// Read implements connectors.Source.Read, for a connector that can read its present.
func (r *Reader) Read(ctx context.Context, need connectors.Need, readPresent func(context.Context, connectors.Need) (Present, error)) (*connectors.Reading, error) {
	kept := context.WithoutCancel(ctx) // what is kept is given even when time has run out
	ofPresent, err := r.ofPresent(kept, need)
	if err != nil {
		return nil, err
	}
	present, err := readPresent(ctx, ofPresent)
	if err != nil || !r.UsesHistory(need) && !r.usesFinished(need) {
		return present.Reading, err
	}
	reading := *present.Reading
	if len(reading.Snapshot.Loading) > 0 {
		snapshot := *reading.Snapshot
		snapshot.Loading = slices.Concat(snapshot.Loading, xslices.Filter(need.Fields, r.isRecorded))
		reading.Snapshot = &snapshot
	}
	if len(reading.Snapshot.Loading) > 0 {
		return &reading, nil
	}
	present.Reading, present.DoneRule = &reading, sync.OnceValue(present.DoneRule)
	if r.usesFinished(need) {
		err = r.correctFinished(kept, ofPresent, present)
	}
	if err == nil && r.UsesHistory(need) {
		err = r.addHistory(kept, need, scopeOf(ofPresent), present)
	}
	return &reading, err
}

// Sync implements connectors.Source.Sync. A view that depends on history waits until what was read is recorded.
func (r *Reader) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness, present connectors.Source, recorder *history.Recorder) error {
	ofPresent, err := r.ofPresent(ctx, need)
	if err != nil {
		return err
	}
	if err := present.Sync(ctx, ofPresent, freshness); err != nil {
		return err
	}
	switch {
	case r.UsesHistory(need) && freshness != connectors.Reread:
		if err := recorder.Refresh(ctx, ofPresent, freshness); err != nil {
			return err
		}
		return r.widen(ctx, need, ofPresent, freshness, present, recorder)
	case r.UsesHistory(need):
		return recorder.Record(ctx)
	case r.usesFinished(need):
		_ = recorder.Record(ctx) // the app's own times still serve, and the next pass reports the failure
	}
	return nil
}

// widen reads the other projects too, if what was just recorded shows that a task has moved between the page's and another.
func (r *Reader) widen(ctx context.Context, need, read connectors.Need, freshness connectors.Freshness, present connectors.Source, recorder *history.Recorder) error {
	wanted, err := r.ofPresent(ctx, need)
	if err != nil || wanted.PageOnly == read.PageOnly {
		return err
	}
	return r.Sync(ctx, need, freshness, present, recorder)
}

// scopeOf is the project whose records alone are read, if there is one.
func scopeOf(need connectors.Need) int64 {
	if need.PageOnly {
		return need.Page[projectField]
	}
	return 0
}

// correctFinished changes the present's reading, as addHistory does. Where only its status is wanted, only the version changes.
func (r *Reader) correctFinished(ctx context.Context, need connectors.Need, present Present) error {
	r.finishing.Lock()
	defer r.finishing.Unlock()
	epoch, revision, err := r.Store.LastChange(ctx)
	if err != nil || revision == 0 {
		return err
	}
	viewer := ""
	if present.OwnRule {
		viewer = present.Viewer
	}
	f, err := r.currentFinishes(ctx, stamp{epoch, revision}, present.DoneRule(), viewer)
	if err != nil || len(f.keys) == 0 {
		return err
	}
	present.Version = fmt.Sprint(present.Version, f.digest())
	if uncorrected := present.Snapshot; !need.StatusOnly {
		shape := fmt.Sprint(present.Viewer, need.Fields, scopeOf(need))
		present.Snapshot = r.corrected.Get(shape, present.Version, func() *table.Snapshot { return f.correct(uncorrected) })
	}
	return nil
}

func (r *Reader) addHistory(ctx context.Context, need connectors.Need, scope int64, present Present) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	read := cmp.Or(present.Checked, present.AsOf)
	r.read, r.current = read.Unix(), r.Now().Sub(read) < currentFor
	if err := r.update(ctx); err != nil {
		return err
	}
	present.Version = cache.Digest(fmt.Append(nil, present.Version, r.version, present.Audiences, present.Without, need.Fields))
	if need.StatusOnly {
		return nil
	}
	if err := r.load(ctx); err != nil {
		return err
	}
	b := &builder{
		catalog: r.Catalog, archive: r.archive, present: present.Snapshot, read: r.read,
		wanted: need.Fields, isDone: present.DoneRule(), audiences: present.Audiences, without: present.Without, shared: r.Shared,
	}
	present.Snapshot = r.snapshots.Get(fmt.Sprint(present.Viewer, need.Fields, scope), present.Version, b.build)
	return nil
}

// load makes the archive that update has found to be current.
func (r *Reader) load(ctx context.Context) error {
	if r.archive != nil {
		return nil
	}
	segments, err := r.blocks.current(ctx, r.stamp)
	if err == nil {
		r.archive = newArchive(segments, r.kept, r.watched)
	}
	return err
}

// update drops the archive if anything in it would differ.
func (r *Reader) update(ctx context.Context) error {
	stored, err := r.Store.Version(ctx)
	checked := fmt.Sprint(stored, r.current)
	if err != nil || checked == r.checked {
		return err
	}
	// The head is read first, so that it never vouches for a time whose events are not in the blocks.
	head, err := r.Store.Head(ctx)
	if err != nil {
		return err
	}
	epoch, revision, err := r.Store.LastChange(ctx)
	if err != nil {
		return err
	}
	w := newWatched(head, r.current, r.read)
	if version := fmt.Sprint(epoch, revision, w.digest()); version != r.version {
		r.archive, r.stamp, r.watched, r.version = nil, stamp{epoch, revision}, w, version
	}
	r.checked = checked
	return nil
}
