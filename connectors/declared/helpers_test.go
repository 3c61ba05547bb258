package declared

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
)

const testSecret = "s3cret+/token=="

// trial is a source with a clock of its own.
type trial struct {
	*Source
	t   *testing.T
	now time.Time
}

func openManifest(t *testing.T, m Manifest) *trial {
	home := t.TempDir()
	s := &trial{t: t, now: time.Now()}
	s.Source = Open(Grant{ID: "grant", Name: "rows", Manifest: m}, Options{
		Secrets: map[string]string{"token": testSecret}, CacheDir: home, LockDir: home, Now: func() time.Time { return s.now },
	})
	return s
}

func open(t *testing.T, manifest string, args ...any) *trial {
	t.Helper()
	m, err := ReadManifest(fmt.Appendf(nil, manifest, args...))
	if err != nil {
		t.Fatal(err)
	}
	return openManifest(t, *m)
}

// write leaves a file that is old enough to be read at once, and newer than the one that it replaces.
func write(t *testing.T, file, content string) string {
	t.Helper()
	modified := time.Now().Add(-time.Hour)
	if before, err := os.Stat(file); err == nil {
		modified = before.ModTime().Add(time.Second)
	}
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(file, modified, modified); err != nil {
		t.Fatal(err)
	}
	return file
}

func tempFile(t *testing.T, content string) string {
	return write(t, filepath.Join(t.TempDir(), "rows.txt"), content)
}

var berlin, _ = time.LoadLocation("Europe/Berlin")

func (s *trial) app() connectors.App {
	return s.App(func(context.Context) (*time.Location, string) { return berlin, "en" })
}

func (s *trial) read() *connectors.Reading {
	s.t.Helper()
	reading, err := s.app().Read(s.t.Context(), s.Everything())
	if err != nil {
		s.t.Fatal(err)
	}
	return reading
}

// sync gives a reading, whose Trouble must be the error.
func (s *trial) sync(freshness connectors.Freshness) *connectors.Reading {
	s.t.Helper()
	err := s.Sync(s.t.Context(), s.Everything(), freshness)
	reading := s.read()
	if err != nil && err.Error() != reading.Trouble || err == nil && reading.Trouble != "" {
		s.t.Errorf("Sync gave %v, and the trouble is %q", err, reading.Trouble)
	}
	return reading
}

// faults has all that a reading says is wrong.
func faults(reading *connectors.Reading) string {
	text := reading.Trouble
	for _, gap := range reading.Snapshot.Gaps {
		text += "gap: " + gap.Reason
	}
	return text
}

func (s *trial) expect(freshness connectors.Freshness, entity, rows, fault string) {
	s.t.Helper()
	reading := s.sync(freshness)
	if got := s.text(reading, entity); got != rows {
		s.t.Errorf("got the rows\n%s\nwant\n%s", got, rows)
	}
	if got := faults(reading); !strings.Contains(got, fault) || fault == "" && got != "" {
		s.t.Errorf("got the fault %q, want %q", got, fault)
	}
}

// text writes each field with its values. Text is in quotes, and a missing value is _.
func (s *trial) text(reading *connectors.Reading, name string) string {
	entity, _ := s.Catalog().Entity(name)
	var fields []string
	for _, field := range entity.Fields {
		column := reading.Snapshot.Tables[name].Columns[field.Name]
		fields = append(fields, field.Name+"="+cellsText(column, 0, column.Len()))
	}
	return strings.Join(fields, " ")
}

func cellsText(column table.Column, from, to int) string {
	var cells []string
	for row := from; row < to; row++ {
		cells = append(cells, cellText(column, row))
	}
	return strings.Join(cells, ",")
}

func cellText(column table.Column, row int) string {
	if table.IsMissing(column, row) {
		return "_"
	}
	switch c := column.(type) {
	case table.Bools:
		return fmt.Sprint(c[row] == table.True)
	case table.Numbers:
		return decimal.Text(c[row])
	case table.Dates:
		return expr.Civil(c[row]).Format(time.DateOnly)
	case table.Times:
		return time.Unix(c[row], 0).UTC().Format(time.RFC3339)
	case table.Texts:
		return "'" + c.Words[c.Codes[row]] + "'"
	case table.Refs:
		return fmt.Sprint("→", c.Rows[row])
	default:
		lists := c.(table.Lists)
		return "[" + cellsText(lists.Items, int(lists.Offsets[row]), int(lists.Offsets[row+1])) + "]"
	}
}
