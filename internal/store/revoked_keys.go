package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"graft/internal/store/sqlite"
)

// revokedKeysFile lists the ids of revoked agent keys. It lies outside the database, so that restoring a backup brings none back.
const revokedKeysFile = "revoked-keys"

// RevokeAgentKeys ends for good one of a member's keys, or with no id all of them.
func (s *Members) RevokeAgentKeys(ctx context.Context, home, member, id string) error {
	ids, err := sqlite.Strings(ctx, s.db, "DELETE FROM agent_keys WHERE member = ? AND ? IN ('', id) RETURNING id", member, id)
	if err != nil || len(ids) == 0 {
		return err
	}
	file, err := os.OpenFile(filepath.Join(home, revokedKeysFile), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + strings.Join(ids, "\n")) // the line before may have been cut short
	return errors.Join(err, file.Close())
}

// DropRevokedKeys deletes the revoked keys that a restored backup holds. It writes nothing if there are none.
func (s *Members) DropRevokedKeys(ctx context.Context, home string) error {
	content, err := os.ReadFile(filepath.Join(home, revokedKeysFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	const revoked = " FROM agent_keys WHERE id IN (SELECT value FROM json_each(?))"
	ids := sqlite.JSON(append([]string{}, strings.Fields(string(content))...))
	restored, err := sqlite.Strings(ctx, s.db, "SELECT id"+revoked, ids)
	if err == nil && len(restored) > 0 {
		_, err = s.db.ExecContext(ctx, "DELETE"+revoked, ids)
	}
	return err
}
