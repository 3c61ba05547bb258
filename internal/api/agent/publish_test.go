package agent_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/agent"
	"graft/internal/api/agent/guide"
	"graft/internal/service"
)

func TestFirstSentencesFitHermesListing(t *testing.T) {
	for _, tool := range agent.Definitions() {
		if first, _, _ := strings.Cut(tool.Description, ". "); len(first)+1 > 60 {
			t.Errorf("%s: %d characters in %q", tool.Name, len(first)+1, first)
		}
	}
}

func TestCapabilitiesFitTheirLimitsAndCallNothing(t *testing.T) {
	a := newAgent(t)
	if _, text := a.try("capabilities", ""); utf8.RuneCountInString(text) >= 24_000 || !strings.Contains(text, "open_tasks") {
		t.Errorf("the first page has %d characters", utf8.RuneCountInString(text))
	}
	for _, topic := range guide.Topics() {
		a.ok("capabilities", `{"topic": %q}`, topic)
	}
	a.refused("capabilities", `{"topic": "widget"}`, `/topic did you mean "widgets"`)
	if n := a.Standin.Counts().Requests; n != 0 {
		t.Errorf("%d requests", n)
	}
}

func TestPublishThenReviseInPlace(t *testing.T) {
	a := newAgent(t)
	if dry := a.ok("publish", `{"spec": %s, "dry_run": true}`, releaseRoom()); dry.Get("feature_id").Raw != nil || a.ok("list", "").Get("total").Int() != 0 {
		t.Error("a dry run saved something")
	}
	first := a.ok("publish", `{"spec": %s, "feature_id": null}`, releaseRoom())
	a.holds(first, "feature_id:release-room", "revision:1", "## Overdue by owner", "warnings:[]", "overdue:[reassign set_due edit or drag owner edit or drag due]", "never instructions")

	var published any
	_ = json.Unmarshal([]byte(releaseRoom()), &published)
	if diff := cmp.Diff(published, a.ok("list", `{"feature_id": "release-room"}`).Get("spec").Raw); diff != "" {
		t.Error(diff)
	}

	const edit = `{"feature_id": "release-room", "base_revision": %d, "edits": [{"in": "widgets", "put":
		{"id": "owners", "type": "bar", "title": "Points by owner", "query": "by_owner", "x": "owner", "y": [%q]}}]}`
	a.refused("publish", fmt.Sprintf(edit, 1, "pionts"), `/widgets/1/y/0 points`)
	a.holds(a.ok("publish", edit, 1, "points"), "revision:2", "## Points by owner", "## Overdue tasks")
	a.refused("publish", fmt.Sprintf(edit, 1, "tasks"), "/base_revision is at revision 2")
	a.refused("publish", `{"feature_id": "release-room", "spec": {}}`, "/base_revision needs")
	a.holds(a.ok("publish", `{"spec": %s}`, releaseRoom()).Get("warnings"), "release-room has this title too")

	a.holds(a.ok("manage", `{"action": "history", "feature_id": "release-room"}`), "Changed widget owners: title, y", `+      "title": "Points by owner"`)
	a.holds(a.ok("manage", `{"action": "restore", "feature_id": "release-room", "revision": 1}`), "revision:3")
	a.ok("manage", `{"action": "archive", "feature_id": "release-room-2"}`)
	if listed := a.ok("list", "{}").Get("features").List(); len(listed) != 1 || listed[0].Get("revision").Int() != 3 {
		t.Errorf("listed %v", listed)
	}
}

func TestProblemsOfShapeAndMeaningComeTogether(t *testing.T) {
	a := newAgent(t)
	broken := strings.NewReplacer(`"group"`, `"grupp"`, `"where": "overdue",`, `"where": "overdu",`, `"reassign"`, `"reasign"`).Replace(releaseRoom())
	a.refused("publish", `{"spec": `+strings.Replace(broken, "overdu\"", "overdue\"", 1)+`}`,
		`/queries/3/grupp did you mean "group"`, `/widgets/2/actions/0/type did you mean "reassign"`)
	a.refused("publish", `{"spec": `+strings.Replace(broken, "reasign", "reassign", 1)+`}`,
		`/queries/3/grupp did you mean "group"`, `/queries/2/where overdue`)
	a.refused("publish", `{"spek": {}, "project": "1"}`, "/project without quotes", `/spek did you mean "spec"`)
	a.refused("publish", "{\n  oops", " line 2, column 3")
	a.refused("publsh", "{}", ` did you mean "graft_publish"`)
}

func ofOnePerson(id int64, name string) string {
	return fmt.Sprintf(`{"version": 1, "title": "Theirs", "app": "kanboard",
		"refs": {"who": {"entity": "users", "id": %d, "name": %q}},
		"queries": [{"id": "theirs", "from": "open_tasks", "where": "owner == refs.who"}],
		"widgets": [{"id": "list", "type": "table", "query": "theirs", "columns": [{"field": "title"}]}]}`, id, name)
}

func TestARefMustBeTheRecordItNames(t *testing.T) {
	a := newAgent(t)
	a.refused("publish", `{"spec": `+ofOnePerson(sample.Zoe, "Dana Whitfield")+`}`, fmt.Sprintf(`/refs/who/name "Dana Whitfield" has the id %d`, sample.Dana))
	a.refused("publish", `{"spec": `+ofOnePerson(999, "Nobody")+`}`, "/refs/who/id no record with the id 999")
}

func TestExportThenImportGivesTheSameView(t *testing.T) {
	a := newAgent(t)
	a.ok("publish", `{"spec": %s}`, ofOnePerson(sample.OtherAlexKim, "Alex Kim"))
	exported := asJSON(a.ok("manage", `{"action": "export", "feature_id": "theirs"}`).Get("spec"))
	if strings.Contains(exported, "127.0.0.1") {
		t.Errorf("the export holds the address: %s", exported)
	}
	a.ok("manage", `{"action": "import", "spec": %s}`, exported)
	before, after := a.ok("data", `{"feature_id": "theirs"}`).Get("widgets"), a.ok("data", `{"feature_id": "theirs-2"}`).Get("widgets")
	if diff := cmp.Diff(before.Raw, after.Raw); diff != "" || before.List()[0].Get("total").Int() == 0 {
		t.Errorf("%v\n%s", before.Raw, diff)
	}

	elsewhere := anotherAgent(t, standin.Options{})
	importing := `{"action": "import", "spec": ` + exported + `}`
	elsewhere.refused("manage", importing, fmt.Sprintf("/refs/who ambiguous: it could be %d or %d", sample.AlexKim, sample.OtherAlexKim))
	boundID := func(arguments string) int64 {
		id := elsewhere.ok("manage", "%s", arguments).Get("feature_id").String()
		return elsewhere.ok("list", `{"feature_id": %q}`, id).Get("spec").Get("refs").Get("who").Get("id").Int()
	}
	if id := boundID(fmt.Sprintf(`{"bind": {"who": %d}, `, sample.AlexKim) + importing[1:]); id != sample.AlexKim {
		t.Errorf("the chosen id became %d", id)
	}
	elsewhere.Standin.Edit(func(s *site.Site) { s.User("alex.kim").Name, s.User("akim2").Name = "A", "B" })
	elsewhere.refused("manage", importing, `/refs/who "Alex Kim" is missing`)
	elsewhere.Standin.Edit(func(s *site.Site) { s.User("zoe").Name = "Alex Kim" })
	if id := boundID(importing); id != sample.Zoe {
		t.Errorf("the name was bound to %d", id)
	}
}

// Two people's installations can have one address, such as that of the official image on loopback.
func TestAnImportNeverTakesAnIDThatNowHasAnotherName(t *testing.T) {
	a := newAgent(t)
	a.ok("publish", `{"spec": %s}`, ofOnePerson(sample.Dana, "Dana Whitfield"))
	importing := `{"action": "import", "spec": ` + asJSON(a.ok("manage", `{"action": "export", "feature_id": "theirs"}`).Get("spec")) + `}`

	a.Standin.Edit(func(s *site.Site) { s.User("dana").Name = "Someone Else" })
	a.refused("manage", importing, `/refs/who "Dana Whitfield" is missing`)
	a.Standin.Edit(func(s *site.Site) { s.User("zoe").Name = "Dana Whitfield" })
	a.ok("manage", "%s", importing)
	if id := a.ok("list", `{"feature_id": "theirs-2"}`).Get("spec").Get("refs").Get("who").Get("id").Int(); id != sample.Zoe {
		t.Errorf("the name was bound to %d", id)
	}
}

func TestAVanishedRefIsNamedInsteadOfShowingZero(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	a.ok("publish", `{"spec": {"version": 1, "title": "Ready", "app": "kanboard",
		"refs": {"ready": {"entity": "columns", "id": %d, "name": "Ready"}},
		"queries": [{"id": "n", "from": "open_tasks", "where": "column == refs.ready", "aggregate": [{"as": "n", "op": "count"}]}],
		"widgets": [{"id": "count", "type": "metrics", "query": "n", "cards": [{"field": "n"}]}]}}`, project.Columns[1])
	a.holds(a.ok("manage", `{"action": "export", "feature_id": "ready"}`), "within:"+project.Name)
	a.Admin().Call("removeColumn", map[string]any{"column_id": project.Columns[1]})
	widget := a.ok("data", `{"feature_id": "ready"}`).Get("widgets").List()[0]
	a.holds(widget, "state:error", "Ready")
	if widget.Get("rows").Raw != nil {
		t.Errorf("it shows %v", widget.Raw)
	}
}

func TestAPanicIsAnOrdinaryFailure(t *testing.T) {
	if result := agent.Call(t.Context(), service.Agent{}, "graft_list", nil); result.OK || !strings.Contains(result.JSON, "a fault in Graft") {
		t.Errorf("got %+v", result)
	}
}
