package importer

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

const (
	sqliteMagic = "SQLite format 3\x00"
	// maxDatabaseBytes holds about a million events.
	maxDatabaseBytes = 2 << 30
	// untrusted makes SQLite write nothing, look for no other file, and run no function that the file's schema names.
	untrusted = "?mode=ro&immutable=1&_pragma=trusted_schema(OFF)&_pragma=query_only(ON)&_pragma=cell_size_check(ON)&_pragma=temp_store(MEMORY)&vfs="
)

// tablesRead are all that an import reads. Of users it reads only the names.
var tablesRead = []string{
	"tasks", "project_activities", "transitions", "subtasks", "subtask_time_tracking", "projects", "columns", "swimlanes", "project_has_categories", "users",
}

// Database is an open copy of Kanboard's database.
type Database struct {
	db   *sql.DB
	copy *os.File
	vfs  *vfs.FS
}

// OpenDatabase copies a database into a folder. The file holds passwords and tokens, so the copy has no name there:
// it goes when it is closed, even if the process is killed. Windows keeps the name until Close.
func OpenDatabase(ctx context.Context, content io.Reader, folder string) (_ *Database, err error) {
	d := &Database{}
	if d.copy, err = os.CreateTemp(folder, "import-"); err != nil {
		return nil, err
	}
	_ = os.Remove(d.copy.Name())
	defer func() {
		if err != nil {
			d.Close()
		}
	}()
	size, err := copyDatabase(ctx, d.copy, content)
	if err != nil {
		return nil, err
	}
	var name string
	if name, d.vfs, err = vfs.New(oneFile{d.copy, size}); err != nil {
		return nil, err
	}
	if d.db, err = sql.Open("sqlite", "file:"+oneFileName+untrusted+name); err != nil {
		return nil, err
	}
	return d, d.checkTables(ctx)
}

// copyDatabase goes by the size that the header states, so that too large a file is refused before it is unpacked.
func copyDatabase(ctx context.Context, to io.Writer, content io.Reader) (size int64, err error) {
	header := make([]byte, 100)
	if _, err := io.ReadFull(content, header); err != nil {
		return 0, damaged(err)
	}
	pageSize := int64(binary.BigEndian.Uint16(header[16:]))
	if pageSize == 1 {
		pageSize = 1 << 16
	}
	size = pageSize * int64(binary.BigEndian.Uint32(header[28:]))
	if size > maxDatabaseBytes {
		return 0, tooLarge("2 GB")
	}
	if _, err := to.Write(header); err != nil {
		return 0, err
	}
	const step = 16 << 20
	for left := size - int64(len(header)); left > 0 && err == nil; left -= step {
		_, err = io.CopyN(to, content, min(left, step))
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
	}
	if err == nil {
		// Only at its end does gzip check its sum.
		_, err = io.Copy(io.Discard, io.LimitReader(content, step))
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		return 0, damaged(err)
	}
	return size, err
}

// checkTables refuses a view, a virtual table or a computed column in a table's place, since reading one runs the file's own SQL.
func (d *Database) checkTables(ctx context.Context) error {
	var plain int
	err := d.db.QueryRowContext(ctx, `
		SELECT count(*) FROM sqlite_schema t WHERE type = 'table' AND rootpage > 0 AND name IN (SELECT value FROM json_each(?))
			AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(t.name) WHERE hidden != 0)`, sqlite.JSON(tablesRead)).Scan(&plain)
	switch {
	case err != nil:
		return unreadable(ctx, err)
	case plain != len(tablesRead):
		return blueprint.Say("This is a database, but not one of Kanboard's.").Err()
	}
	return nil
}

// unreadable words an error of SQLite's.
func unreadable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return damaged(err)
}

// Close deletes the copy.
func (d *Database) Close() {
	if d.db != nil {
		_ = d.db.Close()
	}
	if d.vfs != nil {
		_ = d.vfs.Close()
	}
	_ = d.copy.Close()
	_ = os.Remove(d.copy.Name())
}

// oneFile is a file system through which SQLite can read one open file, and nothing else.
type oneFile struct {
	file *os.File
	size int64
}

const oneFileName = "kanboard"

func (o oneFile) Open(name string) (fs.File, error) {
	if name != oneFileName {
		return nil, fs.ErrNotExist
	}
	return openFile{io.NewSectionReader(o.file, 0, o.size), o.file}, nil
}

type openFile struct {
	*io.SectionReader
	file *os.File
}

func (o openFile) Stat() (fs.FileInfo, error) { return o.file.Stat() }
func (openFile) Close() error                 { return nil }
