package hermes

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver for state.db

	"graft/engine/table"
	"graft/internal/xslices"
)

// busyTimeout is how long a read waits for Hermes to finish a write.
const busyTimeout = 2 * time.Second

// home is one reading of a Hermes home. Each part is read on its own, so one that fails leaves the others whole.
type home struct {
	dir   string
	owner owner
	now   time.Time
	db    *sql.DB // nil before Hermes' first chat

	bySession map[string]*conversation // by the id of any session, subagents' too, and by a chat's routing key
	gaps      []table.Gap

	conversations  []*conversation
	linked         []*conversation // those that have a link
	people         []*person
	runningTurns   []runningTurn
	backgroundJobs []backgroundJob
	scheduledJobs  []scheduledJob
	goals          []goal
	usage          []modelUsage
}

func readHome(ctx context.Context, dir string, owner owner, now time.Time) *home {
	h := &home{dir: dir, owner: owner, now: now, bySession: map[string]*conversation{}}
	h.addGap(scheduledJobs.name, "scheduled jobs", h.readScheduledJobs()) // first, since a job says whose its runs are
	h.addGap(conversations.name, "state.db", h.openDatabase())
	if h.db != nil {
		defer h.db.Close()
		err := h.readConversations(ctx)
		for _, entity := range []string{conversations.name, runningTurns.name, people.name, appLinks.name} {
			h.addGap(entity, "sessions", err)
		}
		h.addGap(conversations.name, "messages", h.readExchanges(ctx))
		h.addGap(runningTurns.name, "running turns", h.readRunningTurns(ctx))
		h.addGap(backgroundJobs.name, "delegated jobs", h.readDelegations(ctx))
		h.addGap(goals.name, "goals", h.readGoals(ctx))
		h.addGap(usage.name, "usage", h.readUsage(ctx))
	}
	h.addGap(backgroundJobs.name, "background commands", h.readCommands())
	h.findAppLinks()
	h.findScheduledFollowUps()
	return h
}

func (h *home) findScheduledFollowUps() {
	for _, job := range xslices.Filter(h.scheduledJobs, scheduledJob.active) {
		for _, c := range h.conversations {
			c.followedUp = c.followedUp || job.servesChat(c)
		}
	}
}

func (h *home) addGap(entity, part string, err error) {
	if err != nil {
		reason := fmt.Sprintf("Hermes' %s could not be read; this Hermes may store them differently (%v)", part, err)
		h.gaps = append(h.gaps, table.Gap{Name: entity, Reason: reason})
	}
}

func (h *home) tables() map[string]*table.Table {
	return map[string]*table.Table{
		conversations.name:  conversations.table(h.conversations),
		people.name:         people.table(h.people),
		appLinks.name:       appLinks.table(h.linked),
		runningTurns.name:   runningTurns.table(h.runningTurns),
		backgroundJobs.name: backgroundJobs.table(byID(h.backgroundJobs, func(j backgroundJob) string { return j.id })),
		scheduledJobs.name:  scheduledJobs.table(byID(h.scheduledJobs, func(j scheduledJob) string { return j.ID })),
		goals.name:          goals.table(byID(h.goals, func(g goal) string { return g.session })),
		usage.name:          usage.table(byID(h.usage, modelUsage.id)),
	}
}

func byID[T any](records []T, id func(T) string) []T {
	slices.SortStableFunc(records, func(a, b T) int { return cmp.Compare(id(a), id(b)) })
	return records
}

func (h *home) openDatabase() error {
	path, err := filepath.Abs(filepath.Join(h.dir, "state.db"))
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("mode=ro&_pragma=busy_timeout(%d)", busyTimeout.Milliseconds()),
	}
	h.db, err = sql.Open("sqlite", address.String())
	return err
}

// readJSON leaves target as it is when Hermes has not written the file yet.
func (h *home) readJSON(name string, target any) error {
	data, err := os.ReadFile(filepath.Join(h.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), target) // Hermes reads past the mark that Windows' editors add
}
