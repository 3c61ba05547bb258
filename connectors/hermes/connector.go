// Package hermes reads a Hermes Agent home: conversations, running turns, background and scheduled
// jobs, goals and usage. It never writes there, and opens only state.db, processes.json and cron/jobs.json.
package hermes

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

// refreshEvery is how often an open view reads the home again.
const refreshEvery = 5 * time.Second

// App is the name that blueprints use.
const App = "hermes"

// Options says which home to read, and for whom.
type Options struct {
	// Home is a Hermes profile's folder.
	Home string
	// Owner lists the owner's user ids on messaging platforms, each as ID or PLATFORM:ID.
	// When it is set, text that other people wrote is withheld.
	Owner []string
	// Now is the clock; time.Now by default.
	Now func() time.Time
}

// Connector is a connectors.Source over one Hermes home. The home is on this machine, so nothing is cached on disk.
type Connector struct {
	options Options

	mu   sync.Mutex
	kept *connectors.Reading
}

// Open checks that the home exists. It reads nothing until a view asks.
func Open(options Options) (*Connector, error) {
	if info, err := os.Stat(options.Home); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%q is not a folder; give the home of a Hermes profile, such as ~/.hermes", options.Home)
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Connector{options: options}, nil
}

// Catalog lists what a blueprint may read.
func (c *Connector) Catalog() *blueprint.Catalog { return Catalog() }

// Read gives the last reading, with the gaps of the entities that need names.
func (c *Connector) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	kept, err := c.reading(ctx, func(*connectors.Reading) bool { return true })
	if err != nil {
		return nil, err
	}
	reading, snapshot := *kept, *kept.Snapshot
	snapshot.Gaps = slices.DeleteFunc(slices.Clone(snapshot.Gaps), func(gap table.Gap) bool {
		return !slices.ContainsFunc(need.Fields, func(f table.FieldName) bool { return f.Entity == gap.Name })
	})
	reading.Snapshot = &snapshot
	return &reading, nil
}

// Sync reads the home again, unless an open view did so a moment ago.
func (c *Connector) Sync(ctx context.Context, _ connectors.Need, freshness connectors.Freshness) error {
	_, err := c.reading(ctx, func(kept *connectors.Reading) bool {
		// Half the period, so that a poll which comes a little early is not skipped.
		return freshness == connectors.Poll && c.options.Now().Sub(kept.AsOf) < refreshEvery/2
	})
	return err
}

func (c *Connector) reading(ctx context.Context, serves func(*connectors.Reading) bool) (*connectors.Reading, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept != nil && serves(c.kept) {
		return c.kept, nil
	}
	now := c.options.Now()
	found := readHome(ctx, c.options.Home, c.options.Owner, now)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	snapshot := &table.Snapshot{Tables: found.tables(), Gaps: found.gaps, Me: table.NoRow, Zone: time.UTC, Locale: "en"}
	c.kept = &connectors.Reading{Snapshot: snapshot, Version: versionOf(snapshot), AsOf: now}
	return c.kept, nil
}

func versionOf(snapshot *table.Snapshot) string {
	hash := sha256.New()
	for _, entity := range Catalog().Entities {
		fmt.Fprintf(hash, "%#v", snapshot.Tables[entity.Name].Columns)
	}
	fmt.Fprintf(hash, "%#v", snapshot.Gaps)
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

//go:embed templates/*.json
var templateFiles embed.FS

var templates = connectors.Templates(templateFiles)

// Catalog describes a Hermes home. Its only place is Graft's own board, so its data never enters an app's page.
func Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App:   App,
		Title: "Hermes",
		Entities: []blueprint.Entity{
			conversations.declare(), runningTurns.declare(), backgroundJobs.declare(),
			scheduledJobs.declare(), goals.declare(), usage.declare(), people.declare(), appLinks.declare(),
		},
		Places:    []blueprint.Place{{Name: engine.OwnBoard, Doc: "Graft's own board."}},
		Templates: templates,
		Gaps: []string{
			"Pending command approvals and clarifying questions: Hermes holds them in memory only.",
			"Whole transcripts: only an excerpt of each conversation's last messages is read.",
			"Usage for each day: Hermes keeps totals for each session, with their first and last use.",
			"Changes of any kind: this app is read-only.",
		},
	}
}
