// Package store keeps what a home holds: the one SQLite database that every Graft process shares,
// with a file here for each table, and the secrets beside it. The ledger and the connectors run their own SQL on it.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

// FileName is the database's name within a home.
const FileName = "graft.db"

// Transactions take the write lock at once, so that two writers queue instead of one failing halfway.
const connectionSettings = "_pragma=busy_timeout(15000)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_txlock=immediate"

// idleConnections are kept open, since each new one reads the whole schema again.
const idleConnections = 16

// Open creates or upgrades the database in home, which only its owner may enter.
func Open(ctx context.Context, home string) (*sql.DB, error) {
	path, err := createFile(home)
	if err != nil {
		return nil, Explain(fmt.Errorf("cannot use %s as Graft's folder: %w", home, err), home)
	}
	db, err := openFile(path)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, path+".lock"); err != nil {
		_ = db.Close()
		return nil, Explain(fmt.Errorf("cannot open %s: %w", path, err), home)
	}
	return db, nil
}

func openFile(path string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: connectionSettings}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxIdleConns(idleConnections)
	}
	return db, err
}

// createFile makes the file itself, since SQLite would let others read it. Its side files copy its mode.
func createFile(home string) (string, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(home, FileName)
	// Never reopen an existing file: closing any descriptor of it drops this process's SQLite locks.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if os.IsExist(err) {
		return path, nil
	}
	if err != nil {
		return "", err
	}
	return path, file.Close()
}

// CheckIntegrity gives the first damage that a quick check of the database finds.
func CheckIntegrity(ctx context.Context, db *sql.DB) error {
	var verdict string
	err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		return errors.New(verdict)
	}
	return err
}
