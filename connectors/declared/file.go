package declared

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"graft/blueprint"
)

const (
	// settleTime is how long a file must have been left alone before it is read, since a part of a CSV file can look whole.
	settleTime = 200 * time.Millisecond
	// settleTries bounds the wait for a file that keeps changing.
	settleTries = 10
	// coarsestClock is the longest time in which a file can change and keep its time of modification.
	coarsestClock = 2 * time.Second
)

// fileConnection reads a file once, for all of its entities.
type fileConnection struct{ document any }

func (c fileConnection) ask(context.Context, *Entity, request) (reply, error) {
	return reply{document: c.document}, nil
}

func (fileConnection) close() {}

// stampOf differs whenever a file does. It is empty while the file is too new for that to hold.
func stampOf(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return "missing"
	}
	if time.Since(info.ModTime()).Abs() < coarsestClock {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
}

// loadFile gives a file's text, and a sheet or the JSON that it holds. Its errors name the file, but not its folder.
func loadFile(ctx context.Context, m *Manifest) (text []byte, document any, err error) {
	data, err := readSettled(ctx, m.File)
	if err != nil {
		return nil, nil, err
	}
	name := filepath.Base(m.File)
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) {
		return nil, nil, blueprint.Say("{file} is a workbook or a ZIP archive. Save the sheet as CSV, and add that.", "file", name).Err()
	}
	decoder, _ := decoderFor(m.Encoding) // the manifest was checked
	text, _, err = transform.Bytes(decoder, data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, nil, blueprint.Say("{file} is not text in UTF-8. Save it as “CSV UTF-8”, or name its encoding, as in --encoding windows-1252.", "file", name).Err()
	}
	trimmed := bytes.TrimSpace(text)
	switch {
	case len(trimmed) == 0:
		err = blueprint.Say("{file} is empty.", "file", name).Err()
	case startsAsJSON(trimmed) || filepath.Ext(name) == ".json":
		document, err = parseJSON(text, name)
	default:
		document, err = parseSheet(string(text), name)
	}
	return text, document, err
}

// startsAsJSON is false for a heading such as [Name].
func startsAsJSON(text []byte) bool {
	rest := bytes.TrimSpace(text[1:])
	return text[0] == '{' || text[0] == '[' && (len(rest) == 0 || bytes.IndexByte([]byte(`{["]`), rest[0]) >= 0)
}

func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, err
	}
	return unicode.BOMOverride(named.NewDecoder()), nil
}

func readSettled(ctx context.Context, file string) ([]byte, error) {
	for range settleTries {
		before, err := os.Stat(file)
		if err != nil {
			return nil, unreadable(file, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(settleTime-time.Since(before.ModTime()), settleTime)):
		}
		data, err := readFile(file)
		if err != nil {
			return nil, err
		}
		after, err := os.Stat(file)
		if err == nil && after.ModTime().Equal(before.ModTime()) && after.Size() == before.Size() {
			return data, nil
		}
	}
	return nil, blueprint.Say("{file} is still being written.", "file", filepath.Base(file)).Err()
}

// readFile refuses a folder, and a pipe or a device, which might never end.
func readFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	switch {
	case err != nil:
		return nil, unreadable(file, err)
	case !info.Mode().IsRegular():
		return nil, blueprint.Say("{file} is not an ordinary file.", "file", filepath.Base(file)).Err()
	case info.Size() > maxBytes:
		return nil, tooLarge(filepath.Base(file))
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, unreadable(file, err)
	}
	return data, nil
}

func unreadable(file string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return blueprint.Say("The file {file} is missing.", "file", filepath.Base(file)).Err()
	}
	return blueprint.Say("Graft may not read the file {file}, or another program has locked it.", "file", filepath.Base(file)).Err()
}

// parseJSON keeps numbers as they are written. Several values in a row, as in JSON Lines, are a list.
func parseJSON(text []byte, name string) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var values []any
	for {
		var value any
		err := decoder.Decode(&value)
		switch {
		case errors.Is(err, io.EOF) && len(values) == 1:
			return values[0], nil
		case errors.Is(err, io.EOF) && len(values) > 1:
			return values, nil
		case err != nil:
			end := len(text)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				end = min(int(syntax.Offset), end)
			}
			line := strconv.Itoa(bytes.Count(bytes.TrimSpace(text[:end]), []byte("\n")) + 1)
			return nil, blueprint.Say("What {source} holds is not whole JSON: it breaks off or goes wrong at line {line}.", "source", name, "line", line).Err()
		}
		values = append(values, value)
	}
}
