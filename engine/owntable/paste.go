package owntable

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
)

// maxTitleLines is how far down a paste its headings are looked for.
const maxTitleLines = 6

var (
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "")
	quotedCell = regexp.MustCompile(`^"((?:[^"]|"")*)"`)
)

// split reads cells as spreadsheets copy them. They quote a cell only if it holds a line break or a separator,
// so a quote that does not enclose a whole cell is text. encoding/csv would swallow the lines after it, and skip blank ones.
func split(text string, separator byte) (lines [][]string) {
	text = strings.TrimSuffix(lineBreaks.Replace(text), "\n") + "\n"
	ends := string([]byte{separator, '\n'})
	var cells []string
	for text != "" {
		end := strings.IndexAny(text, ends)
		cell := text[:end]
		if quoted := quotedCell.FindStringSubmatch(text); quoted != nil && strings.IndexByte(ends, text[len(quoted[0])]) >= 0 {
			cell, end = strings.ReplaceAll(quoted[1], `""`, `"`), len(quoted[0])
		}
		cells = append(cells, cell)
		if text[end] == '\n' {
			lines, cells = append(lines, cells), nil
		}
		text = text[end+1:]
	}
	return lines
}

// typedRow is the texts for one row, by column id.
type typedRow struct {
	// row is the one that they are for. Without it, that is the row with their key, or else a new one.
	row string
	// line counts from 1 within a paste, and is zero for what was typed.
	line  int
	texts map[string]string
}

// pasted works out where each cell of a paste lands.
func (t *Table) pasted(edit view.TableEdit) ([]typedRow, error) {
	if len(edit.Paste) > MaxBytes || strings.Count(edit.Paste, "\n") > 10*MaxRows {
		return nil, tooLarge
	}
	lines, columns, first := t.withHeadings(edit.Paste)
	var onto []string
	if columns == nil {
		lines = split(edit.Paste, '\t')
		start := slices.IndexFunc(t.Spec.Columns, func(c blueprint.TableColumn) bool { return c.ID == edit.Column })
		for _, column := range t.Spec.Columns[max(start, 0):] {
			columns = append(columns, column.ID)
		}
	}
	if edit.Row != "" && !t.findsRowsByKey(columns, lines[first:]) && (first == 0 || t.Spec.Each != "" || len(t.Spec.Key) > 0) {
		onto = append([]string{edit.Row}, edit.Below...)
	}
	var rows []typedRow
	for i, cells := range lines[first:] {
		row := typedRow{line: first + i + 1, texts: map[string]string{}}
		for at, text := range cells {
			if at < len(columns) && columns[at] != "" {
				row.texts[columns[at]] = text
			} else if !isBlank(text) {
				return nil, noColumnFor(text, row.line, lines[max(first-1, 0)], at, first > 0)
			}
		}
		switch {
		case i < len(onto):
			row.row = onto[i]
		case countFilled(cells) == 0:
			continue
		case onto != nil && edit.More:
			return nil, blueprint.Say("That is more rows than are on screen below the cell. Paste fewer, or paste whole rows with their headings.").Err()
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// findsRowsByKey says that a paste holds the whole key, which places its rows more safely than their order does.
func (t *Table) findsRowsByKey(columns []string, lines [][]string) bool {
	width := 0
	for _, cells := range lines {
		width = max(width, len(cells))
	}
	key, given := t.Spec.KeyColumns(), columns[:min(width, len(columns))]
	return len(key) > 0 && !slices.ContainsFunc(key, func(column string) bool { return !slices.Contains(given, column) })
}

func noColumnFor(text string, line int, headings []string, at int, hasHeadings bool) error {
	if hasHeadings && at < len(headings) && !isBlank(headings[at]) {
		return blueprint.Say("The table has no column “{heading}”, or it is given twice. Leave that column out.", "heading", shortened(headings[at])).Err()
	}
	return blueprint.Say("Line {line} has more cells than there are columns: “{text}” has no place.", "line", strconv.Itoa(line), "text", shortened(text)).Err()
}

// withHeadings looks for a line that names the table's columns, with only a title above it. Headings also show
// what separates the cells of a saved file. It gives the column under each heading, or nil, and the first line below them.
func (t *Table) withHeadings(text string) (lines [][]string, columns []string, first int) {
	for _, separator := range []byte("\t;,") {
		lines = split(text, separator)
		for i, cells := range lines[:min(len(lines), maxTitleLines)] {
			columns, filled := t.columnsNamed(cells), countFilled(cells)
			// One word that happens to be a heading may be a value, so it takes two, or a first line with no other.
			if known := countFilled(columns); known >= 2 || known == 1 && filled == 1 && i == 0 && isOneColumn(lines) {
				return lines, columns, i + 1
			}
			if filled > 1 {
				break
			}
		}
	}
	return nil, nil, 0
}

func isOneColumn(lines [][]string) bool {
	return len(lines) > 1 && !slices.ContainsFunc(lines, func(cells []string) bool { return countFilled(cells) > 1 })
}

func (t *Table) columnsNamed(headings []string) []string {
	columns := make([]string, len(headings))
	for i, heading := range headings {
		for _, column := range t.Spec.Columns {
			names := []string{headingKey(Heading(column)), headingKey(column.ID)}
			if slices.Contains(names, headingKey(heading)) && !isBlank(heading) && !slices.Contains(columns, column.ID) {
				columns[i] = cmp.Or(columns[i], column.ID)
			}
		}
	}
	return columns
}

func headingKey(heading string) string {
	return nameKey(strings.Trim(strings.ReplaceAll(heading, "_", " "), " :*"))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func countFilled(cells []string) (count int) {
	for _, cell := range cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

func shortened(text string) string {
	const most = 60
	if letters := []rune(strings.TrimSpace(text)); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return strings.TrimSpace(text)
}
