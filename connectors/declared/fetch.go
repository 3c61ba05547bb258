package declared

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/blueprint"
)

// errPaused ends a poll's share of a long read. The next Sync goes on from there.
var errPaused = errors.New("the read goes on later")

// fetch is one read of all the rows of one entity.
type fetch struct {
	source     *Source
	connection connection
	entity     *Entity
	// until, if set, is when it stops sending requests.
	until time.Time

	mu sync.Mutex
	// pages has the replies by request, with those of an earlier read that was cut short.
	pages                 map[string]*page
	requests, rows, bytes int
	found                 []bool
	// isLate says that a reply has come after until.
	isLate bool
	// stopped is why no more requests are sent.
	stopped error
}

// group is the rows that one request gives, with all its pages.
type group struct {
	Rows []row
	// Numbers stand in for the ids of rows that have none. None above LastNumber has been used.
	Numbers    []int64 `json:",omitempty"`
	LastNumber int64   `json:",omitempty"`
	// Gap says why they are not all, or not wholly, there.
	Gap string `json:",omitempty"`
	// Short says that some may be missing.
	Short bool `json:",omitempty"`
}

// all reads a group for each request. It fails if it was cut short, or if no group could be read whole.
func (f *fetch) all(ctx context.Context, requests []request) (groups map[string]*group, gap string, err error) {
	read, failures := make([]*group, len(requests)), make([]error, len(requests))
	var workers errgroup.Group
	workers.SetLimit(parallelRequests)
	for i, first := range requests {
		workers.Go(func() error {
			read[i], failures[i] = f.group(ctx, first)
			return nil
		})
	}
	_ = workers.Wait() // each failure is kept apart
	if ctx.Err() != nil || errors.Is(f.stopped, errPaused) {
		return nil, "", cmp.Or(ctx.Err(), errPaused)
	}
	if len(requests) > 0 && !slices.Contains(failures, nil) {
		return nil, "", cmp.Or(f.stopped, failures[0])
	}
	groups = map[string]*group{}
	for i, first := range requests {
		groups[first.key()], gap = read[i], cmp.Or(gap, read[i].Gap)
	}
	for i, field := range f.entity.Fields {
		if f.rows > 0 && !f.found[i] && !field.Optional {
			return groups, f.source.lacks(field.path()).Error(), nil
		}
	}
	return groups, gap, nil
}

// group gives no rows if a page fails, since the others would pass for the whole table.
func (f *fetch) group(ctx context.Context, first request) (*group, error) {
	g := &group{}
	if err := f.addPages(ctx, g, first); err != nil {
		return &group{Gap: err.Error(), Short: true}, err
	}
	return g, nil
}

func (f *fetch) addPages(ctx context.Context, g *group, first request) error {
	title, total, seen := f.source.title(), 0, map[string]bool{}
	ids := idCheck{at: f.entity.fieldIndex("id"), pages: map[blueprint.ID]*page{}}
	for next := &first; next != nil; {
		p, err := f.page(ctx, *next)
		if err != nil {
			return err
		}
		// Two pages of one row with no id may really be alike.
		isRepeat := seen[next.key()] || seen[p.Digest] && len(p.Rows) > 0 && (ids.at >= 0 || len(p.Rows) > 1)
		if isRepeat {
			return blueprint.Say("{source} gave the same page twice. Check the paging in its manifest.", "source", title).Err()
		}
		seen[next.key()], seen[p.Digest] = true, true
		rows, hasIDs := ids.distinct(p)
		if err := f.count(p); err != nil {
			return err
		}
		g.Rows, g.Gap, total, next = append(g.Rows, rows...), cmp.Or(g.Gap, p.Gap), max(total, p.Total), p.Next
		if !hasIDs {
			g.Gap, g.Short = cmp.Or(g.Gap, blueprint.Say("Some rows of {source} have no id, or the id of another, and are left out.", "source", title).Text), true
		}
		if total > 0 && len(g.Rows) == total && f.entity.Paging != nil && f.entity.Paging.Total != "" {
			break
		}
	}
	if len(g.Rows) < total && !g.Short {
		g.Gap, g.Short = blueprint.Say("{source} counts {total} rows, but gave {n}.", "source", title, "total", strconv.Itoa(total), "n", strconv.Itoa(len(g.Rows))).Text, true
	}
	return nil
}

// idCheck has the page on which each id was first seen.
type idCheck struct {
	at    int
	pages map[blueprint.ID]*page
}

// distinct drops a row that has only moved on to a later page. ok is false if it drops any other.
func (c idCheck) distinct(p *page) (rows []row, ok bool) {
	if c.at < 0 {
		return p.Rows, true
	}
	ok = true
	for _, r := range p.Rows {
		id := idOf(r[c.at])
		earlier := c.pages[id]
		if id != (blueprint.ID{}) && earlier == nil {
			rows, c.pages[id] = append(rows, r), p
			continue
		}
		hasMoved := earlier != nil && earlier != p && slices.ContainsFunc(earlier.Rows, func(other row) bool { return reflect.DeepEqual(other, r) })
		ok = ok && hasMoved
	}
	return rows, ok
}

// count notes what a page holds, and fails if that is past a limit or its paging is broken.
func (f *fetch) count(p *page) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.found == nil {
		f.found = make([]bool, len(p.Found))
	}
	for i, found := range p.Found {
		f.found[i] = f.found[i] || found
	}
	f.rows, f.bytes = f.rows+len(p.Rows), f.bytes+p.Bytes
	if f.rows > maxRows || f.bytes > maxKeptBytes {
		f.stopped = f.limitReached()
		return f.stopped
	}
	if p.DeadEnd != "" {
		return errors.New(p.DeadEnd)
	}
	return nil
}

func (f *fetch) limitReached() error {
	return blueprint.Say("{source} has more than Graft reads for one table: {rows} rows, {requests} requests or {size} MB. Have it give fewer rows.",
		"source", f.source.title(), "rows", strconv.Itoa(maxRows), "requests", strconv.Itoa(maxRequests), "size", strconv.Itoa(maxKeptBytes>>20)).Err()
}

func (f *fetch) page(ctx context.Context, r request) (*page, error) {
	if p, err := f.admit(r); p != nil || err != nil {
		return p, err
	}
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	answer, err := f.connection.ask(limited, f.entity, r)
	var p *page
	if err == nil {
		f.source.answered.Store(new(time.Now()))
		p, err = f.source.pageOf(f.entity, r, answer)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, isOutage := errors.AsType[outage](err); isOutage {
		f.stopped = err
	}
	if err == nil {
		f.pages[r.key()] = p
		if !f.until.IsZero() && time.Now().After(f.until) {
			f.isLate = true
		}
	}
	return p, err
}

// admit gives the page if it has been read already, and an error if no request may be sent.
func (f *fetch) admit(r request) (*page, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests++
	if p := f.pages[r.key()]; p != nil && f.requests <= maxRequests {
		return p, nil
	}
	if f.requests > maxRequests {
		f.stopped = cmp.Or(f.stopped, f.limitReached())
	}
	if f.isLate {
		f.stopped = cmp.Or(f.stopped, errPaused)
	}
	return nil, f.stopped
}
