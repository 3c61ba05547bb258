// Package cache keeps what was read from an app on disk, for any number of processes.
// Any file may vanish or be damaged at any time; it then reads as absent.
package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"graft/internal/xslices"
)

// Dir is a folder of files, each headed by its checksum and length.
type Dir string

// Checksum heads each file. It differs when the contents do.
type Checksum [8]byte

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksumOf(data []byte) (sum Checksum) {
	binary.LittleEndian.PutUint32(sum[:4], crc32.Checksum(data, castagnoli))
	binary.LittleEndian.PutUint32(sum[4:], uint32(len(data)))
	return sum
}

// Digest is a short name for data.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:10])
}

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Sub is a folder within d.
func (d Dir) Sub(name string) Dir { return Dir(d.path(name)) }

// Save replaces a file atomically. Only its owner may read it.
// It does not wait for the disk, since a file that a power cut damages reads as absent.
func (d Dir) Save(name string, data []byte) error {
	sum := checksumOf(data)
	if err := d.replace(name, slices.Concat(sum[:], data)); err != nil {
		return fmt.Errorf("cannot write Graft's cache; free some space on its disk, or make the folder writable (%w)", err)
	}
	return nil
}

func (d Dir) replace(name string, file []byte) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(string(d), name)
	if err != nil {
		return err
	}
	_, err = partial.Write(file)
	err = cmp.Or(err, partial.Close())
	if err == nil {
		err = os.Rename(partial.Name(), d.path(name))
	}
	if err != nil {
		_ = os.Remove(partial.Name()) // the first failure is the cause
	}
	return err
}

// Put saves data under its digest, unless it is there already.
func (d Dir) Put(data []byte) (name string, err error) {
	name = Digest(data)
	if _, ok := d.Load(name); ok {
		return name, nil
	}
	return name, d.Save(name, data)
}

// Load returns a file if it is whole.
func (d Dir) Load(name string) (data []byte, ok bool) {
	file, err := os.ReadFile(d.path(name))
	if err != nil || len(file) < len(Checksum{}) {
		return nil, false
	}
	data = file[len(Checksum{}):]
	return data, Checksum(file) == checksumOf(data)
}

// Checksum reads only a file's head, to learn cheaply whether it changed. An absent file's is zero.
func (d Dir) Checksum(name string) (sum Checksum) {
	if file, err := os.Open(d.path(name)); err == nil {
		defer file.Close()
		_, _ = io.ReadFull(file, sum[:])
	}
	return sum
}

// Names lists the files.
func (d Dir) Names() []string {
	entries, _ := os.ReadDir(string(d)) // no folder, no files
	return xslices.Map(entries, os.DirEntry.Name)
}

// Remove deletes a file if it can. One that stays only takes up room.
func (d Dir) Remove(name string) { _ = os.Remove(d.path(name)) }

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
