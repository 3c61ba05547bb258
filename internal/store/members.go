package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"graft/internal/store/sqlite"
)

// Member is someone who has joined a team. Its JSON holds no secret.
type Member struct {
	// Key is random, and is never given to anyone else.
	Key string `json:"key"`
	// UserID, Login and Name are those of their first account.
	UserID int64  `json:"user_id"`
	Login  string `json:"login"`
	Name   string `json:"name"`
	// Administrator says that they administer the team's main app.
	Administrator bool `json:"administrator"`
	// Suspended says that none of their tokens works. Nothing is done for them until they sign in with one that does.
	Suspended bool      `json:"suspended"`
	Joined    time.Time `json:"joined"`
	// Accounts has at most one for each app, in the order in which they were added.
	Accounts []MemberAccount `json:"accounts"`
}

// MemberAccount is a member's user in one app.
type MemberAccount struct {
	App string `json:"app"`
	// UserID is zero once the app has given it to someone else.
	UserID int64 `json:"user_id"`
	// Login is their user name in the app, and Name is what it calls them.
	Login         string `json:"login"`
	Name          string `json:"name"`
	Administrator bool   `json:"administrator"`
	// Suspended says that the token does not work. Nothing of that app is shown to them meanwhile.
	Suspended bool `json:"suspended"`

	// SealedToken is their personal token, encrypted.
	SealedToken []byte `json:"-"`
	// Worked is a time at which the token is known to have worked, within about an hour of its last use.
	Worked time.Time `json:"-"`
	// Zone and Language are for an app that does not tell them.
	Zone     string `json:"-"`
	Language string `json:"-"`
}

// Account finds the member's in one app.
func (m Member) Account(app string) (account MemberAccount, exists bool) {
	at := slices.IndexFunc(m.Accounts, func(a MemberAccount) bool { return a.App == app })
	if at < 0 {
		return MemberAccount{}, false
	}
	return m.Accounts[at], true
}

// Uses says that the member has a token that works in an app.
func (m Member) Uses(app string) bool {
	account, exists := m.Account(app)
	return exists && !account.Suspended
}

// WithAccounts gives the member with other accounts, and with all that follows from them in a team with some main app.
func (m Member) WithAccounts(accounts []MemberAccount, mainApp string) Member {
	m.Accounts = accounts
	if len(accounts) > 0 {
		m.UserID, m.Login, m.Name = accounts[0].UserID, accounts[0].Login, accounts[0].Name
	}
	main, _ := m.Account(mainApp)
	m.Suspended = !slices.ContainsFunc(accounts, func(a MemberAccount) bool { return !a.Suspended })
	m.Administrator = main.Administrator && (!main.Suspended || m.Suspended)
	return m
}

// ErrNoMember means that nobody in the team matches.
var ErrNoMember = errors.New("there is no such member")

// Members reads and writes the list of a team's members.
type Members struct{ db sqlite.Querier }

// NewMembers uses a database from Open, or one of its transactions.
func NewMembers(db sqlite.Querier) *Members { return &Members{db: db} }

// List gives every member, in the order in which they joined.
func (s *Members) List(ctx context.Context) ([]Member, error) { return s.query(ctx, "true") }

// ByKey finds one member.
func (s *Members) ByKey(ctx context.Context, key string) (Member, error) {
	return s.one(ctx, "key = ?", key)
}

// ByUser finds the member who is a user of an app.
func (s *Members) ByUser(ctx context.Context, app string, id int64) (Member, error) {
	return s.one(ctx, "key = (SELECT member FROM member_accounts WHERE app = ? AND user_id = ?)", app, id)
}

// ByLogin lists those who last had a user name in an app, or with no app in any, the latest first.
// There can be several, since an app may give a name to someone else.
func (s *Members) ByLogin(ctx context.Context, app, login string) ([]Member, error) {
	found, err := s.query(ctx, "key IN (SELECT member FROM member_accounts WHERE ? IN ('', app) AND login IN (?, ?, ?))",
		app, login, norm.NFC.String(login), norm.NFD.String(login))
	slices.Reverse(found)
	return found, err
}

// Find gives the member with a key, or else those who have had a user name in any app.
func (s *Members) Find(ctx context.Context, keyOrLogin string) ([]Member, error) {
	if member, err := s.ByKey(ctx, keyOrLogin); err == nil {
		return []Member{member}, nil
	}
	return s.ByLogin(ctx, "", keyOrLogin)
}

// HandleAmong is what Find takes for this member alone: their user name, or their key if another has that name too.
func (m Member) HandleAmong(all []Member) string {
	for _, other := range all {
		if other.Key != m.Key && slices.ContainsFunc(other.Accounts, func(a MemberAccount) bool { return a.Login == m.Login }) {
			return m.Key
		}
	}
	return m.Login
}

func (s *Members) one(ctx context.Context, condition string, args ...any) (Member, error) {
	found, err := s.query(ctx, condition, args...)
	if err != nil {
		return Member{}, err
	}
	if len(found) == 0 {
		return Member{}, ErrNoMember
	}
	return found[0], nil
}

func (s *Members) query(ctx context.Context, condition string, args ...any) (members []Member, err error) {
	type row struct {
		member  Member
		account MemberAccount
		mainApp string
	}
	rows, err := sqlite.Collect(ctx, s.db, func(r *row) []any {
		a := &r.account
		return []any{&r.member.Key, sqlite.JSON(&r.member.Joined), &r.mainApp,
			&a.App, &a.UserID, &a.Login, &a.Name, &a.Administrator, &a.Suspended, &a.SealedToken, &a.Zone, &a.Language, sqlite.JSON(&a.Worked)}
	}, `SELECT key, `+asJSONTime("joined_at")+`, coalesce((SELECT app FROM team_apps ORDER BY rowid), ''),
			app, coalesce(user_id, 0), login, name, administrator, suspended, token, zone, language, `+asJSONTime("worked_at")+`
		FROM members JOIN member_accounts a ON member = key WHERE `+condition+" ORDER BY members.rowid, a.rowid", args...)
	for _, r := range rows {
		if len(members) == 0 || members[len(members)-1].Key != r.member.Key {
			members = append(members, r.member)
		}
		last := &members[len(members)-1]
		*last = last.WithAccounts(append(last.Accounts, r.account), cmp.Or(r.mainApp, r.account.App))
	}
	return members, err
}

// asJSONTime reads a column of Unix seconds for sqlite.JSON.
func asJSONTime(column string) string {
	return "json_quote(strftime('%FT%TZ', " + column + ", 'unixepoch'))"
}

// Add makes a member, who needs an account within the same transaction. In links they go by the id of their user, unless that is taken.
func (s *Members) Add(ctx context.Context, key string, userID int64, joined time.Time) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO members (key, number, joined_at)
		SELECT ?1, iif(count(*) FILTER (WHERE number = ?2), max(number) + 1, ?2), ?3 FROM members`, key, userID, joined.Unix())
	return err
}

// SaveAccount gives a member an account, or replaces what can change of the one that they have in its app.
func (s *Members) SaveAccount(ctx context.Context, key string, a MemberAccount) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO member_accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (member, app) DO UPDATE SET login = excluded.login, name = excluded.name, administrator = excluded.administrator,
			suspended = excluded.suspended, token = excluded.token, zone = excluded.zone, language = excluded.language, worked_at = excluded.worked_at`,
		key, a.App, a.UserID, a.Login, a.Name, a.Administrator, a.SealedToken, a.Suspended, a.Zone, a.Language, a.Worked.Unix())
	return err
}

// SetStanding records what an app last said of a member, unless their token has been replaced since they were read.
func (s *Members) SetStanding(ctx context.Context, key string, a MemberAccount) error {
	_, err := s.db.ExecContext(ctx, "UPDATE member_accounts SET name = ?, administrator = ?, suspended = ?, worked_at = ? WHERE member = ? AND app = ? AND token = ?",
		a.Name, a.Administrator, a.Suspended, a.Worked.Unix(), key, a.App, a.SealedToken)
	return err
}

// ReleaseUser suspends for good the account whose user id its app has given to someone else.
func (s *Members) ReleaseUser(ctx context.Context, key, app string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE member_accounts SET user_id = NULL, suspended = 1, token = x'' WHERE member = ? AND app = ?", key, app)
	return err
}

// RemoveAccount deletes a member's account in one app, with its sessions and notices, and the reviews that are bound to a name of it.
// It says whether it did, which it does not if that is their only one.
func (s *Members) RemoveAccount(ctx context.Context, key, app, name string) (removed bool, err error) {
	done, err := s.db.ExecContext(ctx,
		"DELETE FROM member_accounts WHERE member = ?1 AND app = ?2 AND EXISTS (SELECT 1 FROM member_accounts WHERE member = ?1 AND app != ?2)", key, app)
	if err != nil {
		return false, err
	}
	if rows, _ := done.RowsAffected(); rows == 0 { // SQLite always knows
		return false, nil
	}
	_, err = s.db.ExecContext(ctx, `
		DELETE FROM sessions WHERE member = ?1 AND app = ?2;
		DELETE FROM notices WHERE person = ?1 AND `+holdsApp+`;
		DELETE FROM reviews WHERE member = ?1 AND account = ?3`, key, app, name)
	return true, err
}

// RebindReviews gives a member's reviews the name that their account has now.
func (s *Members) RebindReviews(ctx context.Context, key, from, to string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE reviews SET account = ? WHERE member = ? AND account = ?", to, key, from)
	return err
}

// Count says how many members there are. A home with none is one person's.
func (s *Members) Count(ctx context.Context) (n int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM members").Scan(&n)
	return n, err
}
