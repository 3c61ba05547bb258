package hermestest_test

import (
	"testing"

	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
)

func TestThePaneKeepsDropsCancelsUndoesAndChecks(t *testing.T) {
	s := newScene(t)
	project := s.k.NewProject()
	var changes []object
	for _, title := range []string{"Write the notes", "Tag the release", "Tell <b>support</b>"} {
		changes = append(changes, object{"task": project.AddTask(title, nil), "action": "reassign", "owner": sample.Zoe})
	}
	s.k.Standin.ResetLog()
	propose := func(reason string) { s.agent("graft_propose", object{"changes": changes, "reason": reason}) }
	setWait := func(label string) {
		s.Pane.ClickText(".segments button", "Reviews")
		s.Pane.Set(".review-wait select", label)
		s.Pane.Until(`desktop.open === 0 && deep(".review-wait :checked").text === %s`, label)
	}

	setWait("8 seconds")
	propose("The first")
	s.Pane.WaitText(".review", "Tell <b>support</b>")
	propose("The second")
	s.Pane.WaitText("button", "1 more review")
	s.Pane.WaitText("blockquote", "The first")
	s.Pane.Click(`[name="confirm"]`)
	s.Pane.ClickText(`[name="stop"]`, "Cancel")
	s.Pane.Wait(`.review[data-state="rejected"]`)
	s.wantWrites(0)

	s.Pane.ClickText("button", "Back")
	setWait("None")
	s.Pane.Click(".review-list button")
	s.Pane.Click(`[aria-label*="Tag the release"]`)
	s.Pane.Screenshots("hermes-bulk")
	s.k.Standin.FailNextWrite(standin.Fault{Kind: standin.LandLate})
	s.Pane.ClickText(`[name="confirm"]`, "Confirm 2 changes")
	s.Pane.Wait(`[name="check"]`)
	s.Pane.Screenshots("hermes-receipt")
	if _, err := s.k.Standin.LandLateWrites(); err != nil {
		t.Fatal(err)
	}
	s.Pane.Click(`[name="check"]`)
	s.Pane.WaitText(".review-bar", "2 of 2 changes applied. You left out 1 change.")
	s.wantWrites(2)

	s.Pane.ClickText("button", "Back")
	s.Pane.ClickText(".segments button", "History")
	s.Pane.Type(`input[type="search"]`, "second")
	s.Pane.Until(`shownAll(".review-list button").length === 1`)
	s.Pane.Click(".review-list button")
	s.Pane.Click(`[aria-label^="Undo"][aria-label*="Write the notes"]`)
	s.Pane.Wait(`.review[data-state="pending"]`)
	s.Pane.Click(`[name="confirm"]`)
	s.Pane.Wait(`.review[data-state="applied"]`)
	for i, want := range []int64{0, 0, sample.Zoe} {
		if got := s.k.Task(changes[i]["task"].(int64)).Get("owner_id").Int(); got != want {
			t.Errorf("task %d has the owner %d, want %d", i, got, want)
		}
	}
}

func TestThePaneManagesFeatures(t *testing.T) {
	s := newScene(t)
	press := func(label string) { s.Pane.ClickText(`[data-feature="release-room"] button`, label) }
	s.Pane.ClickText("button", "Templates")
	s.Pane.Click(`[data-template="release-room"] button`)
	s.Pane.WaitText(`[data-template="release-room"]`, "Added")
	s.Pane.ClickText(".segments button", "Features")
	s.agent("graft_publish", object{"spec": object{
		"version": 1, "title": "Launch", "app": "none", "widgets": []object{{"id": "notes", "type": "notes"}},
	}})
	s.Pane.Click(`[aria-label="Move down: Release room"][aria-disabled="false"]`)
	s.Pane.Wait(`li:last-child:not(:first-child)[data-feature="release-room"]`)

	press("Change this…")
	s.Pane.Type(`[data-feature] textarea`, "Add a pie\r")
	s.Pane.Until(`desktop.chat.join() === "Revise the Graft feature release-room: Add a pie"`)
	s.Pane.ClickText("dialog button", "Close")
	s.Pane.Axe(".graft-pane")
	s.Pane.Screenshots("hermes-features")
	press("Rename")
	s.Pane.Type(`[aria-label="Title"]`, "War room\r")
	s.Pane.WaitText("h3", "War room")
	press("Revisions")
	s.Pane.Wait(`[aria-label="Restore revision 1"]`)
	s.Pane.Axe(".graft-pane")
	s.Pane.Screenshots("hermes-revisions")
	s.Pane.Click(`[aria-label="Restore revision 1"]`)
	s.Pane.WaitText("h2", "Release room")
	s.Pane.ClickText("button", "All features")
	press("Hide")
	s.Pane.WaitText("h3", "Hidden")

	s.Pane.Exec(`URL.createObjectURL = (blob) => { window.exported = blob; return "#" }; HTMLAnchorElement.prototype.click = () => {}`)
	press("Export")
	s.Pane.Until(`window.exported`)
	press("Archive")
	s.Pane.WaitText("summary", "Archived (1)")
	choose := `(input => {
		const files = new DataTransfer();
		files.items.add(new File([%s || exported], "feature.json"));
		input.files = files.files;
		input.dispatchEvent(new Event("change", {bubbles: true}));
	})(deep('[type="file"]'))`
	s.Pane.Exec(choose, "{\n  broken")
	s.Pane.WaitText(`[role="alert"]`, "line 2")
	s.Pane.Exec(choose, "")
	s.Pane.WaitText(`[role="status"]`, "Imported “Release room”")
}

func TestAMissingSettingOrProgramSaysWhatToDo(t *testing.T) {
	s := newScene(t)
	s.connect(s.profile, map[string]string{"kanboard_user": ""})
	s.Pane.Reload()
	s.Pane.WaitText(".graft-pane", "set its username")
	s.Pane.Screenshots("hermes-unconnected")
	s.connect(s.profile, map[string]string{"kanboard_user": "nobody"})
	s.Pane.Reload()
	s.Pane.ClickText("button", "Show in the Browser")
	s.Pane.ClickText("button", "Try the connection once more")
	s.Pane.Until(`desktop.calls.some(({path}) => path === "/check") && !deep("button:disabled")`)
	if refused := s.k.Standin.Counts().Unauthorized; refused != 2 {
		t.Errorf("Kanboard saw %d failed logins", refused)
	}
	s.Pane.Screenshot("hermes-refused")
	s.Pane.Go(s.Address + "?locale=ar")
	s.Pane.Wait(`.graft-pane[lang="ar"][dir="rtl"]`)
	s.Pane.Screenshot("hermes-arabic")
	s.connect(s.profile, map[string]string{"graft_binary": t.TempDir() + "/graft"})
	s.Pane.Reload()
	s.Pane.WaitText(`[role="alert"]`, "go install")
}
