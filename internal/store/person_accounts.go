package store

import (
	"context"
	"database/sql"
	"slices"

	"graft/internal/store/sqlite"
)

// AppAccount names one account of one app.
type AppAccount struct{ App, Account string }

// Person is whoever uses some accounts together, in one-person mode.
type Person struct {
	// Name is what their inbox, watches and channels are kept under: the first account that they connected.
	Name string
	// Apps are in the order in which they first connected each.
	Apps []string
}

type personRow struct {
	AppAccount
	person string
}

// FindPerson gives the person who has any of some accounts, and records that they have them all.
// What was kept for one of those accounts while it was used alone becomes theirs. With no account, it gives the zero value.
func FindPerson(ctx context.Context, db *sql.DB, accounts []AppAccount) (Person, error) {
	if len(accounts) == 0 {
		return Person{}, nil
	}
	rows, err := readPersonRows(ctx, db)
	if err != nil {
		return Person{}, err
	}
	person, others := personOf(rows, accounts)
	if len(others) == 0 {
		return person, nil
	}
	// A home that cannot be written now can still be read, and the next command records the same.
	_ = sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		if rows, err = readPersonRows(ctx, tx); err != nil {
			return err
		}
		person, others = personOf(rows, accounts)
		return joinPersons(ctx, tx, person.Name, others)
	})
	return person, ctx.Err()
}

func readPersonRows(ctx context.Context, q sqlite.Querier) ([]personRow, error) {
	return sqlite.Collect(ctx, q, func(r *personRow) []any { return []any{&r.App, &r.Account, &r.person} },
		"SELECT app, account, person FROM person_accounts ORDER BY rowid")
}

// personOf also gives those of the accounts that are not recorded as that person's, each with the name that it goes by so far.
func personOf(rows []personRow, accounts []AppAccount) (person Person, others []personRow) {
	var known, unknown []personRow
	for _, row := range rows {
		if slices.Contains(accounts, row.AppAccount) {
			known = append(known, row)
		}
	}
	for _, account := range accounts {
		if !slices.ContainsFunc(known, func(row personRow) bool { return row.AppAccount == account }) {
			unknown = append(unknown, personRow{account, account.Account})
		}
	}
	person.Name = slices.Concat(known, unknown)[0].person
	others = append(slices.DeleteFunc(known, func(row personRow) bool { return row.person == person.Name }), unknown...)
	theirs := slices.DeleteFunc(slices.Clone(rows), func(row personRow) bool { return row.person != person.Name })
	for _, row := range append(theirs, others...) {
		if !slices.Contains(person.Apps, row.App) {
			person.Apps = append(person.Apps, row.App)
		}
	}
	return person, others
}

func joinPersons(ctx context.Context, tx *sql.Tx, name string, others []personRow) error {
	for _, other := range others {
		_, err := tx.ExecContext(ctx, "REPLACE INTO person_accounts (app, account, person) VALUES (?, ?, ?)", other.App, other.Account, name)
		if err != nil {
			return err
		}
		if other.person == name {
			continue
		}
		if err := renamePerson(ctx, tx, other.person, name); err != nil {
			return err
		}
	}
	return nil
}

// renamePerson leaves behind what the new name has already, such as a channel of the same name.
func renamePerson(ctx context.Context, tx *sql.Tx, from, to string) error {
	_, err := onMemberColumns(ctx, tx, "UPDATE OR IGNORE %[1]q SET %[2]q = ? WHERE %[2]q = ?", to, from)
	return err
}
