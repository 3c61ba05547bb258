package kanboard

import (
	"context"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/connectors/kanboard/importer"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// historyImport is one import, with what it has done so far.
type historyImport struct {
	*Connector
	live   importer.Live
	role   string
	report *connectors.ImportReport
}

// ImportHistory implements connectors.HistoryImporter. It reads the file before Kanboard, so that a bad one is refused at once.
func (c *Connector) ImportHistory(ctx context.Context, file io.Reader, options connectors.ImportOptions) (*connectors.ImportReport, error) {
	content, format, err := importer.Unpack(file)
	if err != nil {
		return nil, err
	}
	run := &historyImport{Connector: c, report: &connectors.ImportReport{
		Taken: []connectors.ImportCount{}, LeftOut: []connectors.ImportCount{}, Notes: []blueprint.Message{},
	}}
	if format == importer.SQLite {
		err = run.database(ctx, content)
	} else {
		err = run.transitions(ctx, content, options)
	}
	if err != nil {
		return nil, err
	}
	return run.report, nil
}

// readLive reads and records everything anew. The file is checked against that, and its past is joined to that.
func (h *historyImport) readLive(ctx context.Context) error {
	status, err := h.recorder.Status(ctx)
	if err != nil {
		return err
	}
	if !status.Recording {
		return blueprint.Say("Recording is turned off. Turn it on before you import.").Err()
	}
	if err := h.recorder.Refresh(ctx, connectors.Need{}, connectors.Anew); err != nil {
		return err
	}
	wants := mirror.Wants{Closed: true, Archived: true, Parts: []mirror.Part{mirror.Tasks, mirror.Columns, mirror.Names}}
	if err := h.mirror.Sync(ctx, wants, connectors.Recent); err != nil {
		return err
	}
	kept := h.mirror.Copy(wants)
	user, err := identityOf(kept.Profile)
	if err != nil {
		return err
	}
	h.live, h.role = liveIn(kept, h.now().In(user.Zone)), string(kept.Profile.Me.Role)
	return nil
}

func liveIn(kept *mirror.Copy, now time.Time) importer.Live {
	live := importer.Live{Tasks: map[int64]importer.Task{}, Projects: map[int64]importer.Project{}, Zone: now.Location(), Now: now}
	for id, person := range kept.People {
		live.People = append(live.People, importer.Named{ID: id, Name: string(person.Name)})
	}
	for _, p := range kept.Projects {
		if p.Tasks == nil {
			continue
		}
		columns := xslices.Map(p.Listed[mirror.Columns], func(g mirror.Grouping) importer.Named { return importer.Named{ID: int64(g.ID), Name: string(g.Name)} })
		live.Projects[int64(p.ID)] = importer.Project{Name: string(p.Name), Columns: columns}
		for _, t := range rowsIn(p.Tasks) {
			live.Tasks[int64(t.ID)] = importer.Task{Title: string(t.Title), Project: int64(p.ID), Column: int64(t.Column), Created: int64(t.Created), Moved: int64(t.Moved)}
		}
	}
	return live
}

func (h *historyImport) transitions(ctx context.Context, content io.Reader, options connectors.ImportOptions) error {
	file, err := importer.ReadTransitions(content)
	if err != nil {
		return err
	}
	if err := h.readLive(ctx); err != nil {
		return err
	}
	project, moves, err := file.Moves(h.live, options, h.report)
	if err != nil {
		return err
	}
	h.report.Projects = []string{h.live.Projects[project].Name}
	return h.mergeMoves(ctx, moves)
}

func (h *historyImport) database(ctx context.Context, content io.Reader) error {
	// The home is private, and is on a disk where a temporary folder may be in memory.
	if err := os.MkdirAll(h.cacheDir, 0o700); err != nil {
		return err
	}
	file, err := importer.OpenDatabase(ctx, content, h.cacheDir)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := h.readLive(ctx); err != nil {
		return err
	}
	past, err := file.Read(ctx, h.live, h.report)
	if err != nil {
		return err
	}
	h.report.Projects = xslices.Map(past.Projects, func(id int64) string { return h.live.Projects[id].Name })
	// These names are the latest, so they are stored before those in the activity.
	names := history.Import{Project: blueprint.NumberID(past.Projects[0]), Names: xslices.Map(past.Names, importedName)}
	if _, err := h.recorder.Store().Merge(ctx, names); err != nil {
		return err
	}
	told := toldMoves{}
	for _, batch := range past.Activity {
		rows, err := file.Activity(ctx, batch)
		if err != nil {
			return err
		}
		if err := h.merge(ctx, blueprint.Say("Entries of the activity"), h.activityOf(batch.Project, rows, told)); err != nil {
			return err
		}
	}
	if err := h.mergeMoves(ctx, slices.DeleteFunc(past.Moves, told.claim)); err != nil {
		return err
	}
	return h.mergeHours(ctx, past)
}

func importedName(n importer.Name) history.Name {
	return history.Name{Entity: n.Entity, ID: blueprint.NumberID(n.ID), Project: blueprint.NumberID(n.Project), Name: n.Name, Position: n.Position}
}

// toldMoves counts the column moves that the activity tells of. Kanboard has each as a transition too, which the report must not count twice.
type toldMoves map[[4]int64]int

func (told toldMoves) claim(m importer.Move) bool {
	key := [4]int64{m.Task, m.From, m.To, m.MovedBefore}
	told[key]--
	return told[key] >= 0
}

// activityOf takes from each row what the recorder takes from the feed, which has no comment and no description.
func (h *historyImport) activityOf(project int64, rows []importer.Activity, told toldMoves) history.Import {
	given := history.Import{Project: blueprint.NumberID(project), Complete: true}
	names := map[[2]any]history.Name{}
	for _, row := range rows {
		var e mirror.Event
		err := json.Unmarshal(row.Data, &e)
		e.ID, e.Name, e.At, e.Project, e.Task, e.Author = rpc.Int(row.ID), rpc.Text(row.Event), rpc.Int(row.At), rpc.Int(project), rpc.Int(row.Task), rpc.Int(row.By)
		entry, named, understood := entryOf(&e)
		switch {
		case err != nil || !understood || entry.Task.ID != blueprint.NumberID(row.Task):
			given.Complete = false
			connectors.Tally(&h.report.LeftOut, blueprint.Say("Entries that cannot be read"), 1)
		case entry.Audience != "" && !slices.Contains(audiencesOf(h.role), entry.Audience):
			// Not even their number is for this account.
		default:
			given.Entries = append(given.Entries, entry)
			for _, name := range named {
				names[[2]any{name.Entity, name.ID}] = name
			}
			if e.Name == "task.move.column" {
				told[[4]int64{row.Task, int64(e.FromColumn), columnIn(entry), int64(e.MovedBefore)}]++
			}
		}
	}
	given.Names = slices.Collect(maps.Values(names))
	return given
}

func columnIn(entry history.Entry) int64 {
	at := slices.IndexFunc(entry.Task.Fields, func(field history.FieldValue) bool { return field.Name == "column" })
	return entry.Task.Fields[at].Value.ID().Number()
}

func (h *historyImport) mergeMoves(ctx context.Context, moves []importer.Move) error {
	entries := map[int64][]history.Entry{}
	for _, m := range moves {
		column := func(id, stamp int64) []history.FieldValue {
			return []history.FieldValue{{Name: "column", Value: refValue(rpc.Int(id)), Stamp: stamp}}
		}
		entries[m.Project] = append(entries[m.Project], history.Entry{
			At: m.At, Latest: m.Latest, By: blueprint.NumberID(m.By), Changed: []string{"column"}, Before: column(m.From, m.MovedBefore),
			Task: history.Snapshot{ID: blueprint.NumberID(m.Task), Created: m.Created, Fields: column(m.To, m.At)},
		})
	}
	for _, project := range slices.Sorted(maps.Keys(entries)) {
		if err := h.merge(ctx, blueprint.Say("Moves between columns"), history.Import{Project: blueprint.NumberID(project), Entries: entries[project]}); err != nil {
			return err
		}
	}
	return nil
}

func (h *historyImport) mergeHours(ctx context.Context, past *importer.Past) error {
	for _, project := range past.Projects {
		given := history.Import{Project: blueprint.NumberID(project)}
		for _, timer := range past.Hours {
			if timer.Project == project {
				task := history.Snapshot{ID: blueprint.NumberID(timer.Task), Created: timer.Created}
				given.Hours = append(given.Hours, history.Hours{Task: task, User: blueprint.NumberID(timer.User), At: timer.End, Hours: timer.Hours})
			}
		}
		if err := h.merge(ctx, blueprint.Say("Time entries"), given); err != nil {
			return err
		}
	}
	return nil
}

func (h *historyImport) merge(ctx context.Context, what blueprint.Message, given history.Import) error {
	if len(given.Entries)+len(given.Hours) == 0 {
		return nil
	}
	merged, err := h.recorder.Store().Merge(ctx, given)
	h.report.Changed = h.report.Changed || merged.Added > 0
	connectors.Tally(&h.report.Taken, what, merged.Added)
	connectors.Tally(&h.report.LeftOut, blueprint.Say("Already recorded"), merged.Known)
	connectors.Tally(&h.report.LeftOut, blueprint.Say("Of tasks that have since been deleted, or that you cannot read"), merged.Unmatched)
	return err
}
