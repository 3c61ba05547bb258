package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"graft/blueprint"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

const (
	// agentKeyPrefix lets a person, or a scanner for secrets, tell what a key is.
	agentKeyPrefix  = "graft_"
	maxAgentKeys    = 50
	maxAgentKeyName = 60
)

// AgentKeys lists a member's, oldest first.
func (t *Team) AgentKeys(ctx context.Context, member Member) ([]store.AgentKey, error) {
	return t.members.AgentKeys(ctx, member.Key)
}

// AddAgentKey makes a key with which an agent can use the tools as a member. It can never be read again.
func (t *Team) AddAgentKey(ctx context.Context, member Member, name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxAgentKeyName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", blueprint.Say("Give the key a name of up to {n} characters.", "n", strconv.Itoa(maxAgentKeyName)).Err()
	}
	key := agentKeyPrefix + rand.Text()
	return key, sqlite.Transact(ctx, t.server.Home.DB, nil, func(tx *sql.Tx) error {
		members := store.NewMembers(tx)
		existing, err := members.AgentKeys(ctx, member.Key)
		if err != nil {
			return err
		}
		if len(existing) >= maxAgentKeys {
			return blueprint.Say("You can have at most {n} agent keys. Revoke one first.", "n", strconv.Itoa(maxAgentKeys)).Err()
		}
		return members.AddAgentKey(ctx, member.Key, store.AgentKey{ID: randomID(), Name: name, Created: t.Now()}, key)
	})
}

// RevokeAgentKey ends one of a member's keys at once.
func (t *Team) RevokeAgentKey(ctx context.Context, member Member, id string) error {
	if id == "" { // which would mean all of them
		return nil
	}
	return t.members.RevokeAgentKeys(ctx, t.server.Home.Dir, member.Key, id)
}
