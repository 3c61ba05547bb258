package mirror

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/connectors/kanboard/rpc"
)

// No search gives a task's tags, so where the board is too large each tag is searched for. That also finds the tags whose
// names hold its name. A task whose tags this leaves uncertain counts as off the board, and its tags are read on demand.

// findTagged gives the tasks whose tags the searches tell for certain.
func (r *partsReader) findTagged(ctx context.Context) ([]task, error) {
	names, err := r.tagNames(ctx)
	if err != nil {
		return nil, err
	}
	matches := map[rpc.Int][]tag{}
	for _, name := range names {
		found := &searchResult{filter: r.job.search.filter + ` tag:"` + tagPattern(name) + `"`}
		if err := r.readSpan(ctx, found, span{}); err != nil {
			return nil, err
		}
		for i := range found.tasks {
			matches[found.tasks[i].ID] = append(matches[found.tasks[i].ID], tag{name})
		}
	}
	var certain []task
	letters := looseLetters{}
	for id, tags := range matches {
		if !letters.overlap(tags) {
			certain = append(certain, task{ID: id, Tags: tags})
		}
	}
	return certain, nil
}

// tagNames lists the project's tags and the global ones. getAllTags leaves out those of an archived project.
func (r *partsReader) tagNames(ctx context.Context) (names []rpc.Text, err error) {
	var all, own []struct {
		tag
		Project rpc.Int `json:"project_id"`
	}
	err = r.client.Read(ctx, rpc.Call{Method: "getAllTags", Result: &all},
		rpc.Call{Method: "getTagsByProject", Params: rpc.Params{"project_id": r.job.project}, Result: &own})
	for _, t := range append(all, own...) {
		if t.Project == 0 || int64(t.Project) == r.job.project {
			names = append(names, t.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// anyLetter is what SQL's LIKE takes for any one character.
const anyLetter = '_'

// tagPattern finds a name whatever it holds. Kanboard takes "none", in lower case only, for the tasks with no tag.
func tagPattern(name rpc.Text) string {
	if name == "none" {
		return "None"
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"%\`, r) || unicode.IsControl(r) {
			return anyLetter
		}
		return r
	}, string(name))
}

// looseLetters compares characters as the most lenient database does: without case or accents, and with all emoji alike.
type looseLetters map[rune]string

func (l looseLetters) key(r rune) string {
	if _, known := l[r]; !known && r <= 0xFFFF {
		l[r] = string(collate.New(language.Und, collate.Loose).KeyFromString(new(collate.Buffer), string(r)))
	}
	return l[r]
}

// overlap says whether the search for one of the tags may have found another of them.
func (l looseLetters) overlap(tags []tag) bool {
	for _, sought := range tags {
		for _, other := range tags {
			if sought != other && l.finds([]rune(tagPattern(sought.Name)), []rune(string(other.Name))) {
				return true
			}
		}
	}
	return false
}

func (l looseLetters) finds(pattern, name []rune) bool {
	for ; len(name) >= len(pattern); name = name[1:] {
		if slices.EqualFunc(pattern, name[:len(pattern)], func(p, n rune) bool { return p == anyLetter || l.key(p) == l.key(n) }) {
			return true
		}
	}
	return false
}
