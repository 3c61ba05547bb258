package features

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxIDLength = 40

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// freeID makes an id that is easy to type, safe in an address and not yet taken.
func freeID(title string, taken []string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(title)), "")
	stem := separators.ReplaceAllString(plain, "-")
	stem = cmp.Or(strings.Trim(stem[:min(len(stem), maxIDLength)], "-"), "feature")
	id := stem
	for n := 2; slices.Contains(taken, id); n++ {
		id = stem + "-" + strconv.Itoa(n)
	}
	return id
}
