package store

import (
	"errors"
	"slices"
	"testing"

	"graft/blueprint"
	"graft/engine/view"
)

func TestOnlyTheUnlistedFeaturesShownLastAreKept(t *testing.T) {
	ctx := t.Context()
	db, err := Open(ctx, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	mine, theirs, content := NewFeatures(db, "me"), NewFeatures(db, "them"), Content{Spec: &blueprint.Blueprint{Title: "Card"}}
	must(mine.Create(ctx, "saved", content, ""))
	oldest, _, err := mine.CreateUnlisted(ctx, content)
	must(nil, err)
	must(theirs.Create(ctx, oldest.ID, content, ""))
	must(NewEntries(db, "me").Update(ctx, oldest.ID, view.Entry{Widget: "w", Key: "k"}, func(any) (any, error) { return "draft", nil }))
	must(db.ExecContext(ctx, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO features (member, id, revision, position, unlisted, shown_at) SELECT 'me', i, 1, 0, 1, 9e12 + i FROM n`, keptUnlisted-1))

	newest, deleted, err := mine.CreateUnlisted(ctx, content)
	if err != nil || !slices.Equal(deleted, []string{oldest.ID}) {
		t.Fatalf("deleted %q: %v", deleted, err)
	}
	if _, err := mine.Get(ctx, oldest.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("the oldest is still there: %v", err)
	}
	must(mine.Get(ctx, newest.ID))
	must(mine.Get(ctx, "saved"))
	must(theirs.Get(ctx, oldest.ID))
}
