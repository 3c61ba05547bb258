package declared

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"graft/blueprint"
	"graft/connectors/network"
)

// sheet is the table in a CSV file, without the titles above it, its totals and the notes below.
type sheet struct {
	separator rune
	// headings are distinct. A column that is wholly blank has an empty one.
	headings []string
	// columns finds a column by headingKey.
	columns map[string]int
	records []record
	// leftOut has the lines with text that are neither headings nor rows.
	leftOut []int
}

type record struct {
	line  int
	cells []string
	// apart says that a blank line is above it.
	apart bool
}

func (r record) filled() (count int) {
	for _, cell := range r.cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// isRule says that it holds only dashes, as a line under the headings may.
func (r record) isRule() bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Trim(cell, "-–—") != "" })
}

func (r record) at(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

// sheetRow is a record whose cells can be found by their headings.
type sheetRow struct {
	record
	sheet *sheet
}

func (r sheetRow) cell(heading string) (_ any, found bool) {
	column, found := r.sheet.column(heading)
	if !found {
		return nil, false
	}
	return typed(r.at(column)), true
}

func (s *sheet) column(heading string) (int, bool) {
	if column, found := s.columns[heading]; found {
		return column, true
	}
	column, found := s.columns[headingKey(heading)]
	return column, found
}

// headingKey stays the same when someone only changes a heading's case or spacing.
func headingKey(heading string) string {
	return strings.ToLower(strings.Join(strings.Fields(heading), " "))
}

func (s *sheet) rows() []any {
	rows := make([]any, len(s.records))
	for i, r := range s.records {
		rows[i] = sheetRow{r, s}
	}
	return rows
}

// headLines is how far down a file its separator and its headings are looked for.
const headLines = 30

var (
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	// oneColumnOfFigures matches one heading above figures, whose commas then separate nothing.
	oneColumnOfFigures = regexp.MustCompile(`^[^,;\t|\n]+(\n+-?[\d.]+(,\d+)?)+\n*$`)
	namedSeparator     = regexp.MustCompile(`^"?sep=([,;\t|])"?[,;\t]*\n`)
)

func parseSheet(text, file string) (*sheet, error) {
	text = norm.NFC.String(lineEnds.Replace(text))
	s := &sheet{}
	if named := namedSeparator.FindStringSubmatch(text); named != nil {
		s.separator, text = rune(named[1][0]), text[len(named[0])-1:]
	} else {
		s.separator = separatorOf(text)
	}
	records, err := readRecords(text, s.separator, false, math.MaxInt)
	if errors.Is(err, csv.ErrBareQuote) { // as in 5" disk
		records, _ = readRecords(text, s.separator, true, math.MaxInt) // lazy quotes allow any text
		err = checkQuotesClose(text, s.separator, records)
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, blueprint.Say("Line {line} of {file} has a quote that is not closed. The file may be half written.", "line", strconv.Itoa(fault.StartLine), "file", file).Err()
	}
	if len(records) == 0 {
		return nil, blueprint.Say("{file} is empty.", "file", file).Err()
	}
	at := headingsAt(records)
	head := records[at]
	s.leaveOut(records[:at])
	s.records = slices.DeleteFunc(records[at+1:], func(r record) bool { return slices.Equal(r.cells, head.cells) || r.isRule() })
	s.dropFooter(head)
	s.dropTotals(len(head.cells))
	for i, r := range s.records {
		isCutOff := i == len(s.records)-1 && len(r.cells) < len(head.cells) && head.at(len(r.cells)) != "" && !strings.HasSuffix(text, "\n")
		if isCutOff {
			return nil, blueprint.Say("{file} breaks off in line {line}. It may be half written.", "file", file, "line", strconv.Itoa(r.line)).Err()
		}
		if len(r.cells) > len(head.cells) && (record{cells: r.cells[len(head.cells):]}).filled() > 0 {
			return nil, blueprint.Say("Line {line} of {file} has more cells than there are headings. Put quotes around a cell that holds the separator.", "line", strconv.Itoa(r.line), "file", file).Err()
		}
	}
	s.nameColumns(head)
	return s, nil
}

// separatorOf gives the one that splits the most lines into the same number of cells. A comma loses a tie, since it may be a decimal mark.
func separatorOf(text string) rune {
	if oneColumnOfFigures.MatchString(text) {
		return ';'
	}
	best, bestLines, bestWidth := ',', 0, 0
	for _, separator := range "\t;|," {
		records, _ := readRecords(text, separator, true, headLines) // lazy quotes allow any text
		if len(records) == 0 {
			continue
		}
		width, lines := len(records[headingsAt(records)].cells), 0
		for _, r := range records {
			if len(r.cells) == width {
				lines++
			}
		}
		isBetter := lines > bestLines || lines == bestLines && width > bestWidth && separator != ','
		if width > 1 && isBetter {
			best, bestLines, bestWidth = separator, lines, width
		}
	}
	return best
}

// readRecords leaves out blank ones.
func readRecords(text string, separator rune, lazyQuotes bool, limit int) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	lastLine := 0
	for len(records) < limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		r, breaks := record{line: line, cells: cells, apart: line > lastLine+1}, 0
		for i, cell := range cells {
			breaks += strings.Count(cell, "\n")
			cells[i] = plainCell(cell)
		}
		if r.filled() > 0 {
			records, lastLine = append(records, r), line+breaks
		}
	}
	return records, nil
}

// checkQuotesClose finds a cell that began with a quote and, read lazily, ran on over the cells and lines after it.
func checkQuotesClose(text string, separator rune, records []record) error {
	lines := strings.SplitAfter(text, "\n")
	for i, r := range records {
		end := len(lines)
		if i+1 < len(records) {
			end = records[i+1].line - 1
		}
		written := strings.Join(lines[r.line-1:end], "")
		for _, cell := range r.cells {
			isWhole := strings.Contains(written, strings.ReplaceAll(cell, `"`, `""`)) && strings.Count(written, `"`) > 1
			if strings.ContainsAny(cell, "\n"+string(separator)) && !isWhole {
				return &csv.ParseError{StartLine: r.line, Err: csv.ErrQuote}
			}
		}
	}
	return nil
}

// plainCell also unwraps ="007", by which an export keeps a spreadsheet from taking a text for a number.
func plainCell(cell string) string {
	cell = network.TrimPasted(cell)
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.IndexByte(cell[2:], '"') == len(cell)-3 {
		return cell[2 : len(cell)-1]
	}
	return cell
}

// headingsAt passes over titles, which fill few cells or stand apart from the table.
func headingsAt(records []record) int {
	head := records[:min(len(records), headLines)]
	widest, wide := 0, 0
	for _, r := range head {
		widest = max(widest, r.filled())
		if len(r.cells) > 1 {
			wide++
		}
	}
	if 2*wide <= len(head) && !slices.ContainsFunc(head[1:], func(r record) bool { return r.apart }) {
		return 0 // one column, some of whose cells hold the separator
	}
	for i, r := range head {
		isNarrow := r.filled() < widest && i+1 < len(head) && (head[i+1].apart || strings.HasPrefix(r.cells[0], "#"))
		if 2*r.filled() > widest && !isNarrow || widest == 2 && len(r.cells) == 2 && r.cells[0] == "" {
			return i
		}
	}
	return 0
}

func (s *sheet) leaveOut(records []record) {
	for _, r := range records {
		s.leftOut = append(s.leftOut, r.line)
	}
	slices.Sort(s.leftOut)
}

// dropFooter takes off the notes below the table.
func (s *sheet) dropFooter(head record) {
	end := len(s.records)
	for i := end - 1; i > 0 && head.filled() > 1 && s.records[i].filled() == 1 && s.records[i].cells[0] != ""; i-- {
		if s.records[i].apart && strings.Contains(s.records[i].cells[0], " ") || strings.HasPrefix(s.records[i].cells[0], "# ") || s.records[i].cells[0] == "```" {
			end = i
		}
	}
	s.leaveOut(s.records[end:])
	s.records = s.records[:end]
}

// nameColumns gives a heading of its own to a column that has none, or has another's.
func (s *sheet) nameColumns(head record) {
	s.headings, s.columns = make([]string, len(head.cells)), map[string]int{}
	for column, written := range head.cells {
		written = strings.Join(strings.Fields(written), " ")
		if written == "" && !slices.ContainsFunc(s.records, func(r record) bool { return r.at(column) != "" }) {
			continue
		}
		if written == "" {
			written = "Column " + strconv.Itoa(column+1)
		}
		heading := written
		for n := 2; s.hasHeading(heading); n++ {
			heading = written + " " + strconv.Itoa(n)
		}
		s.headings[column], s.columns[heading], s.columns[headingKey(heading)] = heading, column, column
	}
}

func (s *sheet) hasHeading(heading string) bool {
	_, found := s.column(heading)
	return found
}
