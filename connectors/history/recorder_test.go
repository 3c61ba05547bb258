package history

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// tracker is another kind of app: its ids are texts, and it has no stamps, no times of creation and no feed.
type tracker struct {
	t       *testing.T
	now     int64
	tickets map[string]ticket
	cache   Observation
	store   Store
}

type ticket struct{ project, state string }

var trackerCatalog = &blueprint.Catalog{
	Entities: []blueprint.Entity{{Name: "tickets", Fields: []blueprint.Field{{Name: "project", Type: blueprint.RefTo("queues")}, {Name: "state", Type: blueprint.Text}}}},
	History:  &blueprint.History{Of: "tickets", Kept: []string{"project", "state"}},
}

func newTracker(t *testing.T) *tracker {
	return &tracker{t: t, now: 1000, tickets: map[string]ticket{"T-1": {"WEB", "new"}}, store: Store{DB: openDB(t, t.TempDir()), Site: "tracker"}}
}

func (k *tracker) Observe() Observation { return k.cache }

func (k *tracker) CatchUp(context.Context, connectors.Need, connectors.Freshness, []blueprint.ID) error {
	return nil
}

func (k *tracker) Refresh(context.Context, connectors.Need, connectors.Freshness) error {
	when := Moment{From: k.now, To: k.now, Began: k.now * 1000, Ended: k.now*1000 + 1}
	k.cache = Observation{Listed: when, Complete: true}
	for _, project := range []string{"APP", "WEB"} {
		var found []Snapshot
		for _, id := range slices.Sorted(maps.Keys(k.tickets)) {
			if k.tickets[id].project == project {
				found = append(found, Snapshot{ID: blueprint.TextID(id), Fields: []FieldValue{{Name: "state", Value: TextValue(k.tickets[id].state)}}})
			}
		}
		read := Read{When: when, Fields: []string{"state"}, Load: func() ([]Snapshot, []Name, bool) { return found, nil, true }}
		k.cache.Projects = append(k.cache.Projects, ObservedProject{ID: blueprint.TextID(project), Name: project, Reads: []Read{read}})
	}
	return nil
}

// recorder is a new process.
func (k *tracker) recorder() *Recorder {
	return NewRecorder(Config{Store: k.store, Catalog: trackerCatalog, Observer: k, Now: func() time.Time { return time.Unix(k.now, 0) }})
}

func (k *tracker) readAt(now int64) {
	k.t.Helper()
	k.now = now
	must(k.t, k.recorder().Refresh(k.t.Context(), connectors.Need{}, connectors.Recent))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func logOf(t testing.TB, s Store) *Log {
	t.Helper()
	log, err := s.Changed(t.Context(), 0)
	must(t, err)
	return log
}

func expectEvents(t *testing.T, s Store, want string) {
	t.Helper()
	got := strings.Join(xslices.Map(logOf(t, s).Events, func(e Event) string {
		return strings.Join(strings.Fields(fmt.Sprintf("%d..%d %s %s %s %s", e.Since, e.At, e.Kind, e.Before.Text, e.After.Text, e.By.Text())), " ")
	}), "; ")
	if got != want {
		t.Errorf("the events are\n%s, not\n%s", got, want)
	}
}

func TestAnAppWithNoStampsAndNoFeed(t *testing.T) {
	k := newTracker(t)
	k.readAt(1000)
	k.readAt(1060)
	older := k.cache
	k.tickets["T-1"], k.tickets["T-2"] = ticket{"WEB", "doing"}, ticket{"APP", "new"}
	k.readAt(1120)

	k.cache = older
	must(t, k.recorder().Record(t.Context()))
	k.tickets["T-1"] = ticket{"APP", "doing"}
	delete(k.tickets, "T-2")
	k.readAt(1180)
	k.readAt(90_000)
	expectEvents(t, k.store, "1059..1120 changed new doing; 1119..1180 changed WEB APP; 1059..1120 created; 1119..1180 deleted")

	log := logOf(t, k.store)
	for second, want := range map[int64]bool{999: false, 1030: true, 1090: false, 1150: true, 50_000: false} {
		covers := func(span Span) bool {
			return slices.Contains(span.Fields, "state") && span.From <= second && second <= max(span.To, log.Head.Ends[span.Follows])
		}
		known := slices.ContainsFunc(log.Watched, func(span Span) bool { return span.Task == 1 && covers(span) })
		if known = known && !slices.ContainsFunc(log.Head.Unwatched, covers); known != want {
			t.Errorf("at %d, the state is known: %v", second, known)
		}
	}
}

func TestAReadThatFindsNoChangeRewritesNoTask(t *testing.T) {
	k := newTracker(t)
	k.readAt(1000)
	before := logOf(t, k.store).Head.Revision
	k.readAt(1060)
	if log, err := k.store.Changed(t.Context(), before); err != nil || len(log.Tasks) > 0 || log.Head.Revision == before {
		t.Errorf("%+v, %v", log, err)
	}
}

func TestAnImportSharpensWhatWasNoticed(t *testing.T) {
	k := newTracker(t)
	k.readAt(1000)
	k.tickets["T-1"] = ticket{"WEB", "done"}
	k.readAt(1300)
	move := func(at, latest int64, from, to string) Entry {
		return Entry{
			At: at, Latest: latest, By: blueprint.TextID("dana"), Changed: []string{"state"}, Before: []FieldValue{{Name: "state", Value: TextValue(from)}},
			Task: Snapshot{ID: blueprint.TextID("T-1"), Fields: []FieldValue{{Name: "state", Value: TextValue(to)}}},
		}
	}
	merge := func(want Merged, entries ...Entry) {
		t.Helper()
		merged, err := k.store.Merge(t.Context(), Import{Project: blueprint.TextID("WEB"), Entries: entries, Complete: true})
		if err != nil || merged != want {
			t.Errorf("merged %+v, %v; want %+v", merged, err, want)
		}
	}
	toTheMinute := []Entry{move(600, 659, "idea", "new"), move(1200, 1259, "doing", "done"), move(1200, 1259, "new", "doing")}
	merge(Merged{Added: 3}, toTheMinute...)
	expectEvents(t, k.store, "600..600 changed idea new dana; 1200..1200 changed new doing dana; 1200..1200 changed doing done dana")
	merge(Merged{Known: 2}, move(1210, 0, "new", "doing"), move(1240, 0, "doing", "done"))
	expectEvents(t, k.store, "600..600 changed idea new dana; 1210..1210 changed new doing dana; 1240..1240 changed doing done dana")

	before := logOf(t, k.store).Head.Revision
	merge(Merged{Known: 3}, toTheMinute...)
	if after := logOf(t, k.store).Head.Revision; after != before {
		t.Errorf("merging again took the revision from %d to %d", before, after)
	}
}

// busyProject is a project whose tasks each have a dozen entries, shaped as Kanboard's.
func busyProject(tasks int) ObservedProject {
	const start = 1_800_000_000
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Fields("column swimlane open title description reference color priority score estimated spent due started category owner")
	var entries []Entry
	var latest []Snapshot
	for id := range int64(tasks) {
		now := start + id*600
		task := Snapshot{ID: blueprint.NumberID(id + 1), Created: now, Creator: blueprint.NumberID(3)}
		for _, name := range names {
			task.Fields = append(task.Fields, FieldValue{name, NumberValue(1), now})
		}
		task.Fields[3].Value, task.Fields[4].Value = TextValue(fmt.Sprint("Make the login page work on a small screen ", id)), PrivateValue("Words")
		entries = append(entries, Entry{Number: int64(len(entries) + 1), At: now, By: task.Creator, Task: task, Kind: Created})
		for range 9 {
			now, task.Fields = now+random.Int64N(2*day), slices.Clone(task.Fields)
			edited := []int{0, 0, 0, 0, 8, 11, 14}[random.IntN(7)]
			entry := Entry{Number: int64(len(entries) + 1), At: now, By: blueprint.NumberID(1 + random.Int64N(20)), Changed: []string{names[edited]}}
			if edited == 0 {
				entry.Before, task.Fields[0].Stamp, task.Fields[1].Stamp = slices.Clone(task.Fields[:2]), now, now
			}
			task.Fields[edited].Value.Number += map[bool]float64{true: start, false: 1}[edited == 11]
			for i := 3; i < len(names); i++ {
				task.Fields[i].Stamp = now
			}
			entry.Task = task
			entries = append(entries, entry)
		}
		latest = append(latest, task)
	}
	end := int64(start + tasks*600 + 30*day)
	when := Moment{From: end, To: end + 1, Began: end * 1000, Ended: end*1000 + 1}
	return ObservedProject{
		ID: blueprint.NumberID(1), Name: "Busy",
		Reads: []Read{{When: when, Fields: names, Load: func() ([]Snapshot, []Name, bool) { return latest, nil, true }}},
		Feeds: []Feed{{When: when, Load: func() ([]Entry, []Name, int64, bool) { return entries, nil, 0, true }}},
	}
}

func FuzzDecodeTask(f *testing.F) {
	k := &tracker{store: Store{DB: openDB(f, f.TempDir())}, cache: Observation{Projects: []ObservedProject{busyProject(1)}}}
	must(f, k.recorder().Record(f.Context()))
	var data []byte
	must(f, k.store.DB.QueryRow("SELECT data FROM history_tasks").Scan(&data))
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		first, second := new(task), new(task)
		if decodeTask(first, data, true) != nil {
			return
		}
		if err := decodeTask(second, encodeTask(first), true); err != nil || len(second.events) != len(first.events) {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}

func BenchmarkFirstRead(b *testing.B) {
	observed := busyProject(5000)
	observed.Feeds = nil
	db := openDB(b, b.TempDir())
	for site := 0; b.Loop(); site++ {
		k := &tracker{store: Store{DB: db, Site: fmt.Sprint(site)}, cache: Observation{Projects: []ObservedProject{observed}}}
		must(b, k.recorder().Record(b.Context()))
	}
}
