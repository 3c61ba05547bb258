package service

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"graft/engine"
)

const (
	// maxCachedViews and maxCachedBytes bound the cache. A view is counted as its JSON, which is a fraction of its size in memory.
	maxCachedViews = 200
	maxCachedBytes = 8 << 20
	// maxIdle is how long a view that nobody polls is kept, since its texts can keep old data from being freed.
	maxIdle = time.Minute
)

// viewCache keeps the last output for each view that is open, so that a poll evaluates only what may have changed.
// It serves one person. Its zero value is ready. What it gives is shared, and must not be changed.
type viewCache struct {
	mu     sync.Mutex
	recent []cachedView // the last used first
}

type cachedView struct {
	key [sha256.Size]byte
	// version is that of the snapshot, and now the time, that the output was evaluated on.
	version string
	now     time.Time
	output  output
	size    int
	used    time.Time
}

// evaluate is evaluateView, unless the plan that is named has already been given an equal input.
func (c *viewCache) evaluate(ctx context.Context, name string, plan *engine.Plan, input engine.Input, version string) (output, error) {
	key, err := cacheKey(name, input)
	if err != nil {
		return output{}, err
	}
	cached, found := c.get(key)
	if found && cached.isCurrent(version, input.Now) {
		return cached.output, nil
	}
	input.TrackClock = true
	evaluated, err := evaluateView(ctx, plan, input)
	if err != nil {
		return output{}, err
	}
	encoded, err := evaluated.encoded()
	if err == nil {
		c.put(cachedView{key: key, version: version, now: input.Now, output: evaluated, size: encoded.size + 8*countDetails(evaluated.Demand)})
	}
	return evaluated, nil
}

var errNotCached = errors.New("the view must be evaluated")

// last gives the view that was last evaluated on an equal input, whatever its data was, or fails with errNotCached.
func (c *viewCache) last(name string, input engine.Input) (cachedView, error) {
	key, err := cacheKey(name, input)
	if err != nil {
		return cachedView{}, err
	}
	if cached, found := c.get(key); found {
		return cached, nil
	}
	return cachedView{}, errNotCached
}

// cacheKey covers all of an input but the snapshot's data and the time of day, so that a newer output replaces the older.
func cacheKey(name string, input engine.Input) (key [sha256.Size]byte, err error) {
	zone := zoneOf(input.Snapshot)
	setting := fmt.Sprintln(name, zone, input.Snapshot.Locale, input.Now.In(zone).Format(time.DateOnly))
	input.Snapshot, input.Now = nil, time.Time{}
	encoded, err := json.Marshal(input)
	return sha256.Sum256(append(encoded, setting...)), err
}

func (v cachedView) isCurrent(version string, now time.Time) bool {
	expired := !v.output.Expires.IsZero() && !now.Before(v.output.Expires)
	return v.version == version && !now.Before(v.now) && !expired
}

func (c *viewCache) get(key [sha256.Size]byte) (cachedView, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.recent, func(v cachedView) bool { return v.key == key })
	if i < 0 {
		return cachedView{}, false
	}
	found := c.recent[i]
	found.used = time.Now()
	c.recent = slices.Insert(slices.Delete(c.recent, i, i+1), 0, found)
	return found, true
}

func (c *viewCache) put(added cachedView) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added.used = time.Now()
	others := slices.DeleteFunc(c.recent, func(v cachedView) bool { return v.key == added.key || time.Since(v.used) > maxIdle })
	c.recent = nil
	room := maxCachedBytes
	for _, v := range slices.Insert(others, 0, added) {
		if v.size <= room && len(c.recent) < maxCachedViews {
			c.recent, room = append(c.recent, v), room-v.size
		}
	}
}
