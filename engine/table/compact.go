package table

// Compact leaves out the words that no row has, which a hint might otherwise repeat. The rest come in order of first use.
func (c Texts) Compact() Texts {
	compact := Texts{Codes: make([]int32, len(c.Codes)), Words: make([]string, 0, min(len(c.Words), len(c.Codes)))}
	codes := make([]int32, len(c.Words)) // each new code, plus one
	for row, code := range c.Codes {
		if code == NoCode {
			compact.Codes[row] = NoCode
			continue
		}
		if codes[code] == 0 {
			compact.Words = append(compact.Words, c.Words[code])
			codes[code] = int32(len(compact.Words))
		}
		compact.Codes[row] = codes[code] - 1
	}
	return compact
}
