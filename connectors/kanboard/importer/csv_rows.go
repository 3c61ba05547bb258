package importer

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"graft/blueprint"
)

// maxCSVBytes holds over half a million moves.
const maxCSVBytes = 64 << 20

// row is one line of the transitions CSV. Its headings are translated, so its cells are known by their order.
type row struct {
	line                  int
	task                  int64
	title, from, to, user string
	written               writtenTime
	// spent is the seconds since the task's move before, to within spentError. It is negative if the file does not say.
	spent int64
}

// dateCell is where the date is in a row: after the id, the title, two columns and the user.
const dateCell = 5

func readRows(content io.Reader) ([]row, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), maxCSVBytes+1))
	switch {
	case err != nil:
		return nil, damaged(err)
	case len(data) > maxCSVBytes:
		return nil, tooLarge("64 MB")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return nil, blueprint.Say("This is a workbook or a ZIP archive. Save it as CSV, or unpack it, and import that.").Err()
	}
	data = []byte(lineEnds.Replace(string(data)))
	separator := separatorOf(data)
	records, err := readRecords(data, separator, false)
	if err != nil {
		// PHP does not double a quote that follows a backslash, as other programs do.
		records, _ = readRecords(backslashQuote.ReplaceAll(data, []byte(`\""$1`)), separator, true)
	}
	dropEmptyColumns(records)
	return rowsOf(records)
}

var (
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	backslashQuote = regexp.MustCompile(`\\"([^,])`)
	// rowStart matches a task's id with the separator after it.
	rowStart = regexp.MustCompile(`(?m)^[,;\t|]* *"? *\d+(?:\.0+)? *"?([,;\t|])`)
)

// separatorOf gives a comma unless a spreadsheet has used its own.
func separatorOf(data []byte) rune {
	if start := rowStart.FindSubmatch(data); start != nil {
		return rune(start[1][0])
	}
	return ','
}

type record struct {
	line  int
	cells []string
}

func readRecords(data []byte, separator rune, lazyQuotes bool) (records []record, err error) {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		records = append(records, record{line, cells})
	}
}

// dropEmptyColumns takes out those that someone has inserted and left blank.
func dropEmptyColumns(records []record) {
	used := map[int]bool{}
	for _, r := range records {
		for i, cell := range r.cells {
			if cell != "" {
				used[i] = true
			}
		}
	}
	for n, r := range records {
		records[n].cells = r.cells[:0]
		for i, cell := range r.cells {
			if used[i] {
				records[n].cells = append(records[n].cells, cell)
			}
		}
	}
}

// rowsOf passes over what is no move, such as headings, blank lines and totals. It refuses a move that it cannot read.
func rowsOf(records []record) (rows []row, problem error) {
	for _, r := range records {
		if len(r.cells) < 2 {
			continue
		}
		task, hasID := taskID(r.cells[0])
		at, written := findDate(r.cells)
		switch {
		case hasID && at >= 0:
			// A title with a backslash and a quote may have come apart, so the other cells are counted from the date.
			rows = append(rows, row{r.line, task, r.cells[1], r.cells[at-3], r.cells[at-2], r.cells[at-1], written, secondsSpent(r.cells[at+1:])})
		case hasID && len(r.cells) > dateCell && (len(rows) > 0 || new(writtenTime).readDate(r.cells[dateCell])):
			return nil, blueprint.Say("Line {line} has “{value}” where a date with its time should be. Export the file again, and import it as it is.",
				"line", strconv.Itoa(r.line), "value", excerpt(r.cells[dateCell])).Err()
		case problem == nil && (at >= 0 || hasID && (len(rows) > 0 || len(r.cells) > dateCell)):
			problem = blueprint.Say("Line {line} is not a whole move. Export the file again, and import it as it is.", "line", strconv.Itoa(r.line)).Err()
		}
	}
	if len(rows) == 0 {
		return nil, notTransitions()
	}
	return rows, problem
}

func notTransitions() error {
	return blueprint.Say("The file holds no moves in the form that Graft reads. Import Kanboard's database, or a project's export of task transitions with its seven columns in their order.").Err()
}

func excerpt(text string) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), 40)])
}

// idForm allows the groups of thousands and the decimals that a spreadsheet may add.
var idForm = regexp.MustCompile(`^(\d{1,3}(?:[,. ']\d{3})+|\d+)(?:[.,]00?)?$`)

func taskID(cell string) (int64, bool) {
	match := idForm.FindStringSubmatch(norm.NFKC.String(cell))
	if match == nil {
		return 0, false
	}
	id, err := strconv.ParseInt(strings.NewReplacer(",", "", ".", "", " ", "", "'", "").Replace(match[1]), 10, 64)
	return id, err == nil
}

func findDate(cells []string) (int, writtenTime) {
	for at := dateCell; at < len(cells); at++ {
		// Further on, a number is more likely hours than a spreadsheet's count of days.
		if written, ok := parseTime(cells[at]); ok && (at == dateCell || !written.serial) {
			return at, written
		}
	}
	return -1, writtenTime{}
}

// hoursForm has at most two decimals, as Kanboard writes them, so three digits after a mark are thousands.
var hoursForm = regexp.MustCompile(`^(\d{1,3}(?:[,. ']\d{3})+|\d{1,7})(?:[.,](\d{1,2}))?$`)

func secondsSpent(cells []string) int64 {
	if len(cells) == 0 {
		return -1
	}
	text := norm.NFKC.String(cells[0])
	if hours, err := strconv.ParseFloat(text, 64); err == nil && !hoursForm.MatchString(text) {
		text = strconv.FormatFloat(hours, 'f', 2, 64)
	}
	match := hoursForm.FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	hours, ok := taskID(match[1])
	hundredths, _ := strconv.ParseInt((match[2] + "00")[:2], 10, 64)
	if !ok || hours > 1e7 {
		return -1
	}
	return hours*3600 + hundredths*36
}
