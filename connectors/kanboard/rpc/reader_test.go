package rpc_test

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/segmentio/encoding/json"

	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
)

func TestAReaderSendsNothingThatWritesOrReturnsASecret(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	reader := rpc.NewReader(configFor(t, t.TempDir(), k.URL, standin.ApplicationToken))
	for _, method := range []string{
		"updateTask", "removeTask", "createComment", "createUser", "enableProjectPublicAccess", "saveTaskMetadata", "addGroupMember",
		"getUser", "getUserByName", "getAllUsers", "getGroupMembers", "getProjectById", "getProjectByName", "getAllProjects", "getMe",
		"getActions", "downloadTaskFile", "GETTASK", "getTask ", "", "somePluginsProcedure",
	} {
		_, err := reader.Measure(t.Context(), getVersion, rpc.Call{Method: method})
		if !errors.Is(err, network.ErrNotSent) {
			t.Errorf("%q: %v", method, err)
		}
	}
	if sent := k.Standin.Counts().Requests; sent != 0 {
		t.Errorf("%d requests left", sent)
	}
	// A new method could be a way round the list.
	var methods []string
	for method := range reflect.TypeOf(reader).Methods() {
		methods = append(methods, method.Name)
	}
	if diff := cmp.Diff([]string{"Check", "Measure", "Refused", "Within"}, methods); diff != "" {
		t.Error(diff)
	}
}

var secretKey = regexp.MustCompile(`"[a-z_]*(token|password|secret|public_board|_feed)[a-z_]*":`)

func TestNoReadableProcedureWritesOrReturnsASecret(t *testing.T) {
	k := kanboardtest.New(t)
	p := k.NewProject()
	task, other := p.AddTask("Everything", kanboardtest.Params{"owner_id": sample.Dana, "tags": []string{"tag"}}), p.AddTask("Other", nil)
	group := k.Admin().Call("createGroup", kanboardtest.Params{"name": p.Name}).Int()
	t.Cleanup(func() { k.Admin().Call("removeGroup", kanboardtest.Params{"group_id": group}) })
	k.Admin().Call("addGroupMember", kanboardtest.Params{"group_id": group, "user_id": sample.Dana})
	p.Manage("createCategory", kanboardtest.Params{"name": "Bug"})
	k.Call("createSubtask", kanboardtest.Params{"task_id": task, "title": "Step", "user_id": sample.Dana})
	k.Call("createComment", kanboardtest.Params{"task_id": task, "user_id": sample.Dana, "content": "Said"})
	k.Call("createTaskLink", kanboardtest.Params{"task_id": task, "opposite_task_id": other, "link_id": 1})
	k.Call("createTaskFile", kanboardtest.Params{"project_id": p.ID, "task_id": task, "filename": "a.txt", "blob": "YQ=="})
	k.Call("createExternalTaskLink", kanboardtest.Params{"task_id": task, "url": "https://example.invalid/", "dependency": "related", "type": "weblink", "title": "Spec"})
	k.Call("createProjectFile", kanboardtest.Params{"project_id": p.ID, "filename": "b.txt", "blob": "YQ=="})
	k.Call("saveTaskMetadata", kanboardtest.Params{"task_id": task, "values": kanboardtest.Params{"key": "value"}})
	reader := rpc.NewReader(configFor(t, t.TempDir(), k.URL, k.Application().Token))
	for _, method := range rpc.ReadableProcedures {
		params := rpc.Params{"project_id": p.ID}
		switch method {
		case "getVersion", "getTimezone", "getAllGroups", "getAllTags":
			params = nil
		case "getProjectUserRole":
			params["user_id"] = sample.Dana
		case "searchTasks":
			params["query"] = ""
		case "getMemberGroups":
			params = rpc.Params{"user_id": sample.Dana}
		case "getProjectActivities":
			params = rpc.Params{"project_ids": []int64{p.ID}}
		case "getTask", "getAllSubtasks", "getAllComments", "getAllTaskLinks", "getAllExternalTaskLinks", "getAllTaskFiles", "getTaskMetadata", "getTaskTags":
			params = rpc.Params{"task_id": task}
		}
		var reply json.RawMessage
		_, err := reader.Measure(t.Context(), rpc.Call{Method: method, Params: params, Result: &reply})
		if err != nil || len(reply) <= len("null") || secretKey.Match(reply) {
			t.Errorf("%s: %v, %.300s", method, err, reply)
		}
	}
	if k.Standin == nil {
		return
	}
	for _, call := range k.Standin.Writes() {
		if call.User == rpc.ApplicationUser {
			t.Errorf("%s writes", call.Method)
		}
	}
}

func TestARefusedReaderTokenIsSentOnceAndIsNotThePersonsFault(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	reader := rpc.NewReader(configFor(t, t.TempDir(), k.URL, "revoked-token"))
	for range 3 {
		_, err := reader.Measure(t.Context(), getVersion)
		if !errors.Is(err, rpc.ErrReaderRefused) || errors.Is(err, rpc.ErrRefused) || strings.Contains(err.Error(), "revoked-token") {
			t.Fatal(err)
		}
	}
	if refused, _ := reader.Refused(t.Context()); !refused || k.Standin.Counts().Requests != 1 {
		t.Errorf("refused: %v, after %d requests", refused, k.Standin.Counts().Requests)
	}
}
