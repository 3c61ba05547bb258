package declared

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A reply usually says when it is only one page. That keeps a manifest with no paging, or a slip in it, from giving a short table.

var (
	moreFlag = regexp.MustCompile(`(?i)^has_?(more|next(_?page)?)$`)
	lastFlag = regexp.MustCompile(`(?i)^(is_?last(_?page)?|last)$`)
	nextKey  = regexp.MustCompile(`(?i)^(@odata\.)?next(_?(page_?|records)?(cursor|token|url|link)|_?page)?$`)
	pagesKey = regexp.MustCompile(`(?i)^(total_?pages|last_?page|page_?count|nb_?pages)$`)
	countKey = regexp.MustCompile(`(?i)^(total_?(count|items|results|elements|records|entries|size)|@odata\.count)$`)
	// pageKey stands beside a bare total that counts rows, and is no sum of money.
	pageKey = regexp.MustCompile(`(?i)^(limit|offset|skip|page|per_?page|page_?size|current_?page|start_?at|max_?results)$`)
)

// hintsAtMore finds the usual signs that another page follows this one.
func hintsAtMore(value any, depth int) bool {
	object, _ := value.(map[string]any)
	for key, inner := range object {
		isSign := isSet(inner) && (moreFlag.MatchString(key) || nextKey.MatchString(key)) || inner == false && lastFlag.MatchString(key)
		if isSign || depth < 2 && hintsAtMore(inner, depth+1) {
			return true
		}
	}
	return false
}

// isSet is also true of an object such as {"href": "…"}.
func isSet(value any) bool {
	if object, isObject := value.(map[string]any); isObject {
		return slices.ContainsFunc(slices.Collect(maps.Values(object)), isSet)
	}
	text, _ := textOf(value)
	return text != "" && text != "false" && text != "0"
}

// hintedCounts gives how many rows and pages a reply says that there are in all. Each is zero if it does not say.
// It looks only beside the rows, and where replies tell of their pages, since any other count may be of something else.
func hintedCounts(document any, rowsPath string) (rows, pages int) {
	beside := rowsPath[:max(strings.LastIndexByte(rowsPath, '.'), 0)]
	for _, path := range []string{"", beside, "meta", "meta.pagination", "pagination", "paging", "page"} {
		found, _ := lookUp(document, path)
		object, _ := found.(map[string]any)
		isAboutPages := slices.ContainsFunc(slices.Collect(maps.Keys(object)), pageKey.MatchString)
		for key, value := range object {
			text, _ := textOf(value)
			count, _ := strconv.Atoi(text) // what is no count is no promise
			switch {
			case countKey.MatchString(key) || key == "total" && isAboutPages:
				rows = max(rows, count)
			case pagesKey.MatchString(key):
				pages = max(pages, count)
			}
		}
	}
	return rows, pages
}
