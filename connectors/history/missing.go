package history

import (
	"cmp"
	"context"
	"slices"
)

// A task that a read of all its project's tasks no longer finds was deleted or moved. It is called deleted
// only once every other project has been seen without it since, so that a move is never recorded as a deletion.

// awaitedRead is the read that found the task gone, while it is open what became of it.
func (t *task) awaitedRead() *sighting {
	if !t.missing || t.deleted {
		return nil
	}
	for i := len(t.evidence) - 1; i >= 0; i-- {
		s := &t.evidence[i]
		if s.project != t.project || s.kind != absent && s.kind != seen {
			continue
		}
		if s.kind == absent && s.whole && s.fate == undecided {
			return s
		}
		break
	}
	return nil
}

// decideMissing records what became of a project's missing tasks, as far as the observation tells.
func (r *recording) decideMissing(ctx context.Context, p *project, observation Observation) error {
	tasks, err := r.tasksWithKeys(ctx, p.Missing)
	if err != nil {
		return err
	}
	p.Missing, p.AwaitsFeed = nil, false
	for _, t := range tasks {
		gone := t.awaitedRead()
		if gone == nil || t.project != p.ID {
			continue
		}
		if r.isNowhere(gone, observation) {
			gone.fate = p.fateOf(t, gone)
			p.AwaitsFeed = p.AwaitsFeed || gone.fate == undecided
		}
		if gone.fate == undecided {
			p.Missing = withKey(p.Missing, t.key)
		} else {
			r.markChanged(t)
		}
	}
	return r.saveChanged(ctx)
}

// fateOf tells a deleted task from one that went to a project which the account cannot read: a deleted task's entries
// leave the feed. Without an entry to go by, the two look the same, and deletion is by far the likelier.
func (p *project) fateOf(t *task, gone *sighting) fate {
	lastEntry := t.lastEntry()
	if lastEntry == 0 {
		return wasDeleted
	}
	for _, feed := range []*lastFeed{&p.SharedFeed, &p.OwnFeed} {
		switch {
		case feed.When.Began < gone.ended:
		case slices.Contains(feed.Tasks, t.key):
			return wentOutOfSight
		case feed.From <= lastEntry || feed == &p.OwnFeed:
			return wasDeleted
		}
	}
	return undecided
}

// isNowhere says that a task would have been found by now, if it had gone to another project that the account can read.
func (r *recording) isNowhere(gone *sighting, observation Observation) bool {
	for _, other := range observation.Projects {
		listedSince := cmp.Or(other.Listed, observation.Listed).Began >= gone.ended
		whole := r.project(other.ID).Whole
		readSince := whole.Began >= gone.ended || other.Changed == 0 && whole.Began == gone.order
		unchanged := listedSince && other.Changed != 0 && other.Changed < whole.From
		if other.ID != gone.project && !other.NoArrivals && !readSince && !unchanged {
			return false
		}
	}
	return observation.Complete
}
