package history

import (
	"context"

	"graft/internal/store/sqlite"
)

// BlockSize is how many keys make a block. Tasks that change are mostly recent ones, and so lie in few blocks.
const BlockSize = 512

// LastChange gives the revision at which a task was last written. Unlike Version, it stays the same while reads find no change.
func (s Store) LastChange(ctx context.Context) (epoch string, revision int64, err error) {
	err = s.view(ctx, func(site *site) error {
		epoch = site.Epoch
		return site.tx.QueryRowContext(ctx, "SELECT coalesce(max(revision), 0) FROM history_tasks WHERE site = ?", site.key).Scan(&revision)
	})
	return epoch, revision, err
}

// ChangedBlocks lists the blocks that hold a task which was written after a revision.
func (s Store) ChangedBlocks(ctx context.Context, after int64) (blocks []int64, err error) {
	err = s.view(ctx, func(site *site) error {
		blocks, err = sqlite.Collect(ctx, site.tx, func(block *int64) []any { return []any{block} },
			"SELECT DISTINCT key / ? FROM history_tasks WHERE site = ? AND revision > ?", BlockSize, site.key, after)
		return err
	})
	return blocks, err
}

// Block is Changed for the tasks of one block, without the Head.
func (s Store) Block(ctx context.Context, block, after int64) (*Log, error) {
	log := new(Log)
	return log, s.view(ctx, func(site *site) error {
		names := map[fieldSet][]string{}
		return site.eachTask(ctx, false, func(t *task) { site.appendTask(log, t, names) },
			"key IN (SELECT key FROM history_tasks WHERE key BETWEEN ? AND ?) AND +revision > ? ORDER BY key", block*BlockSize, (block+1)*BlockSize-1, after)
	})
}
