package store

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"graft/internal/store/sqlite"
)

// usedEvery is how exactly the last use of a key or a session is kept, so that using one is seldom a write.
const usedEvery = time.Minute

// AgentKey describes a key by which a member's agent calls the tools. The key itself is kept nowhere.
type AgentKey struct {
	ID      string     `json:"id"`
	Name    string     `json:"name"`
	Created time.Time  `json:"created"`
	Used    *time.Time `json:"used,omitempty"`
}

// hashOf is what the database keeps of a random secret. Such a secret is too long to guess, so the hash needs no salt.
func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// ByAgentKey finds the member whose agent has a key, and notes that it was used.
func (s *Members) ByAgentKey(ctx context.Context, key string, now time.Time) (Member, error) {
	return s.bySecret(ctx, "agent_keys", key, time.Time{}, now)
}

// bySecret finds the member who has a secret in a table, unless its last use was before a time.
func (s *Members) bySecret(ctx context.Context, table, secret string, usedSince, now time.Time) (Member, error) {
	type row struct {
		member string
		used   int64
	}
	found, err := sqlite.Collect(ctx, s.db, func(r *row) []any { return []any{&r.member, &r.used} },
		"SELECT member, coalesce(used_at, 0) FROM "+table+" WHERE hash = ?", hashOf(secret))
	if err != nil {
		return Member{}, err
	}
	if len(found) == 0 || found[0].used < usedSince.Unix() {
		return Member{}, ErrNoMember
	}
	if found[0].used < now.Add(-usedEvery).Unix() {
		// A full disk is no reason to keep someone out.
		_, _ = s.db.ExecContext(ctx, "UPDATE "+table+" SET used_at = ? WHERE hash = ?", now.Unix(), hashOf(secret))
	}
	return s.ByKey(ctx, found[0].member)
}

// AgentKeys lists a member's, oldest first.
func (s *Members) AgentKeys(ctx context.Context, member string) ([]AgentKey, error) {
	return sqlite.Collect(ctx, s.db, func(k *AgentKey) []any { return []any{&k.ID, &k.Name, sqlite.JSON(&k.Created), sqlite.JSON(&k.Used)} },
		"SELECT id, name, "+asJSONTime("created_at")+", "+asJSONTime("used_at")+" FROM agent_keys WHERE member = ? ORDER BY rowid", member)
}

// AddAgentKey lets a key act for a member.
func (s *Members) AddAgentKey(ctx context.Context, member string, described AgentKey, key string) error {
	_, err := s.db.ExecContext(ctx, "INSERT INTO agent_keys (id, member, name, hash, created_at) VALUES (?, ?, ?, ?, ?)",
		described.ID, member, described.Name, hashOf(key), described.Created.Unix())
	return err
}
