package rpc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/connectors/network"
)

// ApplicationUser is the user name that goes with Kanboard's application token.
const ApplicationUser = "jsonrpc"

// ErrReaderRefused is the cause when Kanboard refuses a Reader's token. It says nothing of the person's own.
const ErrReaderRefused Cause = "reader token refused"

// readable is all that a Reader sends. None of these writes, and no reply of theirs holds a secret.
// That rules out whatever returns a row of users (getUser, getAllUsers, getGroupMembers), which has password hashes
// and personal tokens, or a row of projects (getProjectById, getAllProjects), which has the public board's token.
var readable = []string{
	"getVersion", "getTimezone",
	"getProjectUserRole", "getProjectUsers", "getAssignableUsers", "getAllGroups", "getMemberGroups",
	"getColumns", "getAllSwimlanes", "getAllCategories", "getAllTags", "getTagsByProject",
	"getProjectActivity", "getProjectActivities",
	"getAllTasks", "searchTasks", "getBoard", "getTask",
	"getAllSubtasks", "getAllComments", "getAllTaskLinks", "getAllTaskFiles", "getTaskMetadata", "getTaskTags",
	"getAllExternalTaskLinks", "getAllProjectFiles",
}

// Readable says whether a Reader sends a procedure.
func Readable(method string) bool { return slices.Contains(readable, method) }

// Reader calls a fixed list of reading procedures with the application token. Such a call is no login:
// it costs no password hash, and writes nothing. Kanboard checks no permission for it, so the caller must.
type Reader struct{ client *Client }

// NewReader makes no request. Config.Token is the application token. Its rate is not capped.
func NewReader(config Config) *Reader {
	config.User, config.PaceClock = ApplicationUser, nil
	return &Reader{client: New(config)}
}

// Within is as Client.Within.
func (r *Reader) Within(limit time.Duration) *Reader { return &Reader{client: r.client.Within(limit)} }

// Measure is as Client.Measure. It sends nothing unless every call is Readable.
func (r *Reader) Measure(ctx context.Context, calls ...Call) (Timing, error) {
	for _, call := range calls {
		if !Readable(call.Method) {
			return Timing{}, network.Unsent(fmt.Errorf("the reader token may not be used for %.60q", call.Method))
		}
	}
	timing, err := r.client.Measure(ctx, calls...)
	return timing, r.explain(err)
}

// Check tries the token once, even if it was refused before.
func (r *Reader) Check(ctx context.Context) error {
	return r.explain(r.client.Retry(ctx, Call{Method: "getVersion"}))
}

// Refused says, without calling Kanboard, whether it refused the token the last time that any process sent it.
func (r *Reader) Refused(ctx context.Context) (bool, error) {
	login, err := r.client.guard.load(ctx)
	return login.state == refused, err
}

// explain replaces the advice for a refused login, which is about a person's account.
func (r *Reader) explain(err error) error {
	if !errors.Is(err, ErrRefused) {
		return err
	}
	return r.client.fail(ErrReaderRefused, "Kanboard at %s refused the reader token. It must be the application token, which an administrator "+
		"finds under Settings > API, and not the one in a profile. If API_AUTHENTICATION_TOKEN is set in Kanboard, that replaces it", r.client.base)
}
