// Package importer reads the past out of the files that Kanboard exports: its SQLite database, and a project's transitions as CSV.
// It checks each against the live Kanboard, so that it takes nothing from another installation or from a project that the account cannot read.
package importer

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"time"

	"graft/blueprint"
)

// Live is what the account reads in Kanboard now.
type Live struct {
	Tasks    map[int64]Task
	Projects map[int64]Project
	People   []Named
	Zone     *time.Location
	Now      time.Time
}

// Task has the fields by which a task is recognised in a file. Times are Unix seconds.
type Task struct {
	Title           string
	Project, Column int64
	Created, Moved  int64
}

// Project is one that the account can read.
type Project struct {
	Name    string
	Columns []Named
}

// Named is a record with one of its names.
type Named struct {
	ID   int64
	Name string
}

// Move is a task's move from one column to another.
type Move struct {
	Project, Task, Created int64
	From, To               int64
	// By is 0 if the file does not tell who it was.
	By int64
	// It happened from At to Latest, which are the same if the file gives seconds.
	At, Latest int64
	// MovedBefore is when the task had last changed column or swimlane. It is 0 if that is not known.
	MovedBefore int64
}

// Format is what a file holds.
type Format int

// The formats.
const (
	CSV Format = iota
	SQLite
)

// Unpack gives a file's content, out of gzip if it is packed, and tells its format by that rather than by its name.
func Unpack(file io.Reader) (io.Reader, Format, error) {
	content := bufio.NewReader(file)
	// A web server may have packed the download once more.
	for range 2 {
		if head, _ := content.Peek(2); !bytes.Equal(head, []byte{0x1f, 0x8b}) {
			break
		}
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			return nil, 0, damaged(err)
		}
		content = bufio.NewReader(unpacked)
	}
	if head, _ := content.Peek(len(sqliteMagic)); string(head) == sqliteMagic {
		return content, SQLite, nil
	}
	return content, CSV, nil
}

func damaged(cause error) error {
	return blueprint.Say("The file is damaged or incomplete, so nothing was imported. Download it again. ({cause})", "cause", cause.Error()).Err()
}

func foreign() error {
	return blueprint.Say("This file does not fit the tasks that you can read, so nothing was imported. It is from another Kanboard, or from projects of which you are no member.").Err()
}

func tooLarge(limit string) error {
	return blueprint.Say("The file is larger than {limit} when unpacked, which is the most that Graft imports.", "limit", limit).Err()
}
