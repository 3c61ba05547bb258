package hermestest_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/standin/sample"
)

func TestATickMadeWhileGraftIsMissingOutlastsTheBoardsFrame(t *testing.T) {
	s := newScene(t)
	s.agent("graft_publish", object{"spec": object{
		"version": 1, "title": "Launch", "app": "none", "widgets": []object{{"id": "steps", "type": "checklist", "options": []string{"Freeze"}}},
	}})
	s.Pane.ClickText("button", "Board")
	s.Pane.Until(`desktop.inBoard("[data-widget=steps] li")`)
	s.connect(s.profile, map[string]string{"graft_binary": t.TempDir() + "/graft"})
	s.Pane.Exec(`desktop.inBoard("[type=checkbox]", {click: true})`)
	s.Pane.Until(`desktop.inBoard(".graft-not-saved")`)

	s.Pane.Exec(`new Promise(loaded => Object.assign(deep("iframe"), {onload: loaded}).srcdoc += " ").then(() => {})`)
	s.connect(s.profile, nil)
	s.Pane.Until(`desktop.inBoard("li:has(:checked)")`)
	s.Pane.Until(`desktop.inBoard("[data-widget=steps]:not(:has(.graft-not-saved))")`)
	if shown := fmt.Sprint(s.agent("graft_data", object{"feature_id": "launch"}).Raw); !strings.Contains(shown, "done:true") {
		t.Errorf("the tick is not saved: %s", shown)
	}
}

func TestThePaneChoosesDoneColumnsAndRefsAndActsOnce(t *testing.T) {
	s := newScene(t)
	project := fmt.Sprintf(`[data-project="%d"] `, sample.Website)
	s.Pane.ClickText("button", "Done columns")
	s.Pane.ClickText(project+"label", "Review")
	s.Pane.Until(`desktop.calls.some(({body}) => body?.columns?.join() === "Review,Done") && desktop.open === 0`)
	s.Pane.Axe(".graft-pane")
	s.Pane.Screenshots("hermes-done-columns")
	if shown := fmt.Sprint(s.agent("graft_data", object{}).Get("done_columns")); !strings.Contains(shown, "Review") {
		t.Errorf("the agent is told %s", shown)
	}
	s.Pane.ClickText("button", "Done columns")

	s.Pane.Exec(`(input => {
		const files = new DataTransfer();
		files.items.add(new File([%s], "feature.json"));
		input.files = files.files;
		input.dispatchEvent(new Event("change", {bubbles: true}));
	})(deep('[type="file"]'))`, `{"version": 1, "title": "His", "app": "kanboard", "refs": {"he": {"entity": "users", "id": 99, "name": "Nobody"}},
		"queries": [{"id": "q", "from": "open_tasks", "where": "owner == refs.he"}], "widgets": [{"id": "w", "type": "list", "query": "q"}]}`)
	s.Pane.WaitText(".feature-bind", "“Nobody” was not found")
	s.Pane.Screenshots("hermes-import")
	s.Pane.Until(`deep(".feature-bind select").selectedIndex = 1`)
	s.Pane.ClickText(".feature-bind button", "Import")
	s.Pane.DoubleClick(`[aria-label="Hide: His"]`, `shownAll("button", "Show").length > 1`)
	if sent := s.count(`desktop.calls.filter(({body}) => body?.op === "hide").length`); sent != 1 {
		t.Errorf("a double click on Hide sent %d requests", sent)
	}
}
