package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/table"
	"graft/fixtures/standin"
	"graft/internal/store"
	"graft/internal/testkit/historytest"
)

const (
	site = "http://127.0.0.1/" // only the stand-in's transport is given it
	// loadRuns is fewer than the questions get, as a load takes far longer.
	loadRuns = 5
)

// historyHome is a Graft home with a simulated team's history in its database.
type historyHome struct {
	folder  string
	db      *sql.DB
	world   *historytest.World
	events  int
	options past.Options
	present func(context.Context, connectors.Need) (past.Present, error)
}

func newHistoryHome(ctx context.Context, folder string, w *historytest.World) (*historyHome, error) {
	db, err := store.Open(ctx, folder)
	if err != nil {
		return nil, err
	}
	h := &historyHome{folder: folder, db: db, world: w, present: w.Present(), options: past.Options{
		Store: history.Store{DB: db, Site: site}, Catalog: kanboard.Catalog(), CacheDir: filepath.Join(folder, "cache"), Now: func() time.Time { return now },
	}}
	for tasks := range slices.Chunk(w.Tasks, 10_000) {
		log := w.Log(tasks, h.options.Catalog.History.Kept)
		if h.events > 0 {
			log.Watched, log.Names = nil, nil
		}
		h.events += len(log.Events)
		if err := h.options.Store.Add(ctx, log); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// historyMeasurement adds the times of loading, by question, and the bytes of an event.
type historyMeasurement struct {
	measurement
	newProcess, newEvent []answer
	stored, cached       float64
}

func (h *historyHome) load(ctx context.Context, reader *past.Reader, plan *engine.Plan) (*table.Snapshot, error) {
	reading, err := reader.Read(ctx, connectors.Need{Fields: plan.Fields()}, h.present)
	if err != nil {
		return nil, err
	}
	return reading.Snapshot, nil
}

func (h *historyHome) measure(ctx context.Context, runs int) (*historyMeasurement, error) {
	m, reader := &historyMeasurement{}, past.NewReader(h.options)
	var plans []*engine.Plan
	for i, q := range historyQuestions {
		plan, err := compile(q)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		start := time.Now()
		snapshot, err := h.load(ctx, reader, plan)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			m.Load = milliseconds(time.Since(start))
		}
		collect()
		answer, err := timed(runs, func() ([][]any, error) { return evaluate(ctx, plan, snapshot, q) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		m.Answers, plans = append(m.Answers, answer), append(plans, plan)
	}
	stored, err := historyBytes(ctx, h.db)
	if err != nil {
		return nil, err
	}
	m.stored, m.cached = stored/float64(h.events), folderBytes(h.options.CacheDir)/float64(h.events)
	for _, plan := range plans {
		if err := h.measureLoading(ctx, m, reader, plan); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (h *historyHome) measureLoading(ctx context.Context, m *historyMeasurement, running *past.Reader, plan *engine.Plan) error {
	fresh, err := timed(loadRuns, func() ([][]any, error) {
		_, err := h.load(ctx, past.NewReader(h.options), plan)
		return nil, err
	})
	var after answer
	for ; err == nil && len(after.Times) < loadRuns; collect() {
		log := h.world.Log([]*historytest.Task{h.world.Create(now.Unix(), 1)}, nil)
		log.Watched, log.Names = nil, nil
		if err := h.options.Store.Add(ctx, log); err != nil {
			return err
		}
		start := time.Now()
		_, err = h.load(ctx, running, plan)
		after.Times = append(after.Times, milliseconds(time.Since(start)))
	}
	m.newProcess, m.newEvent = append(m.newProcess, fresh), append(m.newEvent, after)
	return err
}

// historyBytes counts the pages of history's tables and their indexes.
func historyBytes(ctx context.Context, db *sql.DB) (bytes float64, err error) {
	err = db.QueryRowContext(ctx, "SELECT sum(pgsize) FROM dbstat WHERE name LIKE '%history_%'").Scan(&bytes)
	return bytes, err
}

func folderBytes(folder string) (bytes float64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			bytes += float64(info.Size())
		}
		return err
	})
	return bytes
}

// recordedBytes has the recorder watch a smaller team hour by hour. It then also stores what each event was worked out from.
func recordedBytes(ctx context.Context, folder string) (float64, error) {
	const days, events = 60, 10_000
	db, err := store.Open(ctx, folder)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	w, recorded := historytest.New(now, 3, days+1), history.Store{DB: db, Site: site}
	w.Simulate(1, days, events)
	if err := w.Replay(ctx, history.Config{Store: recorded, Catalog: kanboard.Catalog(), CacheDir: folder}, 60*60); err != nil {
		return 0, err
	}
	log, err := recorded.Changed(ctx, 0)
	if err != nil {
		return 0, err
	}
	bytes, err := historyBytes(ctx, db)
	return bytes / float64(len(log.Events)), err
}

var presentQuestions = []question{
	{name: "Overdue tasks by owner", from: "open_tasks", columns: []string{"owner", "n"},
		steps: `"where": "overdue", "group": ["owner"], "aggregate": [{"as": "n", "op": "count"}]`},
	{name: "Throughput by week of `finished`", columns: []string{"week", "n"},
		steps: `"compute": [{"as": "week", "expr": "week(finished)"}], "group": ["week"], "aggregate": [{"as": "n", "op": "count"}]`},
}

// printPresent times views that use no history, each as a new process would show it from the cache, in this home and in an empty one.
// Their Kanboard has as many tasks as the history.
func (h *historyHome) printPresent(ctx context.Context, out io.Writer, runs int) error {
	empty := filepath.Join(h.folder, "empty")
	db, err := store.Open(ctx, empty)
	if err != nil {
		return err
	}
	defer db.Close()
	// Only the empty home calls the stand-in, and it records nothing. Both read the same copy of the present.
	server := standin.New(standin.Options{Data: standin.Sample(len(h.world.Tasks))})
	account := kanboard.Account{URL: site, User: standin.User, Token: standin.Token}
	without := kanboard.Options{Account: account, DB: db, CacheDir: h.options.CacheDir, LockDir: empty, Transport: server}
	with := without
	with.DB = h.db
	fmt.Fprintln(out, "| A view that uses no history, in a new process | Without history, ms | With it, ms | Ratio |\n|---|--:|--:|--:|")
	for _, q := range presentQuestions {
		times, err := timePresent(ctx, q, runs, without, with)
		if err != nil {
			return fmt.Errorf("%s: %w", q.name, err)
		}
		fmt.Fprintf(out, "| %s | %.1f | %.1f | %.2f |\n", q.name, times[0].median(), times[1].median(), times[1].median()/times[0].median())
	}
	fmt.Fprintln(out)
	return nil
}

// timePresent takes the homes in turn, so that both meet the same load.
func timePresent(ctx context.Context, q question, runs int, homes ...kanboard.Options) ([]answer, error) {
	plan, err := compile(q)
	if err != nil {
		return nil, err
	}
	need, answers := connectors.Need{Fields: plan.Fields()}, make([]answer, len(homes))
	for run := range (runs + 1) * len(homes) {
		start := time.Now()
		connector, err := kanboard.Open(homes[run%len(homes)])
		if err == nil && run == 0 {
			err = syncUnrecorded(ctx, connector.App(), need)
		}
		if err != nil {
			return nil, err
		}
		reading, err := connector.App().Read(ctx, need)
		if err != nil {
			return nil, err
		}
		if _, err := evaluate(ctx, plan, reading.Snapshot, q); err != nil {
			return nil, err
		}
		if run >= len(homes) {
			answers[run%len(homes)].Times = append(answers[run%len(homes)].Times, milliseconds(time.Since(start)))
		}
	}
	return answers, nil
}

func syncUnrecorded(ctx context.Context, app connectors.App, need connectors.Need) error {
	defer app.History.Wait()
	if err := app.History.SetRecording(ctx, false); err != nil {
		return err
	}
	return app.Sync(ctx, need, connectors.Recent)
}
