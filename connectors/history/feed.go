package history

import (
	"context"
	"slices"

	"graft/internal/xslices"
)

// isFeedNews holds a feed back until a read has shown that its project is still the same one.
func (s *site) isFeedNews(p *project, feed Feed, name string) bool {
	isSameProject := p.Listed.From != 0 && p.Name == name && !p.Lost
	isCovered := !feed.Shared || feed.When.To >= p.Started // the account may have joined the project since
	return isSameProject && isCovered && s.mayRecord(p, feed.When.To) && feed.When.after(p.lastFeed(feed.Shared).When)
}

// recordFeed adds the entries that are new, and notes for how long the feed has now been seen whole.
func (r *recording) recordFeed(ctx context.Context, p *project, feed Feed) error {
	entries, names, from, ok := feed.Load()
	if !ok {
		return nil
	}
	f := r.newFinder()
	fed := period{max(from, p.Forgotten+1, p.Began+1), feed.When.From - 1}
	var mentioned []*task
	for _, entry := range entries {
		fed.To = max(fed.To, entry.At)
		if entry.At <= max(p.Forgotten, p.Began) || !r.mayRecord(p, entry.At) {
			continue
		}
		t, err := f.find(ctx, entry.Task, entry.At)
		if err != nil {
			return err
		}
		if t == nil {
			t = f.create(p, entry.Task)
		}
		p.explain(entry.At)
		if r.addEntry(t, r.entrySighting(p.ID, entry)) {
			p.forgetDigests()
		}
		if !slices.Contains(mentioned, t) {
			mentioned = append(mentioned, t)
		}
	}
	r.noteFed(p, fed, feed.Shared)
	for _, t := range mentioned {
		r.noteMentioned(p, t, feed.When)
	}
	unfed, err := r.tasksWithKeys(ctx, p.Unfed)
	if err != nil {
		return err
	}
	for _, t := range f.remember(unfed) {
		r.markChanged(t)
	}
	p.Unfed = nil
	if err := r.saveChanged(ctx); err != nil {
		return err
	}
	*p.lastFeed(feed.Shared) = lastFeed{When: feed.When, From: from, Tasks: xslices.Map(mentioned, func(t *task) Key { return t.key })}
	return r.saveNames(ctx, names, false)
}

// noteFed takes in that a feed was seen whole for some time.
func (r *recording) noteFed(p *project, fed period, shared bool) {
	p.CaughtUp = max(p.CaughtUp, p.Forgotten, p.Began)
	if !shared || len(without([]period{{p.CaughtUp + 1, fed.From - 1}}, r.Off)) == 0 {
		p.CaughtUp = max(p.CaughtUp, fed.To)
	}
	p.Fed = without(joined(p.Fed, fed), r.Off)
	p.Away = without(p.Away, p.Fed)
}

// addEntry adds a numbered entry, unless the task has it. The app may give its number to another once its task is deleted.
func (r *recording) addEntry(t *task, entry sighting) (added bool) {
	isSame := func(s sighting) bool { return s.kind == reported && s.order == entry.order && s.From == entry.From }
	if entry.From <= t.given || slices.ContainsFunc(t.evidence, isSame) {
		return false
	}
	r.add(t, entry)
	return true
}

// noteMentioned takes in that a task still has entries in a project's feed, so that it was not deleted, wherever it is now.
func (r *recording) noteMentioned(p *project, t *task, feedRead Moment) {
	wasRead := false
	for i := range t.evidence {
		s := &t.evidence[i]
		if s.project != p.ID || s.kind != seen && s.kind != absent {
			continue
		}
		wasRead = true
		if s.fate == wasDeleted && s.order != idTaken && feedRead.Began >= s.ended {
			s.fate = wentOutOfSight
			r.markChanged(t)
		}
	}
	if !wasRead && t.changed && t.lastEntry() < p.Whole.From {
		r.add(t, absence(p, p.Whole, true))
	}
}
