package store

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// hashOf is what the database keeps of a random secret. Such a secret is too long to guess, so the hash needs no salt.
func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// ByAgentKey finds the member whose agent has a key.
func (s *Members) ByAgentKey(ctx context.Context, key string) (Member, error) {
	return s.one(ctx, "key = (SELECT member FROM agent_keys WHERE hash = ?)", hashOf(key))
}
