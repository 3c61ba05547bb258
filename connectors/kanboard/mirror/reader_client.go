package mirror

import (
	"context"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// caller sends an updater's requests. Where there is a reader token it uses that, and checks as Kanboard
// otherwise would that each record is in one of the person's projects. For the rest of the rules, see visibility.go.
type caller struct {
	own    *rpc.Client
	reader *rpc.Reader // nil while only the person's own token is used
	viewer func() viewer
	// members stands in for own and viewer in a team's copy.
	members memberTokens
}

var errNotAllowed = &rpc.Error{Cause: rpc.ErrForbidden, Message: "Kanboard does not allow this user that, or the record is gone"}

// Within is as rpc.Client.Within.
func (c caller) Within(limit time.Duration) *caller {
	c.members.limit = limit
	if c.own != nil {
		c.own = c.own.Within(limit)
	}
	if c.reader != nil {
		c.reader = c.reader.Within(limit)
	}
	return &c
}

func (c caller) unpaced() *caller {
	c.members.unpaced = true
	if c.own != nil {
		c.own = c.own.Unpaced()
	}
	return &c
}

func (c caller) withoutReader() *caller {
	c.reader = nil
	return &c
}

// Read is as rpc.Client.Read.
func (c caller) Read(ctx context.Context, calls ...rpc.Call) error {
	_, err := c.Measure(ctx, calls...)
	return err
}

// Measure is as rpc.Client.Measure.
func (c caller) Measure(ctx context.Context, calls ...rpc.Call) (rpc.Timing, error) {
	if slices.ContainsFunc(calls, needsOwnToken) {
		c.reader = nil
	}
	if c.members.team != nil {
		return c.members.measure(ctx, c.reader, calls)
	}
	if c.reader == nil {
		return c.own.Measure(ctx, calls...)
	}
	v := c.viewer()
	replies, sent := make([]json.RawMessage, len(calls)), slices.Clone(calls)
	var projects []int64
	for i := range sent {
		if sent[i].Method == "getMyActivityStream" {
			sent[i] = activitiesCall(append([]int64{0}, v.active...), sent[i].Result)
		}
		if project, named := idParam(sent[i], "project_id"); named {
			projects = append(projects, project)
		}
		if _, ofTask := idParam(sent[i], "task_id"); ofTask {
			sent[i].Result = &replies[i]
		}
	}
	timing, err := c.asMember(ctx, v, projects, sent...)
	if err != nil {
		return timing, err
	}
	checking, err := c.checkTasks(ctx, v, sent, replies)
	timing.Took += checking
	if err != nil {
		return timing, err
	}
	return timing, deliver(calls, replies)
}

func needsOwnToken(call rpc.Call) bool {
	return !rpc.Readable(call.Method) && call.Method != "getMyActivityStream"
}

func idParam(call rpc.Call, name string) (id int64, named bool) {
	switch value := call.Params[name].(type) {
	case int64:
		return value, true
	case rpc.Int:
		return int64(value), true
	default:
		return 0, value != nil // which is then nobody's record
	}
}

// asMember sends calls about some projects, and fails unless the person has a role in each just afterwards.
// Their own token's list can be a minute old, and on SQLite a deleted project's id goes to the next new one.
func (c caller) asMember(ctx context.Context, v viewer, projects []int64, calls ...rpc.Call) (rpc.Timing, error) {
	slices.Sort(projects)
	projects = slices.Compact(projects)
	roles := slices.Repeat([]rpc.Text{"not answered"}, len(projects))
	for i, project := range projects {
		if !v.isMember(project) {
			return rpc.Timing{}, errNotAllowed
		}
		calls = append(calls, roleCall(project, v.user, &roles[i]))
	}
	timing, err := c.reader.Measure(ctx, calls...)
	if slices.Contains(roles, "") {
		return timing, errNotAllowed
	}
	return timing, err
}

func roleCall(project int64, user User, role *rpc.Text) rpc.Call {
	return rpc.Call{Method: "getProjectUserRole", Params: rpc.Params{"project_id": project, "user_id": user.ID}, Result: role}
}

// checkTasks fails unless each task of which something was read is in one of the person's projects.
// It may have been moved since it was listed, or deleted and its id used again.
func (c caller) checkTasks(ctx context.Context, v viewer, sent []rpc.Call, replies []json.RawMessage) (took time.Duration, err error) {
	var lookups []rpc.Call
	found := make([]json.RawMessage, len(sent))
	for i, call := range sent {
		if task, ofTask := idParam(call, "task_id"); ofTask && string(replies[i]) != "[]" && string(replies[i]) != "{}" {
			lookups = append(lookups, rpc.Call{Method: "getTask", Params: rpc.Params{"task_id": task}, Result: &found[len(lookups)]})
		}
	}
	if len(lookups) == 0 {
		return 0, nil
	}
	looking, err := c.reader.Measure(ctx, lookups...)
	if err != nil {
		return 0, err
	}
	checking, err := c.asMember(ctx, v, xslices.Map(found[:len(lookups)], projectOfTask))
	return looking.Took + checking.Took, err
}

func projectOfTask(reply json.RawMessage) int64 {
	var task struct {
		Project rpc.Int `json:"project_id"`
	}
	_ = json.Unmarshal(reply, &task) // one that is gone is in no project
	return int64(task.Project)
}

// deliver decodes the replies that were held back for checking.
func deliver(calls []rpc.Call, replies []json.RawMessage) error {
	for i, call := range calls {
		reply := replies[i]
		if reply == nil || call.Result == nil {
			continue
		}
		if string(reply) == "null" || json.Unmarshal(reply, call.Result) != nil {
			return &rpc.Error{Cause: rpc.ErrServer, Message: "the result of " + call.Method + " is not shaped as Kanboard's is"}
		}
	}
	return nil
}

// scanBatch is how many calls of a scan go in one request. Kanboard loads every automatic action anew for each, and keeps them all.
const scanBatch = 100

// scan sends many small calls with the reader token, and checks nothing. It is for what no one project holds.
func (c caller) scan(ctx context.Context, calls []rpc.Call) (total rpc.Timing, err error) {
	for batch := range slices.Chunk(calls, scanBatch) {
		timing, err := c.reader.Measure(ctx, batch...)
		if err != nil {
			return total, err
		}
		total.Took, total.Date = total.Took+timing.Took, timing.Date
	}
	return total, nil
}
