package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
)

// PlacedIn tells the compiler where the feature appears, which decides what a page can narrow.
func (c *Compiler) PlacedIn(places []string) { c.places = places }

// placesWith counts the feature's places that lie in the page of some kind of record.
func (c *Compiler) placesWith(pageKey string) (count int) {
	for _, place := range c.catalog.Places {
		if slices.Contains(c.places, place.Name) && slices.Contains(place.Page, pageKey) {
			count++
		}
	}
	return count
}

// auditJoinScope warns of a join whose matches may lie outside the page, where the joined table does not reach.
// A blueprint that writes "scope": "page" has chosen that. It runs after where, which may tie the rows to the page.
func (b *builder) auditJoinScope(key string, j *join) {
	if b.scopeChosen(b.spec) || slices.ContainsFunc(b.doc.Queries, func(q blueprint.Query) bool { return q.ID == j.From && b.scopeChosen(q) }) {
		return
	}
	for _, page := range j.other.lineage.pageKeys {
		if j.staysIn(b, page) {
			continue
		}
		b.checks = append(b.checks, check{path: b.path + "/" + key + "/from", find: func(*Run) (string, string) {
			if b.placesWith(page) == 0 {
				return "", ""
			}
			return fmt.Sprintf("in a %s's page, %q holds only the rows of that %[1]s, so the join misses the matches elsewhere", page, j.From),
				`join a query that reads them with "scope": "all"; if the page's rows are meant, say so with "scope": "page" on this query`
		}})
		return
	}
}

func (c *Compiler) scopeChosen(spec blueprint.Query) bool {
	return c.scopeOf(spec) == blueprint.ScopePage
}

// staysIn says whether every match that is probably meant lies in the page.
func (j *join) staysIn(b *builder, page string) bool {
	if !slices.Contains(b.q.lineage.pageKeys, page) {
		return false
	}
	if slices.ContainsFunc(j.here, func(key *Expr) bool { return key.value.needs.beyondPage }) {
		return false
	}
	// Two summaries of one page belong together, and so do periods. A person or a text has rows elsewhere too.
	loose := false
	for i, here := range j.here {
		if b.tiesToPage(here, j.there[i]) {
			return true
		}
		loose = loose || !expr.IsMoment(here.Type) && here.Type.Kind != blueprint.KindBool
	}
	return !loose || !j.fromRecords
}

// tiesToPage says whether rows that agree on a pair of keys are in the same page.
func (c *Compiler) tiesToPage(here, there *Expr) bool {
	entity, isRecord := c.catalog.Stored(here.Type.Entity)
	if here.Origin.Field == "id" && there.Origin == here.Origin {
		entity, isRecord = c.catalog.Stored(here.Origin.Entity)
	}
	isOwn := func(key *Expr) bool { return key.Name == Self || key.Name == "id" }
	return isRecord && (entity.Name != c.catalog.People || isOwn(here) || isOwn(there))
}

// pagesReadBy lists the pages that a condition ties the rows to, as project == page.project does.
func (c *Compiler) pagesReadBy(condition *Expr) (keys []string) {
	for _, place := range c.catalog.Places {
		for _, key := range place.Page {
			if readsShared(condition.node, "page."+key) {
				keys = union(keys, place.Page)
			}
		}
	}
	return keys
}
