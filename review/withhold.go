package review

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

// errWithheld also matches ErrNotFound.
var errWithheld = blueprint.Explain(fmt.Errorf("%w to show: it is about a project that you can no longer read", ErrNotFound),
	Say("This review is about a project that you can no longer read."))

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
