package mirror

import (
	"bytes"
	"encoding/gob"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sort"

	"graft/connectors/cache"
)

// BlockSize is how many ids make a block. A change rewrites only its block, and most changes are to recent ids.
const BlockSize = 512

type record interface{ key() int64 }

// Blocks is some records in order of id. Each block is a file named by its contents, and so never changes once it is saved.
type Blocks[T record] struct {
	// names has the file of each block, or nothing while the block is edited.
	names  map[int64]string
	blocks map[int64][]T
}

// files has the decoded blocks of each kind of record.
type files struct {
	dir       cache.Dir
	issues    cache.Blobs[[]Issue]
	relations cache.Blobs[[]Relation]
	journals  cache.Blobs[[]Journals]
	entries   cache.Blobs[[]TimeEntry]
}

func (f *files) keepIn(dir cache.Dir) {
	f.dir = dir
	f.issues.Dir, f.issues.Decode = dir, decodeBlock
	f.relations.Dir, f.relations.Decode = dir, decodeBlock
	f.journals.Dir, f.journals.Decode = dir, decodeBlock
	f.entries.Dir, f.entries.Decode = dir, decodeBlock
}

func (f *files) retain(names map[string]bool) {
	f.issues.Retain(names)
	f.relations.Retain(names)
	f.journals.Retain(names)
	f.entries.Retain(names)
}

func decodeBlock[T record](data []byte) (records []T) {
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&records) != nil {
		return nil
	}
	return records
}

// load fails if a file is gone or damaged.
func (b *Blocks[T]) load(names map[int64]string, from *cache.Blobs[[]T]) bool {
	b.names, b.blocks = map[int64]string{}, map[int64][]T{}
	for block, name := range names {
		records, _ := from.Get(name)
		if len(records) == 0 {
			return false
		}
		b.names[block], b.blocks[block] = name, records
	}
	return true
}

// save writes the blocks that were edited, and gives the files of all.
func (b *Blocks[T]) save(dir cache.Dir) (map[int64]string, error) {
	for block, records := range b.blocks {
		if b.names[block] != "" {
			continue
		}
		var encoded bytes.Buffer
		err := gob.NewEncoder(&encoded).Encode(records)
		if err == nil {
			b.names[block], err = dir.Put(encoded.Bytes())
		}
		if err != nil {
			return nil, err
		}
	}
	return maps.Clone(b.names), nil
}

// Numbers lists the blocks in order. Block n holds the ids from n*BlockSize on.
func (b *Blocks[T]) Numbers() []int64 { return slices.Sorted(maps.Keys(b.blocks)) }

// Block gives a block's records, with a digest that differs whenever they do.
func (b *Blocks[T]) Block(number int64) (records []T, digest string) {
	return b.blocks[number], b.names[number]
}

// All visits the records in order of id. They must not be changed.
func (b *Blocks[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, number := range b.Numbers() {
			records := b.blocks[number]
			for i := range records {
				if !yield(&records[i]) {
					return
				}
			}
		}
	}
}

// Where lists the records that pass a test.
func (b *Blocks[T]) Where(test func(*T) bool) (found []*T) {
	for record := range b.All() {
		if test(record) {
			found = append(found, record)
		}
	}
	return found
}

func (b *Blocks[T]) len() (count int) {
	for _, records := range b.blocks {
		count += len(records)
	}
	return count
}

func (b *Blocks[T]) search(id int64) (block int64, at int, found bool) {
	block = id / BlockSize
	records := b.blocks[block]
	at = sort.Search(len(records), func(i int) bool { return records[i].key() >= id })
	return block, at, at < len(records) && records[at].key() == id
}

// Get is nil for a record that is not kept.
func (b *Blocks[T]) Get(id int64) *T {
	block, at, found := b.search(id)
	if !found {
		return nil
	}
	return &b.blocks[block][at]
}

// edit gives a block that may be changed. A saved one is shared with readers, and so is copied first.
func (b *Blocks[T]) edit(block int64) []T {
	if b.names[block] == "" {
		return b.blocks[block]
	}
	delete(b.names, block)
	return slices.Clone(b.blocks[block])
}

func (b *Blocks[T]) put(record T) {
	block, at, found := b.search(record.key())
	switch {
	case !found:
		b.blocks[block] = slices.Insert(b.edit(block), at, record)
	case !reflect.DeepEqual(b.blocks[block][at], record):
		b.blocks[block] = b.edit(block)
		b.blocks[block][at] = record
	}
}

func (b *Blocks[T]) remove(id int64) {
	block, at, found := b.search(id)
	if !found {
		return
	}
	b.blocks[block] = slices.Delete(b.edit(block), at, at+1)
	if len(b.blocks[block]) == 0 {
		delete(b.blocks, block)
	}
}

// keys lists the ids of the records that pass a test. Unlike the records, they stay right while blocks are edited.
func (b *Blocks[T]) keys(test func(*T) bool) (ids []int64) {
	for _, record := range b.Where(test) {
		ids = append(ids, (*record).key())
	}
	return ids
}

func (b *Blocks[T]) removeWhere(test func(*T) bool) {
	for _, id := range b.keys(test) {
		b.remove(id)
	}
}
