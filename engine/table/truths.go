package table

// A word holds eight truths, one in each byte. True is a byte's lowest bit, and Unknown the next.
const (
	wordTruths = 8
	lowBits    = 0x0101010101010101
)

// word reads eight truths. The compiler makes one load of it.
func (c Bools) word() uint64 {
	_ = c[7]
	return uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
		uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
}

func (c Bools) setWord(w uint64) {
	_ = c[7]
	c[0], c[1], c[2], c[3] = Truth(w), Truth(w>>8), Truth(w>>16), Truth(w>>24)
	c[4], c[5], c[6], c[7] = Truth(w>>32), Truth(w>>40), Truth(w>>48), Truth(w>>56)
}

// Count is the number of rows that hold truth.
func (c Bools) Count(truth Truth) int {
	count := 0
	for _, value := range c {
		if value == truth {
			count++
		}
	}
	return count
}

// Connect replaces each truth with its three-valued && with other's when False is decisive, and || when True is.
func (c Bools) Connect(other Bools, decisive Truth) {
	for ; len(c) >= wordTruths; c, other = c[wordTruths:], other[wordTruths:] {
		c.setWord(connect(c.word(), other.word(), decisive))
	}
	for i := range c {
		c[i] = Truth(connect(uint64(c[i]), uint64(other[i]), decisive))
	}
}

func connect(a, b uint64, decisive Truth) uint64 {
	sure, possible := a&b, (a|a>>1)&(b|b>>1)
	if decisive == True {
		sure, possible = a|b, (a|b)>>1
	}
	return sure&lowBits | (possible&^sure&lowBits)<<1
}

// Negate replaces each truth with the opposite of other's. Unknown stays unknown.
func (c Bools) Negate(other Bools) {
	for ; len(c) >= wordTruths; c, other = c[wordTruths:], other[wordTruths:] {
		c.setWord(opposite(other.word()))
	}
	for i := range c {
		c[i] = Truth(opposite(uint64(other[i])))
	}
}

func opposite(w uint64) uint64 { return w ^ (lowBits &^ (w >> 1)) }

// Marks marks the rows that are True.
func (c Bools) Marks() Marks {
	marks := MarkAll(len(c))
	marks.Keep(c.IsTrue)
	return marks
}

// IsTrue is the Test of the rows that are True.
func (c Bools) IsTrue(first int) (passed uint64) {
	const gather = 0x0102040810204080 // multiplying by it moves each byte's lowest bit into the top byte
	rows := Window(c, first)
	for row := 0; row < MarksPerWord; row += wordTruths {
		passed = passed>>wordTruths | Bools(rows[row:]).word()&lowBits*gather&(0xff<<56)
	}
	return passed
}
