package past

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/internal/xslices"
)

const manifestFile = "manifest"

// stamp is how far a copy of the store has got.
type stamp struct {
	Epoch    string
	Revision int64
}

// manifest lists the blocks in the cache, each with the revision at which it was written.
type manifest struct {
	stamp
	Blocks map[int64]int64
}

// blocks keeps the store's tasks in the cache, a file for each block, so that a new event costs only its own block.
// Processes share the files without a lock: a file that is older than the manifest says is made again.
type blocks struct {
	store history.Store
	dir   cache.Dir
	kept  []blueprint.Field

	loaded   manifest
	segments map[int64]*cache.Segment
}

// current gives the blocks in order, as they were at a stamp or later.
func (b *blocks) current(ctx context.Context, now stamp) ([]*cache.Segment, error) {
	if b.segments == nil || b.loaded.stamp != now {
		if err := b.update(ctx, now); err != nil {
			return nil, err
		}
	}
	return xslices.Map(slices.Sorted(maps.Keys(b.segments)), func(block int64) *cache.Segment { return b.segments[block] }), nil
}

func (b *blocks) update(ctx context.Context, now stamp) error {
	next := b.lastManifest(now)
	saved := next.stamp
	changed, err := b.store.ChangedBlocks(ctx, next.Revision)
	if err != nil {
		return err
	}
	next.stamp = now
	for _, block := range changed {
		next.Blocks[block] = now.Revision
	}
	segments := map[int64]*cache.Segment{}
	for block, revision := range next.Blocks {
		if segments[block], err = b.block(ctx, block, stamp{now.Epoch, revision}); err != nil {
			return err
		}
	}
	b.loaded, b.segments = next, segments
	if saved != now {
		encoded, _ := json.Marshal(next)      // numbers and a text always encode
		_ = b.dir.Save(manifestFile, encoded) // without it, the next process only takes longer
	}
	return nil
}

// lastManifest gives the later of the one in memory and the one in the cache. Neither serves if the store was forgotten or restored.
func (b *blocks) lastManifest(now stamp) manifest {
	var onDisk manifest
	if data, found := b.dir.Load(manifestFile); found && json.Unmarshal(data, &onDisk) == nil && !onDisk.leadsTo(now) {
		for _, name := range b.dir.Names() {
			b.dir.Remove(name)
		}
	}
	if !b.loaded.leadsTo(now) {
		b.loaded, b.segments = manifest{}, nil
	}
	last := manifest{stamp: b.loaded.stamp, Blocks: map[int64]int64{}}
	if onDisk.leadsTo(now) && onDisk.Revision > last.Revision {
		return onDisk
	}
	maps.Copy(last.Blocks, b.loaded.Blocks)
	return last
}

// leadsTo says whether the store can have gone on from one stamp to another.
func (s stamp) leadsTo(later stamp) bool {
	return s.Epoch == later.Epoch && s.Revision <= later.Revision
}

func (b *blocks) block(ctx context.Context, block int64, wanted stamp) (*cache.Segment, error) {
	if segment := b.segments[block]; segment != nil && b.loaded.Blocks[block] >= wanted.Revision {
		return segment, nil
	}
	name := fmt.Sprint("block-", block)
	if data, found := b.dir.Load(name); found {
		if segment := cache.ReadSegment(data); wanted.leadsTo(stampOf(segment)) {
			return segment, nil
		}
	}
	log, err := b.store.Block(ctx, block, 0)
	if err != nil {
		return nil, err
	}
	data := stamped(encodeBlock(log, b.kept), wanted)
	_ = b.dir.Save(name, data) // as with the manifest
	return cache.ReadSegment(data), nil
}

func stamped(segment *cache.SegmentWriter, s stamp) []byte {
	segment.Texts("epoch", []string{s.Epoch})
	segment.Numbers("revision", []float64{float64(s.Revision)})
	return segment.Bytes()
}

func stampOf(segment *cache.Segment) stamp {
	return stamp{cache.Texts("epoch", segment).Words[0], int64(cache.Numbers("revision", segment)[0])}
}
