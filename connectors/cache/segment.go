package cache

import (
	"encoding/binary"
	"math"

	"graft/engine/table"
)

// Segment is some records stored by column. A column is decoded only when asked for.
type Segment struct {
	Len     int
	columns map[string][]byte
}

// SegmentWriter encodes a Segment.
type SegmentWriter struct{ data []byte }

// NewSegmentWriter starts a segment of so many rows.
func NewSegmentWriter(rows int) *SegmentWriter {
	return &SegmentWriter{data: binary.AppendUvarint(nil, uint64(rows))}
}

// Bytes is the segment so far.
func (w *SegmentWriter) Bytes() []byte { return w.data }

// fraction marks a number that follows as eight bytes. Whole numbers are stored doubled, so never odd.
const fraction = 1

// Numbers adds a column.
func (w *SegmentWriter) Numbers(name string, values []float64) {
	var block []byte
	for _, value := range values {
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			block = binary.AppendVarint(block, int64(value)*2)
		} else {
			block = binary.LittleEndian.AppendUint64(binary.AppendVarint(block, fraction), math.Float64bits(value))
		}
	}
	w.data = appendBlock(appendBlock(w.data, []byte(name)), block)
}

// Texts adds a column, storing each distinct value once.
func (w *SegmentWriter) Texts(name string, values []string) {
	column := table.Encode(values)
	var letters, lengths []byte
	for _, word := range column.Words {
		letters = append(letters, word...)
		lengths = binary.AppendUvarint(lengths, uint64(len(word)))
	}
	block := appendBlock(appendBlock(nil, letters), lengths)
	for _, code := range column.Codes {
		block = binary.AppendUvarint(block, uint64(code))
	}
	w.data = appendBlock(appendBlock(w.data, []byte(name)), block)
}

// ReadSegment finds the columns in what a SegmentWriter wrote.
func ReadSegment(data []byte) *Segment {
	r := reader{data}
	segment := &Segment{Len: r.count(), columns: map[string][]byte{}}
	for len(r.rest) > 0 {
		name := string(r.block())
		segment.columns[name] = r.block()
	}
	return segment
}

// Numbers joins one column of several segments.
func Numbers(name string, segments ...*Segment) table.Numbers { return decode[float64](name, segments) }

// Integers is Numbers for a column of whole numbers.
func Integers(name string, segments ...*Segment) []int64 { return decode[int64](name, segments) }

func decode[N int64 | float64](name string, segments []*Segment) []N {
	room := 0
	for _, segment := range segments {
		room += varints(segment.columns[name])
	}
	values := make([]N, 0, room)
	for _, segment := range segments {
		r := reader{segment.columns[name]}
		for len(r.rest) > 0 {
			values = append(values, N(r.number()))
		}
	}
	return values
}

// varints counts the bytes that can end a number.
func varints(block []byte) (n int) {
	for _, b := range block {
		n += int(^b >> 7)
	}
	return n
}

// Texts joins one column of several segments, with one dictionary.
func Texts(name string, segments ...*Segment) table.Texts {
	words, positions := make([]string, 0, wordsIn(name, segments)), make([]int32, 0, rows(segments))
	for _, segment := range segments {
		first := len(words)
		r := reader{segment.columns[name]}
		letters := string(r.block())
		lengths := reader{r.block()}
		for len(lengths.rest) > 0 {
			n := lengths.count()
			words, letters = append(words, letters[:n]), letters[n:]
		}
		for len(r.rest) > 0 {
			positions = append(positions, int32(first+r.count()))
		}
	}
	return table.Take(table.EncodeAbout(words, len(words)), positions).(table.Texts)
}

// wordsIn may count a long word twice, as its length takes two bytes.
func wordsIn(name string, segments []*Segment) (n int) {
	for _, segment := range segments {
		r := reader{segment.columns[name]}
		r.block()
		n += len(r.block())
	}
	return n
}

func rows(segments []*Segment) (n int) {
	for _, segment := range segments {
		n += segment.Len
	}
	return n
}

func appendBlock(data, block []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(block))), block...)
}

// reader trusts its input, which has passed a checksum.
type reader struct{ rest []byte }

func (r *reader) count() int {
	value, n := binary.Uvarint(r.rest)
	r.rest = r.rest[n:]
	return int(value)
}

func (r *reader) block() (block []byte) {
	n := r.count()
	block, r.rest = r.rest[:n], r.rest[n:]
	return block
}

func (r *reader) number() float64 {
	value, n := binary.Varint(r.rest)
	r.rest = r.rest[n:]
	if value != fraction {
		return float64(value / 2)
	}
	bits := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return math.Float64frombits(bits)
}
