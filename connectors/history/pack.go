package history

import (
	"bytes"
	"compress/flate"
	"io"
	"sync"
)

// The first byte of packed data says how the rest is stored.
const (
	plain byte = iota
	deflated
)

// worthDeflating spares the many tasks that were only ever seen once.
const worthDeflating = 200

// A writer is far larger than what it packs.
var deflaters = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a wrong level fails
	return writer
}}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func pack(data []byte) []byte {
	if len(data) < worthDeflating {
		return append([]byte{plain}, data...)
	}
	packed := bytes.NewBuffer([]byte{deflated})
	writer := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(writer)
	writer.Reset(packed)
	_, _ = writer.Write(data) // a buffer takes everything
	_ = writer.Close()
	return packed.Bytes()
}

func unpack(packed []byte) ([]byte, error) {
	switch {
	case len(packed) == 0 || packed[0] > deflated:
		return nil, errDamaged
	case packed[0] == plain:
		return packed[1:], nil
	}
	reader := inflaters.Get().(io.Reader)
	defer inflaters.Put(reader)
	if err := reader.(flate.Resetter).Reset(bytes.NewReader(packed[1:]), nil); err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
