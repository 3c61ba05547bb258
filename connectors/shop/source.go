package shop

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/engine/view"
)

// source reads the shop. What it has read is kept on disk, because the next call may come in another process.
type source struct {
	shop      client
	cacheFile string
}

func newSource(shop client, cacheDir string) source {
	return source{shop, filepath.Join(cacheDir, fmt.Sprintf("shop-%.8x.json", sha256.Sum256([]byte(shop.file))))}
}

// cache is what the last Sync left.
type cache struct {
	Orders map[string]order
	// HasNotes marks the orders whose notes a view has asked for. The others' notes are not kept.
	HasNotes map[string]bool
	AsOf     time.Time
	Trouble  string
}

// load gives an empty cache if the file is gone or damaged. The next Sync fills it again.
func (s source) load() cache {
	var kept cache
	data, _ := os.ReadFile(s.cacheFile)
	if json.Unmarshal(data, &kept) != nil {
		return cache{}
	}
	return kept
}

func (source) Catalog() *blueprint.Catalog { return Catalog() }

// Sync reads the shop every time, since that is cheap. For a slow app, the freshness says what may be skipped.
func (s source) Sync(ctx context.Context, need connectors.Need, _ connectors.Freshness) error {
	release, err := s.shop.lock.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := os.MkdirAll(filepath.Dir(s.cacheFile), 0o700); err != nil {
		return err
	}
	kept := s.load()
	orders, err := s.shop.orders()
	if err != nil {
		kept.Trouble = err.Error() // views show the old orders, with their age and this reason
		return errors.Join(err, writeJSON(s.cacheFile, kept))
	}
	hasNotes := map[string]bool{}
	maps.Copy(hasNotes, kept.HasNotes)
	for _, id := range need.Demand.IDs(table.FieldName{Entity: "orders", Field: "notes"}) {
		hasNotes[id.Text()] = true
	}
	for id, o := range orders {
		if !hasNotes[id] { // in a real app, the notes of each order would cost a call
			o.Notes = nil
			orders[id] = o
		}
	}
	return writeJSON(s.cacheFile, cache{Orders: orders, HasNotes: hasNotes, AsOf: time.Now()})
}

// Read answers from the cache, and never calls the shop.
func (s source) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	kept := s.load()
	reading := &connectors.Reading{
		Snapshot: &table.Snapshot{Tables: map[string]*table.Table{"orders": kept.table()}, Me: table.NoRow},
		Version:  fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v %v", kept.Orders, kept.HasNotes))),
		AsOf:     kept.AsOf,
		Trouble:  kept.Trouble,
	}
	if kept.AsOf.IsZero() {
		reading.Snapshot.Loading, reading.Progress = []table.FieldName{{Entity: "orders"}}, &view.Progress{Total: 1}
	}
	return reading, nil
}

// table lays the orders out as columns, in order of id.
func (kept cache) table() *table.Table {
	ids := slices.Sorted(maps.Keys(kept.Orders))
	var items, statuses, allNotes []string
	var prices table.Numbers
	notes := table.Lists{Offsets: []int32{0}}
	for _, id := range ids {
		o := kept.Orders[id]
		items, prices, statuses = append(items, o.Item), append(prices, o.Price), append(statuses, o.Status)
		allNotes = append(allNotes, o.Notes...)
		notes.Offsets, notes.Unread = append(notes.Offsets, int32(len(allNotes))), append(notes.Unread, !kept.HasNotes[id])
	}
	notes.Items = table.Encode(allNotes)
	return &table.Table{Len: len(ids), Columns: map[string]table.Column{
		"id": table.Encode(ids), "item": table.Encode(items), "price": prices, "status": table.Encode(statuses), "notes": notes,
	}}
}
