package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"graft/connectors"
)

var (
	columns = []Named{{1, "Backlog"}, {2, "In Prüfung, QA"}, {3, "Done"}}
	people  = []Named{{1, "Zoë Müller"}, {2, "Alex Kim"}, {3, "Alex Kim"}}
	titles  = []string{"Plain", `Say \"hi\"`, `a\", b`, `C:\`, `"Quoted"; and, more`, "Two\nlines"}
)

// board is a project's true past, and what Kanboard would show of it now.
type board struct {
	live  Live
	moves []Move // oldest first
}

func newBoard() *board {
	return &board{live: Live{Tasks: map[int64]Task{}, Projects: map[int64]Project{7: {"Flow", columns}}, People: people, Zone: time.UTC}}
}

func (b *board) create(id, at int64) {
	b.live.Tasks[id] = Task{Title: titles[id%int64(len(titles))], Project: 7, Column: 1, Created: at, Moved: at}
}

func (b *board) move(id, to, at int64) {
	task := b.live.Tasks[id]
	b.moves = append(b.moves, Move{Project: 7, Task: id, Created: task.Created, From: task.Column, To: to, By: 1, At: at, MovedBefore: task.Moved})
	task.Column, task.Moved = to, at
	b.live.Tasks[id] = task
}

func unix(text string) int64 {
	at, _ := time.Parse(time.DateTime, text)
	return at.Unix()
}

// busyBoard spans the changes of the clocks in autumn, and has moves within one minute.
func busyBoard() *board {
	b, random, now := newBoard(), rand.New(rand.NewPCG(1, 2)), unix("2026-09-28 08:00:00")
	for step := range int64(120) {
		now += []int64{3, 20, 4000, 150_000}[random.IntN(4)] + random.Int64N(30)
		id := max(step/10+1-random.Int64N(2), 1)
		if step%10 == 0 {
			b.create(step/10+1, now)
		} else {
			b.move(id, (b.live.Tasks[id].Column+random.Int64N(2))%3+1, now)
		}
	}
	return b
}

// export writes the CSV as PHP does, newest first.
func (b *board) export(layout, zone string) string {
	location, _ := time.LoadLocation(zone)
	lines := []string{"Nr.,Titel,Von,Nach,Wer,Datum,Zeit"}
	for _, m := range slices.Backward(b.moves) {
		cells := []string{
			fmt.Sprint(m.Task), b.live.Tasks[m.Task].Title, columns[m.From-1].Name, columns[m.To-1].Name, people[m.By-1].Name,
			time.Unix(m.At, 0).In(location).Format(layout), strconv.FormatFloat(float64(m.At-m.MovedBefore)/3600, 'f', 2, 64),
		}
		for i, cell := range cells {
			if strings.ContainsAny(cell, " ,\"\\\n") {
				cells[i] = `"` + strings.NewReplacer(`\"`, `\"`, `"`, `""`).Replace(cell) + `"`
			}
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (b *board) read(file string, options connectors.ImportOptions) ([]Move, *connectors.ImportReport, error) {
	report := &connectors.ImportReport{}
	transitions, err := ReadTransitions(strings.NewReader(file))
	if err != nil {
		return nil, nil, err
	}
	_, moves, err := transitions.Moves(b.live, options, report)
	return moves, report, err
}

func (b *board) wantAllMoves(t *testing.T, file string, options connectors.ImportOptions) {
	t.Helper()
	got, report, err := b.read(file, options)
	if err != nil || len(got) != len(b.moves) || len(report.LeftOut) > 0 {
		t.Fatalf("%d of %d moves, %+v, %v", len(got), len(b.moves), report, err)
	}
	want := slices.SortedStableFunc(slices.Values(b.moves), func(a, b Move) int { return cmp.Compare(a.Task, b.Task) })
	for i, m := range got {
		w := want[i]
		if m.Task != w.Task || m.From != w.From || m.To != w.To || m.By != w.By || m.At > w.At || m.Latest < w.At || m.Latest-m.At > 59 {
			t.Fatalf("got %+v, want %+v", m, w)
		}
	}
}

func TestEveryFormatOfKanboardsIsReadInAnyZone(t *testing.T) {
	b := busyBoard()
	zones := []string{"UTC", "Europe/Paris", "America/Toronto", "Asia/Kolkata", "Australia/Melbourne"}
	for i, date := range []string{"01/02/2006", "02/01/2006", "2006/01/02", "02.01.2006", "2006-01-02", "2006_01_02"} {
		for j, clock := range []string{"15:04", "3:04 pm"} {
			// To Go, _2 is a padded day.
			file := strings.ReplaceAll(b.export(strings.ReplaceAll(date, "_", "¦")+" "+clock, zones[(i+j)%len(zones)]), "¦", "_")
			t.Run(date+" "+clock, func(t *testing.T) { b.wantAllMoves(t, file, connectors.ImportOptions{}) })
		}
	}
}

func TestAFileIsReadAsSpreadsheetsSaveIt(t *testing.T) {
	b := busyBoard()
	for id, task := range b.live.Tasks {
		task.Title = "Task"
		b.live.Tasks[id] = task
	}
	plain := b.export("02.01.2006 15:04", "Europe/Berlin")
	lines := strings.Split(strings.TrimSpace(plain), "\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.NewReplacer(", QA", ", QA", ",", "\t", "\n", "\r\n").Replace(plain))
	windows, _ := charmap.Windows1252.NewEncoder().String(strings.NewReplacer(", QA", ", QA", ",", ";", `"`, "").Replace(plain))
	oldestFirst := slices.Clone(lines)
	slices.Reverse(oldestFirst)
	for name, file := range map[string]string{
		"UTF-16 with tabs":         utf16,
		"Windows with semicolons":  "sep=;\r\n" + windows,
		"a title and a total":      "\ufeffMoves\n,,,,,,\n" + plain + "Total,,,,,,99\n\n",
		"old Mac line ends":        strings.ReplaceAll(plain, "\n", "\r"),
		"empty columns":            strings.ReplaceAll("\n"+strings.NewReplacer(",Task,", ",,Task,", ",Titel,", ",,Titel,").Replace(plain), "\n", "\n,"),
		"oldest first":             strings.Join(oldestFirst, "\n"),
		"two exports that overlap": plain + strings.Join(lines[len(lines)-1:], "\n"),
		"short years":              b.export("1/2/06 3:04:00 PM", "UTC"),
		"named months":             b.export("2-Jan-06 15:04", "Asia/Tokyo"),
		"offsets":                  b.export("2006-01-02T15:04:00Z07:00", "Pacific/Chatham"),
	} {
		t.Run(name, func(t *testing.T) { b.wantAllMoves(t, file, connectors.ImportOptions{}) })
	}
}

func TestTheTasksOwnTimesSettleADate(t *testing.T) {
	b := newBoard()
	b.create(6, unix("2026-01-01 09:00:10"))
	b.move(6, 2, unix("2026-03-04 10:00:30"))
	b.wantAllMoves(t, b.export("01/02/2006 15:04", "UTC"), connectors.ImportOptions{})
	b.wantAllMoves(t, b.export("02/01/2006 15:04", "UTC"), connectors.ImportOptions{})
	b.wantAllMoves(t, b.export("2006-02-01 15:04", "UTC"), connectors.ImportOptions{})
	b.wantAllMoves(t, "6,Plain,Backlog,\"In Prüfung, QA\",Zoë Müller,46085.4166666667,1489.01", connectors.ImportOptions{})

	// Both of these are at 02:30 in Berlin.
	b.move(6, 3, unix("2026-10-25 00:30:00"))
	b.move(6, 1, unix("2026-10-25 01:30:00"))
	b.wantAllMoves(t, b.export("02.01.2006 15:04", "Europe/Berlin"), connectors.ImportOptions{Zone: "Europe/Berlin"})
}

func TestWhatNothingSettlesIsAsked(t *testing.T) {
	b := newBoard()
	b.create(6, unix("2026-01-01 09:00:10"))
	b.move(6, 2, unix("2026-01-20 17:23:30"))
	b.move(6, 3, unix("2026-03-04 10:07:30"))
	b.move(6, 1, unix("2026-06-04 11:41:30"))
	b.moves = b.moves[1:2]
	file := b.export("02/01/2006 15:04", "Asia/Tokyo")
	for want, options := range map[string]connectors.ImportOptions{"date_order": {}, "zone": {DateOrder: "dmy"}} {
		_, _, err := b.read(file, options)
		if question, asked := errors.AsType[*connectors.ImportQuestion](err); !asked || question.Option != want {
			t.Errorf("with %+v, got %v", options, err)
		}
	}
	b.wantAllMoves(t, file, connectors.ImportOptions{DateOrder: "dmy", Zone: "Asia/Tokyo"})
}

func TestAFileThatDoesNotFitIsRefused(t *testing.T) {
	const layout = "2006-01-02 15:04"
	good := busyBoard().export(layout, "UTC")
	swapped, later := busyBoard(), busyBoard()
	for i, m := range swapped.moves {
		swapped.moves[i].From, swapped.moves[i].To = m.To, m.From
	}
	later.move(1, 3, unix("2027-06-01 10:00:00"))
	for _, c := range []struct{ name, file, want string }{
		{"empty", "", "no moves"},
		{"another export", "Task Id,Reference,Project,Status,Category,Swimlane,Column,Position\n1,,Flow,Open,,Default,Done,1\n", "no moves"},
		{"columns swapped", swapped.export(layout, "UTC"), "no moves"},
		{"a workbook", "PK\x03\x04", "workbook"},
		{"no times", busyBoard().export("2006-01-02", "UTC"), "Line 2 has “2026-"},
		{"no such day", good + "1,Plain,Backlog,Done,Zoë,2026-02-30 10:00,1", "does not exist"},
		{"cut off", good + "1,Plain,Back", "not a whole move"},
		{"other tasks", "901,Plain,Backlog,Done,Zoë,2026-10-01 10:00,1", "another Kanboard"},
		{"other titles", "1,Other,Backlog,Done,Zoë,2026-10-01 10:00,1", "another Kanboard"},
		{"other times", strings.ReplaceAll(good, "2026-", "2025-"), "another Kanboard"},
		{"a copy that went on", later.export(layout, "UTC"), "another Kanboard"},
		{"other columns", strings.NewReplacer("Done", "Fertig", "Backlog", "Ideen").Replace(good), "Flow has no column"},
	} {
		if _, _, err := busyBoard().read(c.file, connectors.ImportOptions{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
	if _, _, err := busyBoard().read(good, connectors.ImportOptions{Zone: "Asia/Tokyo"}); err == nil {
		t.Error("a zone that the tasks contradict was taken")
	}
}

func TestWhatCannotBeUsedIsCounted(t *testing.T) {
	b := busyBoard()
	b.moves[0].By = 2
	file := strings.Replace(b.export("2006-01-02 15:04", "UTC"), ",Done,", ",Old name,", 1)
	delete(b.live.Tasks, 5)
	moves, report, err := b.read(file, connectors.ImportOptions{})
	deleted := len(slices.DeleteFunc(slices.Clone(b.moves), func(m Move) bool { return m.Task != 5 }))
	var got []string
	for _, count := range report.LeftOut {
		got = append(got, fmt.Sprint(count.Count, " ", count.What.Text[:13]))
	}
	if want := fmt.Sprintf("[%d Of tasks that 1 Moves through 1 Authors of mo]", deleted); err != nil || fmt.Sprint(got) != want || len(moves) != len(b.moves)-deleted-1 {
		t.Errorf("%d moves, %v, %v", len(moves), got, err)
	}
}

func FuzzTransitions(f *testing.F) {
	b := newBoard()
	b.create(6, unix("2026-01-01 09:00:10"))
	b.move(6, 2, unix("2026-03-04 10:00:30"))
	b.move(6, 3, unix("2026-10-25 00:30:00"))
	f.Add(b.export("01/02/2006 3:04 pm", "UTC"))
	f.Add(b.export("02.01.06 15:04", "Europe/Berlin"))
	f.Fuzz(func(t *testing.T, file string) {
		moves, _, _ := b.read(file, connectors.ImportOptions{})
		for _, m := range moves {
			if task := b.live.Tasks[m.Task]; m.At < task.Created || m.At > task.Moved+2 || m.Latest < m.At || m.From == m.To {
				t.Errorf("%+v is impossible", m)
			}
		}
	})
}
