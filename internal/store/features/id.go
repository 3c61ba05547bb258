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

// TemplateNote is the first note of a feature that began as a template. Its id is made from the template's name.
const TemplateNote = "Added from a template"

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
	copyNumber = regexp.MustCompile(`-\d+$`)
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

// templateOf goes by a feature's id, since no revision changes that.
func templateOf(id, firstNote string) string {
	if firstNote != TemplateNote {
		return ""
	}
	return copyNumber.ReplaceAllString(id, "")
}
