package service

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxIDLength = 40

var (
	accents      = regexp.MustCompile(`\p{Mn}`)
	idSeparators = regexp.MustCompile(`[^a-z0-9]+`)
)

// FeatureID makes from a title an id that is easy to type and safe in an address.
func FeatureID(title string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(title)), "")
	id := idSeparators.ReplaceAllString(plain, "-")
	return cmp.Or(strings.Trim(id[:min(len(id), maxIDLength)], "-"), "feature")
}
