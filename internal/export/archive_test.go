package export_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/widget"
	"graft/internal/export"
	"graft/internal/xslices"
)

func entry(task int64, name string) widget.ArchiveEntry {
	return widget.ArchiveEntry{Name: name, Holder: blueprint.NumberID(task), HolderName: "../Task"}
}

func pathsIn(t *testing.T, entries ...widget.ArchiveEntry) []string {
	var out bytes.Buffer
	if err := export.Archive(&out, entries, func(e widget.ArchiveEntry) ([]byte, error) { return []byte(e.Name), nil }); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.File {
		if contents, err := fs.ReadFile(archive, file.Name); err != nil || string(contents) != entries[i].Name {
			t.Errorf("%q holds %q, %v", file.Name, contents, err)
		}
	}
	return xslices.Map(archive.File, func(file *zip.File) string { return file.Name })
}

func TestAnArchivesNamesAreSafeAndUnique(t *testing.T) {
	names := [][2]string{
		{"plan.pdf", "plan.pdf"}, {"PLAN.pdf", "PLAN (2).pdf"}, {"plan (2).pdf", "plan (2) (2).pdf"}, {"café", "café"}, {"cafe\u0301", "café (2)"},
		{"../../etc/passwd", ".._.._etc_passwd"}, {`C:\boot.ini`, "C__boot.ini"}, {"..", "_"}, {"", "_ (2)"}, {"nul.txt", "_nul.txt"}, {"end. ", "end"},
		{"a\u202egpj.exe", "a_gpj.exe"}, {"line\nbreak", "line_break"}, {strings.Repeat("é", 200) + ".txt", strings.Repeat("é", 98) + ".txt"},
	}
	got := pathsIn(t, xslices.Map(names, func(name [2]string) widget.ArchiveEntry { return entry(1, name[0]) })...)
	if want := xslices.Map(names, func(name [2]string) string { return name[1] }); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := pathsIn(t, entry(1, "a"), entry(2, "a")); !slices.Equal(got, []string{"1 .._Task/a", "2 .._Task/a"}) {
		t.Errorf("the files of two tasks are %q", got)
	}
}

func TestAnArchiveIsWrittenAsItIsReadAndIsNoArchiveIfThatFails(t *testing.T) {
	var out bytes.Buffer
	noise := make([]byte, 200_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	written := 0
	err := export.Archive(&out, []widget.ArchiveEntry{entry(1, "first"), entry(1, "lost")}, func(e widget.ArchiveEntry) ([]byte, error) {
		if written = out.Len(); e.Name == "lost" {
			return nil, fs.ErrNotExist
		}
		return noise, nil
	})
	_, unreadable := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if !errors.Is(err, fs.ErrNotExist) || unreadable == nil || written < len(noise)/2 {
		t.Errorf("%v, after %d bytes; opening it gave %v", err, written, unreadable)
	}
}

func FuzzSafeName(f *testing.F) {
	f.Add("../a.txt")
	f.Add("CON ." + strings.Repeat("é.", 120))
	f.Fuzz(func(t *testing.T, text string) {
		name := export.SafeName(text)
		if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "/\\:\x00\n") || len(name) > 201 || !utf8.ValidString(name) || strings.TrimRight(name, ". ") != name {
			t.Errorf("%q became %q", text, name)
		}
	})
}
