package table

import (
	"slices"
	"strings"
)

// Concat puts one or more columns of one type end to end.
func Concat(columns ...Column) Column {
	if len(columns) == 1 {
		return columns[0]
	}
	switch first := columns[0].(type) {
	case Bools:
		return slices.Concat(each(columns, func(c Bools) Bools { return c })...)
	case Numbers:
		return slices.Concat(each(columns, func(c Numbers) Numbers { return c })...)
	case Times:
		return slices.Concat(each(columns, func(c Times) Times { return c })...)
	case Dates:
		return slices.Concat(each(columns, func(c Dates) Dates { return c })...)
	case Refs:
		return Refs{Entity: first.Entity, Rows: slices.Concat(each(columns, func(c Refs) []int32 { return c.Rows })...)}
	case Texts:
		return concatTexts(each(columns, func(c Texts) Texts { return c }))
	case Lists:
		return concatLists(each(columns, func(c Lists) Lists { return c }))
	default:
		return Maps{
			Keys:   concatLists(each(columns, func(c Maps) Lists { return c.Keys })),
			Values: concatTexts(each(columns, func(c Maps) Texts { return c.Values })),
		}
	}
}

func each[C Column, R any](columns []Column, part func(C) R) []R {
	parts := make([]R, len(columns))
	for i, column := range columns {
		parts[i] = part(column.(C))
	}
	return parts
}

func concatLists(parts []Lists) Lists {
	out := Lists{Offsets: []int32{0}}
	items := make([]Column, len(parts))
	for i, part := range parts {
		items[i] = part.Items
		base := out.Offsets[len(out.Offsets)-1]
		for row := range part.Len() {
			out.Offsets = append(out.Offsets, base+part.Offsets[row+1])
			out.Absent = append(out.Absent, IsMissing(part, row))
		}
	}
	out.Items = Concat(items...)
	return out
}

// concatTexts merges dictionaries. A ranked one keeps its order, spelling and disregard of case;
// words that it lacks come after its own.
func concatTexts(parts []Texts) Texts {
	if !slices.ContainsFunc(parts, func(part Texts) bool { return !part.SameWords(parts[0]) }) {
		out := parts[0]
		out.Codes = nil
		for _, part := range parts {
			out.Codes = append(out.Codes, part.Codes...)
		}
		return out
	}
	merged := dictionary{codes: map[string]int32{}}
	for _, part := range parts {
		if part.Ranked {
			merged.Ranked = true
			merged.add(part.Words)
		}
	}
	for _, part := range parts {
		codes, words := part.InUse()
		merged.Codes = append(merged.Codes, Gather(merged.add(words), codes, NoCode)...)
	}
	return merged.Texts
}

type dictionary struct {
	Texts
	codes map[string]int32
}

func (d *dictionary) add(words []string) []int32 {
	codes := make([]int32, len(words))
	for i, word := range words {
		key := word
		if d.Ranked {
			key = strings.ToLower(word)
		}
		code, seen := d.codes[key]
		if !seen {
			code = int32(len(d.Words))
			d.codes[key] = code
			d.Words = append(d.Words, word)
		}
		codes[i] = code
	}
	return codes
}

// SameWords says that two columns share one dictionary, so that their codes compare.
func (c Texts) SameWords(other Texts) bool {
	return c.Ranked == other.Ranked && len(c.Words) == len(other.Words) &&
		(len(c.Words) == 0 || &c.Words[0] == &other.Words[0])
}

// InUse gives the column's codes and words, with no more words than rows.
// Words that no row holds may be among them.
func (c Texts) InUse() (codes []int32, words []string) {
	if len(c.Words) <= len(c.Codes) {
		return c.Codes, c.Words
	}
	codes, used := Renumber(c.Codes, len(c.Words))
	return codes, Gather(c.Words, used, "")
}

// Renumber gives new codes, from 0 and in the same order, to those that occur among codes below limit,
// and lists the old code of each. A negative code stays as it is.
func Renumber(codes []int32, limit int) (renumbered, used []int32) {
	if limit > 16*len(codes) {
		return renumberFew(codes)
	}
	fresh := make([]int32, limit+1)
	for _, code := range codes {
		fresh[code+1] = 1
	}
	fresh = fresh[1:]
	for code, occurs := range fresh {
		if occurs != 0 {
			fresh[code] = int32(len(used))
			used = append(used, int32(code))
		}
	}
	return Gather(fresh, codes, NoCode), used
}

func renumberFew(codes []int32) (renumbered, used []int32) {
	used = slices.DeleteFunc(slices.Clone(codes), func(code int32) bool { return code < 0 })
	slices.Sort(used)
	used = slices.Compact(used)
	renumbered = make([]int32, len(codes))
	for i, code := range codes {
		renumbered[i] = NoCode
		if position, found := slices.BinarySearch(used, code); found {
			renumbered[i] = int32(position)
		}
	}
	return renumbered, used
}
