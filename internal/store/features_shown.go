package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
	"time"

	"graft/internal/store/sqlite"
)

// keptUnlisted is how many of a member's unlisted features are kept: those shown last.
const keptUnlisted = 500

// CreateUnlisted saves a blueprint that is being shown in a chat, under a new id. The caller has checked it.
// It also gives the ids of the older ones that it deleted to make room.
func (s *Features) CreateUnlisted(ctx context.Context, content Content) (_ Feature, deleted []string, err error) {
	id := "chat-" + strings.ToLower(rand.Text()[:12])
	err = sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		if deleted, err = s.pruneUnlisted(ctx, tx); err != nil {
			return err
		}
		const insert = "INSERT INTO features (member, id, revision, position, unlisted, shown_at) VALUES (?, ?, 1, 0, 1, ?)"
		if _, err := tx.ExecContext(ctx, insert, s.member, id, time.Now().UnixMilli()); err != nil {
			return err
		}
		return s.insertRevision(ctx, tx, id, 1, content, "Shown in a chat")
	})
	created, err := s.saved(ctx, id, 1, err)
	return created, deleted, err
}

// MarkShown notes that the agent has shown a feature in a chat.
func (s *Features) MarkShown(ctx context.Context, id string) error {
	return s.set(ctx, "UPDATE features SET shown_at = ? WHERE member = ? AND id = ?", time.Now().UnixMilli(), id)
}

// pruneUnlisted makes room for one more. It finds what hangs on a feature by the foreign keys, so a new table needs no line here.
func (s *Features) pruneUnlisted(ctx context.Context, tx *sql.Tx) ([]string, error) {
	old, err := sqlite.Strings(ctx, tx, "SELECT id FROM features WHERE member = ? AND unlisted ORDER BY shown_at DESC, rowid DESC LIMIT -1 OFFSET ?", s.member, keptUnlisted-1)
	if err != nil || len(old) == 0 {
		return nil, err
	}
	deletions, err := sqlite.Strings(ctx, tx, `
		SELECT format('DELETE FROM "%w" WHERE "%w" = ? AND "%w" = ?', t.name, member."from", id."from")
		FROM sqlite_schema t, pragma_foreign_key_list(t.name) member, pragma_foreign_key_list(t.name) id
		WHERE t.type = 'table' AND member."table" = 'features' AND id.id = member.id AND member.seq = 0 AND id.seq = 1`)
	if err != nil {
		return nil, err
	}
	for _, statement := range append(deletions, "DELETE FROM features WHERE member = ? AND id = ?") {
		for _, id := range old {
			if _, err := tx.ExecContext(ctx, statement, s.member, id); err != nil {
				return nil, err
			}
		}
	}
	return old, nil
}
