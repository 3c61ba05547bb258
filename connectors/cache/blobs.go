package cache

import "sync"

// Blobs holds decoded files that are named by their contents, and so never change.
type Blobs[T any] struct {
	Dir    Dir
	Decode func(data []byte) T

	decoded sync.Map
}

// Get decodes a file the first time it is asked for.
func (b *Blobs[T]) Get(name string) (value T, ok bool) {
	if kept, ok := b.decoded.Load(name); ok {
		return kept.(T), true
	}
	if name == "" {
		return value, false
	}
	data, ok := b.Dir.Load(name)
	if !ok {
		return value, false
	}
	value = b.Decode(data)
	b.decoded.Store(name, value)
	return value, true
}

// Retain frees the memory of every file but these.
func (b *Blobs[T]) Retain(names map[string]bool) {
	for name := range b.decoded.Range {
		if !names[name.(string)] {
			b.decoded.Delete(name)
		}
	}
}
