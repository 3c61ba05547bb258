package edit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// batchSize keeps a request short where each call costs a slow password hash.
const batchSize = 12

// reader is the client, or a pause of it.
type reader interface {
	Read(context.Context, ...rpc.Call) error
	ApplicationZone(context.Context) string
}

// backend reads Kanboard for one operation, and asks nothing twice. After a failure its methods
// return zero values and make no calls, so a caller checks err once, before using what it worked out.
type backend struct {
	ctx     context.Context
	account Account
	reader  reader
	err     error

	// answers holds nil for a lookup that Kanboard refused.
	answers  map[lookup]json.RawMessage
	tooLarge map[lookup]bool
	tasks    map[int64]*task
	listings map[lookup][]*task
	projects map[int64]*project
	// opened lists the projects that were asked for one by one.
	opened []int64
	tags   map[int64][]named
	// sharedTags is nil until the global tags are read. newTags holds, by project, those that planned changes create.
	sharedTags []named
	newTags    map[int64][]named
	// people and usernames hold the names of everyone met so far, in any project.
	people, usernames map[int64]string
	// arrivals counts the tasks that planned changes bring into each area, less those that they take out.
	arrivals map[area]int
	// planned holds, by subject, what the changes planned so far set. plannedLinks has their links, from both ends.
	planned      map[string]review.Values
	plannedLinks map[linkEnd]string
	// cardMoves are their moves on the board, and cells the cells that were read, with those moves made.
	cardMoves []cardMove
	cells     map[area][]int64
	// titles holds those of the tasks that links lead to, which the user may not be able to open.
	titles map[int64]string
	// viewOnly has the projects in which a change was refused for the user's role.
	viewOnly map[int64]bool
	userZone *time.Location
	// applicationZone is nil where Kanboard does not tell it.
	applicationZone func() *time.Location
}

func (w *Writer) backend(ctx context.Context, reader reader) *backend {
	return &backend{ctx: ctx, account: w.account, reader: reader,
		answers: map[lookup]json.RawMessage{}, tooLarge: map[lookup]bool{}, tasks: map[int64]*task{}, listings: map[lookup][]*task{},
		projects: map[int64]*project{}, tags: map[int64][]named{}, newTags: map[int64][]named{},
		people: map[int64]string{}, usernames: map[int64]string{}, arrivals: map[area]int{}, viewOnly: map[int64]bool{},
		planned: map[string]review.Values{}, plannedLinks: map[linkEnd]string{}, cells: map[area][]int64{}, titles: map[int64]string{},
		applicationZone: sync.OnceValue(func() *time.Location { return knownZone(reader.ApplicationZone(ctx)) })}
}

func knownZone(name string) *time.Location {
	if zone, err := time.LoadLocation(name); err == nil && name != "" {
		return zone
	}
	return nil
}

// lookup is a call that only reads.
type lookup struct {
	method string
	// key is the parameter that takes id; empty when there is none.
	key string
	id  int64
	// search is the query of searchTasks.
	search string
	// user is whose timer hasSubtaskTimer asks about.
	user int64
}

func ofTask(method string, id int64) lookup {
	return lookup{method: method, key: "task_id", id: id}
}

func ofProject(method string, id int64) lookup {
	return lookup{method: method, key: "project_id", id: id}
}

func (q lookup) call(result *json.RawMessage) rpc.Call {
	params := rpc.Params{}
	if q.key != "" {
		params[q.key] = q.id
	}
	if q.method == "searchTasks" {
		params["query"] = q.search
	}
	if q.user != 0 {
		params["user_id"] = q.user
	}
	return rpc.Call{Method: q.method, Params: params, Result: result}
}

// find decodes the answer to q. It gives the zero value for a record that is gone or not the user's.
func find[T any](b *backend, q lookup) (answer T) {
	b.askAll([]lookup{q})
	raw := b.answers[q]
	if raw != nil && string(raw) != "false" && json.Unmarshal(raw, &answer) != nil {
		b.fail(fmt.Errorf("the result of %s is not shaped as Kanboard's is", q.method))
	}
	return answer
}

var errDenied = errors.New("the call was refused: its record has just been removed, or your access to it has")

// get is find for what must be there: an empty list would be taken for the truth.
func get[T any](b *backend, q lookup) T {
	answer := find[T](b, q)
	switch string(b.answers[q]) {
	case "", "false":
		b.fail(fmt.Errorf("%s: %w", q.method, errDenied))
	case "null":
		b.fail(fmt.Errorf("the result of %s is null; Kanboard's error log may say why", q.method))
	}
	return answer
}

// askIfSmall asks for a whole project's tasks where there is a way to do without them, and says whether Kanboard
// could give them: PHP runs out of memory on a very large project.
func (b *backend) askIfSmall(q lookup) bool {
	if b.err != nil || b.tooLarge[q] {
		return false
	}
	b.askAll([]lookup{q})
	if errors.Is(b.err, rpc.ErrServer) || errors.Is(b.err, rpc.ErrTooLarge) {
		b.err, b.tooLarge[q] = nil, true
		delete(b.answers, q)
	}
	return !b.tooLarge[q]
}

func (b *backend) fail(err error) { b.err = cmp.Or(b.err, err) }

// askAll gets the answers not yet known, in batches.
func (b *backend) askAll(questions []lookup) {
	var open []lookup
	for _, q := range questions {
		if _, asked := b.answers[q]; !asked && b.err == nil {
			b.answers[q], open = nil, append(open, q)
		}
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(rpc.Parallel)
	for batch := range slices.Chunk(open, batchSize) {
		group.Go(func() error {
			answers := make([]json.RawMessage, len(batch))
			err := b.askBatch(ctx, batch, answers)
			mutex.Lock()
			defer mutex.Unlock()
			for i, q := range batch {
				b.answers[q] = answers[i]
			}
			return err
		})
	}
	b.fail(group.Wait())
}

// askBatch fills in answers. One refusal replaces a whole reply, so a refused batch is asked again singly.
func (b *backend) askBatch(ctx context.Context, batch []lookup, answers []json.RawMessage) error {
	calls := make([]rpc.Call, len(batch))
	for i, q := range batch {
		calls[i] = q.call(&answers[i])
	}
	if err := b.reader.Read(ctx, calls...); !errors.Is(err, rpc.ErrForbidden) {
		return err
	}
	for i := 0; i < len(calls) && len(calls) > 1; i++ {
		if err := b.askBatch(ctx, batch[i:i+1], answers[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

// forgetTasks drops what a write may have changed, and keeps what is known of projects and people.
func (b *backend) forgetTasks() {
	for q := range b.answers {
		if q.key == "task_id" || q.method == "searchTasks" || q.method == "getAllProjectFiles" {
			delete(b.answers, q)
		}
	}
	clear(b.tasks)
	clear(b.listings)
	clear(b.tags)
	clear(b.cells)
}

// user is one of Kanboard's users. The reply also holds their token, which is left undecoded.
type user struct {
	ID       rpc.Int  `json:"id"`
	Username rpc.Text `json:"username"`
	Role     rpc.Text `json:"role"`
	// Zone is empty unless the profile has its own.
	Zone rpc.Text `json:"timezone"`
}

func (u user) isAdmin() bool { return u.Role == "app-admin" }

func (b *backend) me() user { return get[user](b, lookup{method: "getMe"}) }

// zone is the user's time zone as it is now.
func (b *backend) zone() *time.Location {
	if b.userZone != nil {
		return b.userZone
	}
	name := b.me().Zone
	if name == "" {
		name = get[rpc.Text](b, lookup{method: "getTimezone"})
	}
	zone, err := time.LoadLocation(string(name))
	if err != nil {
		b.fail(fmt.Errorf("the time zone %.60q is unknown to Graft; choose another in your Kanboard profile", name))
		return time.UTC
	}
	b.userZone = zone
	return zone
}
