package bridge_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/setup"
	"graft/internal/transport/bridge"
)

type object = map[string]any

// profile holds the parts of a request that the plugin adds.
type profile struct {
	t     testing.TB
	parts object
}

func newProfile(t testing.TB, account *kanboardtest.Client) profile {
	settings := map[string]string{"kanboard_url": account.URL, "kanboard_user": account.User}
	return profile{t, object{"version": bridge.Version, "profile": t.TempDir(), "settings": settings, "token": account.Token}}
}

func (p profile) with(parts object) profile {
	p.parts = maps.Clone(p.parts)
	maps.Copy(p.parts, parts)
	return p
}

func (p profile) home() string { return setup.PluginHome(p.parts["profile"].(string)) }

func (p profile) send(parts object) kanboardtest.Value {
	p.t.Helper()
	request, _ := json.Marshal(p.with(parts).parts)
	return serve(p.t, request)
}

func (p profile) tool(name string, arguments any) kanboardtest.Value {
	p.t.Helper()
	return p.send(object{"tool": object{"name": name, "arguments": arguments}}).Get("result")
}

func (p profile) owner(request object) kanboardtest.Value {
	p.t.Helper()
	return p.send(object{"owner": request}).Get("owner")
}

func serve(t testing.TB, request []byte) (reply kanboardtest.Value) {
	t.Helper()
	var output bytes.Buffer
	if err := bridge.Serve(t.Context(), bytes.NewReader(request), &output); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output.Bytes(), &reply.Raw); err != nil || reply.Get("version").Int() != bridge.Version {
		t.Fatalf("not one versioned reply: %s", &output)
	}
	return reply
}

func text(value kanboardtest.Value) string {
	data, _ := json.Marshal(value.Raw)
	return string(data)
}

func wantText(t testing.TB, value kanboardtest.Value, want string) {
	t.Helper()
	if !strings.Contains(text(value), want) {
		t.Errorf("want %q in %.600s", want, text(value))
	}
}

// pendingReview proposes to give a new task to Zoe, and returns the request that would confirm it.
func pendingReview(p profile, k *kanboardtest.Target) (task int64, confirm object) {
	p.t.Helper()
	task = k.NewProject().AddTask("Ship", nil)
	proposed := p.tool("graft_propose", object{"changes": []object{{"task": task, "action": "reassign", "owner": sample.Zoe}}})
	id := proposed.Get("review_id").Raw
	digest := p.owner(object{"op": "review", "id": id}).Get("review").Get("digest").String()
	if digest == "" || strings.Contains(text(proposed), digest) {
		p.t.Fatalf("the digest is %q, and the agent got %s", digest, text(proposed))
	}
	p.owner(object{"op": "set_wait", "seconds": 0})
	k.Standin.ResetLog()
	return task, object{"op": "confirm", "id": id, "digest": digest}
}

func TestABadRequestSaysWhatIsWrong(t *testing.T) {
	folder, _ := json.Marshal(t.TempDir())
	for request, want := range map[string]string{
		``:                            "not one JSON object",
		`[]`:                          "not one JSON object",
		`{"version": 1} {}`:           "not one JSON object",
		`{}`:                          "install the plugin again",
		`{"version": 2, "new": true}`: "update the program",
		`{"version": 1, "tol": {}}`:   "unknown field",
		`{"version": 1, "profile": "here", "board": true}`:                                         "absolute path",
		`{"version": 1, "profile": FOLDER}`:                                                        "asks for nothing",
		`{"version": 1, "profile": FOLDER, "board": true, "settings": {"read_hermes": "perhaps"}}`: "true or false",
		`{"version": 1, "profile": FOLDER, "renderer": true, "settings": {"kanboard_user": "bo"}}`: "set its address (kanboard_url), API token",
		strings.Repeat(" ", bridge.MaxRequestBytes+1):                                              "larger than",
	} {
		wantText(t, serve(t, []byte(strings.Replace(request, "FOLDER", string(folder), 1))).Get("error"), want)
	}
}

func TestConfirmingNeedsTheDigestAndTheTokenInTheRequest(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.Client)
	task, confirm := pendingReview(p, k)
	apply := object{"op": "apply", "id": confirm["id"]}
	if err := setup.Apps()[0].Save(p.home(), setup.Account{URL: k.URL, User: k.User, Token: k.Token, CAFile: k.CAFile, AuthHeader: k.AuthHeader}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GRAFT_KANBOARD_TOKEN", k.Token)

	for name, attempt := range map[string]func() kanboardtest.Value{
		"no token":      func() kanboardtest.Value { return p.with(object{"token": ""}).owner(confirm) },
		"a wrong token": func() kanboardtest.Value { return p.with(object{"token": "guess"}).owner(confirm) },
		"no digest":     func() kanboardtest.Value { return p.owner(object{"op": "confirm", "id": confirm["id"]}) },
		"a page":        func() kanboardtest.Value { return p.send(object{"page": confirm}).Get("page") },
		"a tool":        func() kanboardtest.Value { return p.tool("graft_confirm", confirm) },
	} {
		if reply := attempt(); reply.Get("error").String() == "" {
			t.Errorf("%s was not refused: %s", name, text(reply))
		}
		wantText(t, p.owner(apply).Get("review").Get("state"), "pending")
	}
	if sent := k.Standin.WritesSent(); len(sent) > 0 {
		t.Fatalf("sent %v", sent)
	}

	for range 2 {
		p.owner(confirm)
		wantText(t, p.owner(apply).Get("review").Get("state"), "applied")
	}
	if sent := k.Standin.WritesSent(); len(sent) != 1 || k.Task(task).Get("owner_id").Int() != sample.Zoe {
		t.Errorf("sent %v", sent)
	}
}

func TestARefusedTokenIsTriedAgainOnlyWhenTheOwnerAsks(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.As("sean")).with(object{"token": "not yet"})
	for range 3 {
		p.tool("graft_data", object{})
	}
	check := object{"check": true, "owner": object{"op": "overview"}}
	wantText(t, p.owner(object{"op": "overview"}).Get("overview").Get("connection").Get("trouble"), "token")
	wantText(t, p.send(check).Get("error"), "token")
	if refused := k.Standin.Counts().Unauthorized; refused != 2 {
		t.Errorf("Kanboard saw %d failed logins", refused)
	}

	k.Standin.Edit(func(s *site.Site) { s.User("sean").Password = "not yet" })
	connection := p.send(check).Get("owner").Get("overview").Get("connection")
	if !connection.Get("connected").Bool() || connection.Get("trouble").String() != "" || !p.tool("graft_data", object{}).Get("ok").Bool() {
		t.Errorf("after the check: %s", text(connection))
	}
}

func TestProfilesShareNothingAndKeepNoToken(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	first, second := newProfile(t, k.Client), newProfile(t, k.Client)
	_, confirm := pendingReview(first, k)
	first.owner(object{"op": "add_template", "id": "release-room"})
	everything := object{
		"owner": object{"op": "overview"}, "renderer": true, "tool": object{"name": "graft_list"},
		"page": object{"spots": []object{{"app": "kanboard", "place": "page"}}},
	}

	mine, theirs := first.send(everything), second.send(everything)
	for _, part := range []string{"owner", "result", "page"} {
		wantText(t, mine.Get(part), "release-room")
	}
	if strings.Contains(text(theirs.Get("owner"))+text(theirs.Get("page"))+text(theirs.Get("result").Get("features")), "release-room") ||
		len(theirs.Get("owner").Get("overview").Get("open").List()) > 0 || mine.Get("scope").String() == theirs.Get("scope").String() {
		t.Errorf("the second profile sees %s", text(theirs.Get("owner")))
	}
	if second.owner(confirm).Get("error").String() == "" {
		t.Error("the second profile confirmed the first's review")
	}

	if strings.Contains(text(mine), k.Token) {
		t.Error("a reply holds the token")
	}
	_ = filepath.WalkDir(first.home(), func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(k.Token)) {
			t.Errorf("%s holds the token", path)
		}
		return nil
	})
}

func TestHermesDataIsOptInAndStaysOutOfThePage(t *testing.T) {
	p := newProfile(t, &kanboardtest.Client{})
	add := object{"op": "add_template", "id": "duty-board"}
	if p.owner(add).Get("error").String() == "" {
		t.Error("the duty board was offered although reading Hermes is off")
	}
	p = p.with(object{"settings": object{"read_hermes": "True"}})
	look := object{"looks": []object{{"feature": p.owner(add).Get("feature").Get("feature_id").Raw}}}
	wantText(t, p.owner(object{"op": "page", "page": look}), "Waiting on you")
	if reply := text(p.send(object{"page": look})); strings.Contains(reply, "Waiting on you") {
		t.Errorf("Kanboard's page got %s", reply)
	}
}

func TestAnIdlePaneCallsKanboardNotAtAll(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.Client)
	p.owner(object{"op": "add_template", "id": "release-room"})
	reply := p.send(object{"owner": object{"op": "overview"}, "page": object{"spots": []object{{"app": "kanboard", "place": "page"}}}})
	wantText(t, reply.Get("page"), "Release room")
	if calls := k.Standin.Calls(); len(calls) > 0 {
		t.Errorf("called %v", calls)
	}
}

func TestTheBoardIsOneScriptThatEndsWhereItShould(t *testing.T) {
	board := strings.ToLower(newProfile(t, &kanboardtest.Client{}).send(object{"board": true}).Get("board").String())
	if strings.Count(board, "</script") != 1 || strings.Contains(board, "<!--") || !strings.Contains(board, "default-src 'none'") {
		t.Errorf("the document starts %.400s", board)
	}
}

// The profile, settings and token stay the test's own, so that no input can name another folder or address.
func FuzzRequest(f *testing.F) {
	k := kanboardtest.Standin(f, standin.Options{})
	p := newProfile(f, k.Client)
	_, confirm := pendingReview(p, k)
	p.owner(object{"op": "add_template", "id": "release-room"})
	for _, seed := range []string{
		`{"tool": {"name": "graft_data", "arguments": {"sample_size": 1}}}`, `{"tool": {"name": "graft_list", "arguments": null}}`,
		`{"page": {"looks": [{"feature": "release-room", "viewer": {"controls": {"pick": []}}}]}}`, `{"page": null, "owner": {}}`,
		`{"owner": {"op": "confirm", "id": "` + confirm["id"].(string) + `", "digest": "", "items": [0, -1]}}`,
		`{"owner": {"op": "apply", "id": "` + confirm["id"].(string) + `"}}`, `{"owner": {"op": "enter", "id": "release-room"}}`,
		`{"owner": {"op": "import", "document": "{"}}`, `{"version": "1"}`, `{"tool": 7}`, "\xff",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var parts object
		if json.Unmarshal(data, &parts) == nil && parts != nil {
			maps.DeleteFunc(parts, func(key string, _ any) bool {
				return strings.EqualFold(key, "profile") || strings.EqualFold(key, "settings") || strings.EqualFold(key, "token")
			})
			data, _ = json.Marshal(p.with(parts).parts)
		} else if json.Valid(data) && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
			t.Skip("an object whose profile cannot be replaced")
		}
		if reply := text(serve(t, data)); strings.Contains(reply, k.Token) {
			t.Errorf("the reply holds the token: %s", reply)
		}
		if sent := k.Standin.WritesSent(); len(sent) > 0 {
			t.Fatalf("sent %v", sent)
		}
	})
}
