package importer

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// names finds records by what a file calls them, after whatever a spreadsheet has done to the text.
// It holds one table for each of spellings. An id of 0 stands for several records.
type names []map[string]int64

// spellings go from the strictest to the loosest.
var spellings = []func(string) string{strings.TrimSpace, folded, outline}

func folded(name string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " ")), ".")
}

// outline keeps only a name's ASCII, which is all that is the same in every encoding.
func outline(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return '?'
		}
		return r
	}, strings.TrimSpace(name)))
}

func namesOf(records []Named) (all names) {
	for _, spell := range spellings {
		ids := map[string]int64{}
		for _, record := range records {
			name := spell(record.Name)
			if other, taken := ids[name]; taken && other != record.ID {
				record.ID = 0
			}
			ids[name] = record.ID
		}
		all = append(all, ids)
	}
	return all
}

// find gives 0 unless exactly one record has the name. Only a name that has lost its accents is found by its outline.
func (all names) find(name string) int64 {
	for i, ids := range all {
		if i == len(all)-1 && !isGarbled(name) {
			break
		}
		if id, found := ids[spellings[i](name)]; found {
			return id
		}
	}
	return 0
}

func isGarbled(name string) bool { return !utf8.ValidString(name) || strings.Contains(name, "?") }

func sameName(inFile, live string) bool {
	return folded(inFile) == folded(live) || isGarbled(inFile) && outline(inFile) == outline(live)
}
