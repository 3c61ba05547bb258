package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"graft/internal/store"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

func TestSeenNoticesArePrunedBeforeUnseenOnes(t *testing.T) {
	ctx, now := t.Context(), time.Now()
	db, err := store.Open(ctx, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	mine, theirs := store.NewNotices(db, "me"), store.NewNotices(db, "another")
	err = sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		return errors.Join(mine.Add(ctx, tx, []store.Notice{{Text: "seen"}, {Text: "unseen"}}), theirs.Add(ctx, tx, []store.Notice{{Text: "theirs"}}))
	})
	if err := errors.Join(err, mine.SetSeen(ctx, store.NoticeFilter{IDs: []int64{1, 3}}, now, true)); err != nil {
		t.Fatal(err)
	}
	for i, days := range []int{89, 91, 366} {
		pruneErr := mine.Prune(ctx, now.AddDate(0, 0, days))
		left, err := mine.List(ctx, store.NoticeFilter{}, now)
		texts := xslices.Map(left, func(n store.Notice) string { return n.Text })
		if want := []string{"[unseen seen]", "[unseen]", "[]"}[i]; errors.Join(pruneErr, err) != nil || fmt.Sprint(texts) != want {
			t.Errorf("after %d days %v are left, not %s: %v", days, texts, want, errors.Join(pruneErr, err))
		}
	}
	if left, err := theirs.List(ctx, store.NoticeFilter{Unseen: true}, now); len(left) != 1 {
		t.Errorf("another person has %v left: %v", left, err)
	}
}
