package export

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"

	"graft/engine/widget"
)

// Archive writes files as a ZIP archive, reading each only when its turn comes. After an error the archive
// lacks its table of contents, so no program takes it for whole. Files of several records go into a folder for each.
func Archive(out io.Writer, entries []widget.ArchiveEntry, read func(widget.ArchiveEntry) ([]byte, error)) error {
	archive := zip.NewWriter(out)
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid, and most attachments are packed already
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		packer.Reset(w)
		return packer, nil
	})
	for i, path := range archivePaths(entries) {
		contents, err := read(entries[i])
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: path, Method: zip.Deflate}
		header.Modified, _ = time.Parse(time.RFC3339, entries[i].Uploaded) // without one, it has no date
		header.SetMode(0o644)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(contents); err != nil {
			return err
		}
	}
	return archive.Close()
}

// ArchiveName names an archive after the record that all its files are attached to, or else as given.
func ArchiveName(entries []widget.ArchiveEntry, otherwise string) string {
	if hasOneHolder(entries) {
		otherwise = folderOf(entries[0])
	}
	return SafeName(otherwise + ".zip")
}

func hasOneHolder(entries []widget.ArchiveEntry) bool {
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(e widget.ArchiveEntry) bool { return e.Holder != entries[0].Holder })
}

// folderOf starts with the record's id, so no two records share one.
func folderOf(entry widget.ArchiveEntry) string {
	return SafeName(strings.TrimPrefix(entry.Holder.Label(), "#") + " " + entry.HolderName)
}

// archivePaths gives each file a path of its own, even where a file system ignores case.
func archivePaths(entries []widget.ArchiveEntry) []string {
	paths, taken := make([]string, len(entries)), map[string]bool{}
	inFolders, fold := !hasOneHolder(entries), cases.Fold()
	for i, entry := range entries {
		folder := ""
		if inFolders {
			folder = folderOf(entry) + "/"
		}
		stem, ending := splitEnding(SafeName(entry.Name))
		paths[i] = folder + stem + ending
		for n := 2; taken[fold.String(paths[i])]; n++ {
			paths[i] = fmt.Sprintf("%s%s (%d)%s", folder, stem, n, ending)
		}
		taken[fold.String(paths[i])] = true
	}
	return paths
}
