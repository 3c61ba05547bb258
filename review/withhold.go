package review

import (
	"context"
	"fmt"
	"strings"

	"graft/blueprint"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// errWithheld also matches ErrNotFound.
var errWithheld = blueprint.Explain(fmt.Errorf("%w to show: it holds data that you can no longer read", ErrNotFound),
	Say("This review holds data that you can no longer read."))

// isWithheld is the condition that a review holds data of a lost project, app or source.
func (s store) isWithheld() string {
	closed := xslices.Map(s.closedApps, func(app string) string { return fmt.Sprintf("CAST(x'%x' AS TEXT)", app) })
	return `(withheld OR EXISTS (SELECT 1 FROM review_uses u WHERE u.review_id = reviews.id AND (lost OR app IN (` + strings.Join(closed, ", ") + `))))`
}

// ofMember is the condition that a row of review_uses is that of the member ?1.
const ofMember = `review_id IN (SELECT id FROM reviews WHERE member = ?1)`

// Uses names other apps and sources, each with the projects that the owner has there.
type Uses map[string][]int64

// Projects lists those whose data is in a review that is shown, and in one that is withheld.
func (l *Ledger) Projects(ctx context.Context) (shown, withheld []int64, err error) {
	err = l.store.q.QueryRowContext(ctx, `
		SELECT json_group_array(DISTINCT value) FILTER (WHERE NOT withheld), json_group_array(DISTINCT value) FILTER (WHERE withheld)
		FROM reviews, json_each(projects) WHERE member = ? AND account = ?`, l.store.member, l.store.account).
		Scan(sqlite.JSON(&shown), sqlite.JSON(&withheld))
	return shown, withheld, err
}

// Withhold puts away the reviews that hold data of a lost project, and brings back those whose projects are all readable.
// A review that is withheld is in no list and cannot be opened, but still counts as the record of what was written.
func (l *Ledger) Withhold(ctx context.Context, lost, readable []int64) error {
	return l.store.exec(ctx, `
		UPDATE reviews SET withheld = NOT withheld WHERE member = ? AND account = ? AND iif(withheld,
			NOT EXISTS (SELECT 1 FROM json_each(projects) WHERE value NOT IN (SELECT value FROM json_each(?))),
			EXISTS (SELECT 1 FROM json_each(projects) WHERE value IN (SELECT value FROM json_each(?))))`,
		l.store.member, l.store.account, sqlite.JSON(append([]int64{}, readable...)), sqlite.JSON(append([]int64{}, lost...)))
}

// insertUses also takes over those of the review that a new one came from, whose values it holds. Only a member's are kept:
// for one person, a source that is gone is one that they removed, and is no reason to hide what they did.
func (s store) insertUses(ctx context.Context, heading Heading) error {
	if s.member == "" {
		return nil
	}
	return s.exec(ctx, `
		INSERT INTO review_uses (review_id, app, project)
		SELECT ?1, key, 0 FROM json_each(?2) WHERE key NOTNULL
		UNION SELECT ?1, used.key, project.value FROM json_each(?2) used, json_each(used.value) project
		UNION SELECT ?1, app, project FROM review_uses WHERE review_id IN (?3, ?4, ?5)`,
		heading.ID, sqlite.JSON(heading.uses), heading.Undoes, heading.Renews, heading.Alters)
}

// UsedProjects is Projects for an app that the member's reviews only used, whichever account they belong to.
func (l *Ledger) UsedProjects(ctx context.Context, app string) (readable, lost []int64, err error) {
	err = l.store.q.QueryRowContext(ctx, `
		SELECT json_group_array(DISTINCT project) FILTER (WHERE NOT lost), json_group_array(DISTINCT project) FILTER (WHERE lost)
		FROM review_uses WHERE app = ?2 AND project != 0 AND `+ofMember, l.store.member, app).Scan(sqlite.JSON(&readable), sqlite.JSON(&lost))
	return readable, lost, err
}

// WithholdUsed is Withhold for the projects that UsedProjects lists.
func (l *Ledger) WithholdUsed(ctx context.Context, app string, lost, readable []int64) error {
	return l.store.exec(ctx, `
		UPDATE review_uses SET lost = NOT lost WHERE app = ?2 AND project IN (SELECT value FROM json_each(iif(lost, ?4, ?3))) AND `+ofMember,
		l.store.member, app, sqlite.JSON(append([]int64{}, lost...)), sqlite.JSON(append([]int64{}, readable...)))
}

// WithholdUnusable puts away the member's reviews that used any app or source but these, and brings back the others.
func (l *Ledger) WithholdUnusable(ctx context.Context, usable []string) error {
	return l.store.exec(ctx, `
		UPDATE review_uses SET lost = NOT lost WHERE project = 0 AND lost = (app IN (SELECT value FROM json_each(?2))) AND `+ofMember,
		l.store.member, sqlite.JSON(append([]string{}, usable...)))
}
