package entries

import "github.com/aymanbagabas/go-udiff"

// merge joins two edits of base. Where both rewrote the same words, it keeps both texts whole for the owner to settle.
func merge(base, theirs, mine string) string {
	edits, agree := udiff.Merge(udiff.Strings(base, theirs), udiff.Strings(base, mine))
	if merged, err := udiff.Apply(base, edits); agree && err == nil {
		return merged
	}
	return theirs + "\n\n" + mine
}
