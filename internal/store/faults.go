package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"graft/blueprint"
)

// Explain names the cause and the remedy of a failure to use the files in home. Any other error is given back as it is.
func Explain(err error, home string) error {
	if blueprint.SentenceOf(err) != nil {
		return err
	}
	var sentence blueprint.Message
	switch faultOf(err, home) {
	case sqlite3.SQLITE_FULL:
		sentence = blueprint.Say("The disk that holds {folder} is full. Free some space and try again.", "folder", home)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		sentence = blueprint.Say("Graft may not write to {folder}. Make it and all its files writable by you, or set GRAFT_HOME to another folder.", "folder", home)
	case sqlite3.SQLITE_IOERR:
		sentence = blueprint.Say("The disk that holds {folder} is full or failing. Free some space, or check the disk, and try again.", "folder", home)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		sentence = blueprint.Say("Graft's database {file} is damaged. Put a backup in its place, or move it away to start again without your features and reviews.",
			"file", filepath.Join(home, FileName))
	default:
		return err
	}
	return blueprint.Explain(fmt.Errorf("%s (%w)", sentence.Text, err), sentence)
}

// faultOf gives SQLite's primary result code for an error of the database, or the like for one of another file in home.
func faultOf(err error, home string) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	// A home that cannot be created fails on the path of a folder above it.
	failure, ok := errors.AsType[*fs.PathError](err)
	switch {
	case !ok || !strings.HasPrefix(failure.Path, home) && (failure.Op != "mkdir" || !strings.HasPrefix(home, failure.Path)):
		return sqlite3.SQLITE_OK
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return sqlite3.SQLITE_FULL
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS):
		return sqlite3.SQLITE_READONLY
	}
	return sqlite3.SQLITE_OK
}
