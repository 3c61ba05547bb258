package importer

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/connectors"
)

//go:embed testdata/tables.sql
var tables string

// In twoProjects, project 8 is one that the account cannot read.
const twoProjects = `
	PRAGMA journal_mode = WAL;
	INSERT INTO projects VALUES (7), (8);
	INSERT INTO tasks VALUES (1, 7, 1000, 2000), (2, 8, 1100, 5000), (3, 7, 1200, 1200);
	INSERT INTO project_activities VALUES (1, 2000, 'task.move.column', 1, 7, 1, '{}'), (2, 5000, 'task.move.column', 2, 8, 2, '{}');
	INSERT INTO transitions VALUES (1, 1, 7, 1, 1, 2, 2000, 1000), (2, 2, 8, 2, 3, 4, 5000, 3900);
	INSERT INTO subtasks VALUES (1, 1), (2, 2);
	INSERT INTO subtask_time_tracking VALUES (1, 1, 1, 1000, 2800, 0), (2, 1, 1, 3000, 0, 0), (3, 2, 2, 1100, 4700, 1);
	INSERT INTO columns VALUES (1, 7, 'Backlog', 1), (3, 8, 'Private', 1);
	INSERT INTO users VALUES (1, 'zoe', '', 'hash'), (2, 'stranger', 'Stranger', 'hash');`

func databaseFile(t *testing.T, more string) []byte {
	path := filepath.Join(t.TempDir(), "db.sqlite")
	db, _ := sql.Open("sqlite", path+"?_pragma=synchronous(OFF)")
	if _, err := db.Exec(tables + twoProjects + more); err != nil {
		t.Fatal(err)
	}
	_ = db.Close()
	content, _ := os.ReadFile(path)
	return content
}

func packed(content []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(content)
	_ = writer.Close()
	return out.Bytes()
}

func liveTasks() Live {
	return Live{Now: time.Unix(9000, 0), Tasks: map[int64]Task{1: {Project: 7, Created: 1000, Moved: 2000}, 3: {Project: 7, Created: 1200, Moved: 1200}}}
}

func readDatabase(t *testing.T, file []byte, live Live) (*Past, *connectors.ImportReport, error) {
	folder, report := t.TempDir(), &connectors.ImportReport{}
	defer func() {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("a copy is left: %v", left)
		}
	}()
	content, format, err := Unpack(bytes.NewReader(file))
	if err != nil || format != SQLite {
		t.Fatal(format, err)
	}
	database, err := OpenDatabase(t.Context(), content, folder)
	if err != nil {
		return nil, nil, err
	}
	defer database.Close()
	past, err := database.Read(t.Context(), live, report)
	return past, report, err
}

func TestOnlyReadableProjectsAreTaken(t *testing.T) {
	plain := databaseFile(t, "")
	for _, file := range [][]byte{plain, packed(plain), packed(packed(plain))} {
		past, report, err := readDatabase(t, file, liveTasks())
		const want = "&{[7] [{7 [1]}] [{7 1 1000 1 2 1 2000 2000 1000}] [{7 1 1000 1 2800 0.5}] [{columns 1 7 Backlog 1} {users 1 0 zoe 0}]}"
		if got := fmt.Sprint(past); err != nil || got != want || len(report.LeftOut) != 2 {
			t.Errorf("got %s, %+v, %v", got, report, err)
		}
	}
}

func TestAnInstallationIsRecognisedByItsTasks(t *testing.T) {
	file := databaseFile(t, "")
	for _, c := range []struct {
		name string
		id   int64
		task Task
		fits bool
	}{
		{"moved since", 1, Task{Project: 7, Created: 1000, Moved: 6000}, true},
		{"created since", 4, Task{Project: 7, Created: 6000}, true},
		{"an id used again", 3, Task{Project: 7, Created: 6000}, true},
		{"a project's id used again", 2, Task{Project: 8, Created: 6000}, true},
		{"another task with that id", 3, Task{Project: 7, Created: 1300}, false},
		{"a task that the file should have", 4, Task{Project: 7, Created: 3000}, false},
		{"a move that the file should have", 1, Task{Project: 7, Created: 1000, Moved: 3000}, false},
		{"a move that never happened here", 1, Task{Project: 7, Created: 1000, Moved: 1000}, false},
	} {
		live := liveTasks()
		live.Tasks[c.id] = c.task
		past, _, err := readDatabase(t, file, live)
		if c.fits && (err != nil || !slices.Equal(past.Projects, []int64{7})) || !c.fits && !strings.Contains(fmt.Sprint(err), "another Kanboard") {
			t.Errorf("%s: %v, %v", c.name, past, err)
		}
	}
}

func TestABadDatabaseIsRefused(t *testing.T) {
	plain := databaseFile(t, "")
	huge, garbled, badSum := slices.Clone(plain), slices.Clone(plain), packed(plain)
	binary.BigEndian.PutUint32(huge[28:], 1<<30)
	copy(garbled[100:], bytes.Repeat([]byte{0xff}, 4000))
	badSum[len(badSum)-6]++
	for _, c := range []struct {
		name string
		file []byte
		want string
	}{
		{"cut off", plain[:len(plain)/2], "damaged"},
		{"cut off while packed", packed(plain)[:len(badSum)-20], "damaged"},
		{"a wrong sum", badSum, "damaged"},
		{"garbled", garbled, "damaged"},
		{"too large", huge, "larger than 2 GB"},
		{"another program's", databaseFile(t, "DROP TABLE transitions"), "not one of Kanboard's"},
		{"a view", databaseFile(t, "DROP TABLE projects; CREATE VIEW projects AS SELECT 7 AS id"), "not one of Kanboard's"},
		{"a computed column", databaseFile(t, "ALTER TABLE tasks ADD x AS (id)"), "not one of Kanboard's"},
	} {
		if _, _, err := readDatabase(t, c.file, liveTasks()); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
