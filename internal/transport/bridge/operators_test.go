package bridge_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/setup"
	"graft/internal/testkit"
)

const operatorsOnly = "Only an operator"

func (p profile) withSettings(more map[string]string) profile {
	settings := maps.Clone(p.parts["settings"].(map[string]string))
	maps.Copy(settings, more)
	return p.with(object{"settings": settings})
}

func (p profile) signedIn(user, operators string) profile {
	return p.withSettings(map[string]string{"operators": operators}).with(object{"user": user})
}

func TestOnlyAListedOperatorConfirms(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.Client)
	_, confirm := pendingReview(p, k)
	for _, c := range [][2]string{
		{"basic:dana", ""}, {"basic:bo", "basic:dana"}, {"basic:dana", "dana"}, {"basic:dana", "nous:dana"},
		{"basic:dan", "basic:dana"}, {"basic:dana", "*"}, {"unknown", "unknown"},
	} {
		wantText(t, p.signedIn(c[0], c[1]).owner(confirm).Get("error"), operatorsOnly)
	}
	wantText(t, p.signedIn("basic:dana", "nous:7, basic:dana ").owner(confirm).Get("review").Get("state"), "queued")
}

// ownerOps finds every operation of the protocol, so that a new one is tried too.
func ownerOps(t *testing.T) (ops []string) {
	folder := testkit.Repository("internal/api/owner")
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		source, _ := os.ReadFile(folder + "/" + file.Name())
		for _, found := range regexp.MustCompile(`Op = "(\w+)"`).FindAllSubmatch(source, -1) {
			ops = append(ops, string(found[1]))
		}
	}
	if !slices.Contains(ops, "confirm") {
		t.Fatalf("found only %q", ops)
	}
	return ops
}

func TestAGuestOnlyLooksAndIsNeverGivenADigest(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.Client)
	_, confirm := pendingReview(p, k)
	guest := p.signedIn("basic:bo", "basic:dana")
	var answered []string
	for _, op := range ownerOps(t) {
		reply := guest.owner(object{"op": op, "id": confirm["id"]})
		if strings.Contains(text(reply), confirm["digest"].(string)) {
			t.Errorf("%s gives a guest the digest", op)
		}
		if !strings.Contains(reply.Get("error").String(), operatorsOnly) {
			answered = append(answered, op)
		}
	}
	if got := strings.Join(slices.Sorted(slices.Values(answered)), " "); got != "digest effect inbox overview page review reviews watches" {
		t.Errorf("a guest may ask for %s", got)
	}
	wantText(t, guest.owner(object{"op": "overview"}), `"guest":"basic:bo"`)
	wantText(t, guest.owner(object{"op": "review", "id": confirm["id"]}), `"next":[]`)

	for _, part := range []object{{"seen": []int{1}}, {"enter": object{}}, {"answer": object{}}, {"archive": object{}}} {
		for _, request := range []object{{"page": part}, {"chat": part}, {"owner": object{"op": "page", "page": part}}} {
			wantText(t, guest.send(request), operatorsOnly)
		}
	}
	wantText(t, guest.send(object{"check": true}), operatorsOnly)
	wantText(t, guest.send(object{"tick": true}), operatorsOnly)
	wantText(t, guest.send(object{"page": object{"language": "de"}}), "messages")
}

func TestTheDutyBoardsWatchesTellOfWhatIsNewAndWithholdOthersText(t *testing.T) {
	p := newProfile(t, &kanboardtest.Client{}).withSettings(map[string]string{"read_hermes": "true", "hermes_owner": "discord:1"})
	p.owner(object{"op": "add_template", "id": "duty-board"})
	p.send(object{"tick": true})
	cron := p.parts["profile"].(string) + "/cron"
	jobs := `{"jobs": [{"id": "a", "name": "Backup", "last_error": "disk full"},
		{"id": "b", "name": "SECRET", "last_error": "SECRET", "origin": {"platform": "discord", "user_id": "2"}}]}`
	if err := os.Mkdir(cron, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(cron+"/jobs.json", []byte(jobs), 0o600); err != nil {
		t.Fatal(err)
	}

	// A cron job runs `graft tick` in the plugin's home, and has none of the plugin's settings.
	t.Setenv("GRAFT_HOME", p.home())
	options, err := setup.FromEnvironment()
	if err != nil {
		t.Fatal(err)
	}
	graft, err := setup.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer graft.Close()
	if err := graft.RunPass(t.Context()); err != nil {
		t.Fatal(err)
	}
	inbox := p.owner(object{"op": "inbox", "inbox": object{"limit": 10}})
	wantText(t, inbox, "Backup")
	wantText(t, inbox, "(withheld)")
	if strings.Contains(text(inbox), "SECRET") {
		t.Errorf("a notice holds someone else's text: %s", text(inbox))
	}
}
