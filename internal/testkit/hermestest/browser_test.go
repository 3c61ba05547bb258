package hermestest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
)

func TestFromARequestToAWrite(t *testing.T) {
	s := newScene(t)
	s.Pane.Type("textarea", "Overdue work by owner\r")
	s.Pane.Until(`desktop.chat.join() === "With Graft: Overdue work by owner"`)
	if s.count(`desktop.browser.calls`) != 0 {
		t.Error("a script ran before any click")
	}

	task := s.proposeFromThePage()
	s.k.Standin.ResetLog()
	s.Pane.WaitText(".review-edits", "None")
	s.Pane.WaitText(".review-edits ins", "Zo")
	s.Browser.Wait(`[data-state="pending"]`)
	s.Pane.Axe(".graft-pane")
	s.Pane.Screenshots("hermes-review")
	s.Browser.Screenshot("hermes-browser")
	s.wantWrites(0)

	s.Pane.Click(`[name="confirm"]`)
	s.Pane.Wait(`.review[data-state="applied"]`)
	s.Browser.Wait(`[data-state="applied"]`)
	s.wantWrites(1)
	if owner := s.k.Task(task).Get("owner_id").Int(); owner != sample.Zoe {
		t.Errorf("the owner is %d", owner)
	}

	before := s.count(`desktop.browser.injections`)
	s.Browser.Reload()
	s.Browser.WaitText(`[data-widget="overdue"] tbody tr:first-child`, "Zo")
	if after := s.count(`desktop.browser.injections`); before != 1 || after != 2 {
		t.Errorf("two page loads had %d injections, then %d", before, after)
	}

	s.Pane.Exec(`desktop.disable()`)
	s.Browser.Until(`!window.__graft && !document.querySelector("graft-slot")`)
	s.wantNoMoreScripts()
	if left := s.count(`[desktop.events, ...Object.values(desktop.host.state)].reduce((sum, atom) => sum + atom.listeners.size, 0)`); left != 0 {
		t.Errorf("%d listeners outlive the plugin", left)
	}
}

func TestNoScriptRunsWithoutAReachableBrowserAndConsent(t *testing.T) {
	s := newScene(t)
	s.Browser.Go(s.k.URL + "/")
	s.Pane.Exec(`desktop.browser.docked = false`)
	s.Pane.ClickText("button", "Show in the Browser")
	s.Pane.WaitText(`[data-status="closed"]`, "popped out")

	s.Pane.Exec(`Object.assign(desktop.browser, {docked: true, answer: null})`)
	s.Pane.ClickText("button", "Show in the Browser")
	s.Pane.Until(`desktop.browser.asked.length === 1`)
	s.wantNoMoreScripts()
	s.Pane.Exec(`desktop.browser.answer = "refuse"`)
	s.Pane.Wait(`[data-status="refused"]`)
	s.wantNoMoreScripts()
	if browsertest.Eval[bool](s.Browser, `"__graft" in window`) {
		t.Error("the renderer is in the page")
	}

	s.Pane.Go(s.Address + "?old")
	s.Pane.WaitText(`[data-status="old"]`, "too old")
	s.Pane.Type("textarea", "Anything\r")
	s.Pane.WaitText(`[role="alert"]`, "No chat took the request")
}

func TestOnAnotherSiteTheControllerStopsAndGivesNothingAway(t *testing.T) {
	s := newScene(t)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script>
			touched = 0; Object.defineProperty(window, "__graft", {get() { touched++ }, set() { touched++ }})</script>`)
	}))
	defer other.Close()
	s.Browser.Go(s.k.URL + "/")
	s.Pane.ClickText("button", "Show in the Browser")
	s.Pane.WaitText(`[data-status="none"]`, "Log in")
	s.LogIn(s.k)
	s.Pane.Wait(`[data-status="configured"]`)

	s.Browser.Go(other.URL)
	s.Pane.WaitText(`[data-status="elsewhere"]`, s.k.URL)
	s.wantNoMoreScripts()
	s.Pane.ClickText("button", "Show in the Browser")
	s.Pane.Wait(`[data-status="elsewhere"]`)
	asked := browsertest.Eval[[]string](s.Pane, `desktop.browser.asked`)
	if touched := browsertest.Eval[int](s.Browser, `touched`); touched != 0 || !slices.Equal(asked, []string{s.k.URL, other.URL}) {
		t.Errorf("the other site was touched %d times, and consent asked for %q", touched, asked)
	}
}

func TestAProfileSwitchDropsOpenRepliesAndThePageIsRestoredWithinTheLease(t *testing.T) {
	s := newScene(t)
	s.connect(s.profile.Named("work"), nil)
	s.showReleaseRoom()
	s.Pane.Wait(`[data-feature="release-room"]`)

	s.Pane.Exec(`desktop.holding = "default"`)
	s.Browser.Click(`[data-widget="overdue"] th button`)
	s.Pane.Until(`desktop.held > 0`)
	s.Pane.Exec(`desktop.host.state.profile.set("work")`)
	s.Pane.WaitText(".graft-pane", "No features yet")
	s.Pane.Exec(`desktop.holding = false`)
	s.Pane.Until(`desktop.held === 0`)
	s.wantNoMoreScripts()
	if shown := s.Pane.Texts(`[data-feature]`); len(shown) > 0 {
		t.Errorf("the work profile shows %q", shown)
	}

	s.Browser.Until(`!window.__graft && !document.querySelector("graft-slot") && !shownAll("a", "Release room").length`)
	s.Browser.Wait("#dashboard .sidebar-content")
	if relayed := s.count(`desktop.calls.filter(({path, profile}) => path === "/page" && profile === "work").length`); relayed != 0 {
		t.Errorf("%d of the old page's requests went to the new profile", relayed)
	}
	s.wantIdle(`({profile}) => profile === "work"`)
}

// wantIdle requires a few seconds between the processes that match. A busy machine only makes them rarer.
func (s *scene) wantIdle(matches string) {
	s.t.Helper()
	s.Pane.Until(`desktop.calls.filter(` + matches + `).length >= 3`)
	times := browsertest.Eval[[]float64](s.Pane, `desktop.calls.filter(`+matches+`).map(({at}) => at)`)
	if each := (times[len(times)-1] - times[0]) / float64(len(times)-1); each < 2500 {
		s.t.Errorf("an idle pane starts a process every %.0f ms", each)
	}
}

func TestWithNoFeatureOnScreenKanboardIsNotCalledAndAnotherChatEndsTheWatch(t *testing.T) {
	s := newScene(t)
	s.agent("graft_publish", object{"spec": releaseRoom(t)})
	s.LogIn(s.k)
	s.Attach()
	s.Browser.WaitText("a", "Release room")
	s.Pane.Until(`desktop.calls.some(({body}) => body?.watch) && desktop.open === 0`) // the last request of a page's start
	s.k.Standin.ResetLog()
	s.Pane.Exec(`desktop.calls.length = 0; desktop.host.state.focusedSessionId.set("its first message")`)
	s.wantIdle(`() => true`)
	if calls := s.k.Standin.Calls(); len(calls) > 0 {
		t.Errorf("called %v", calls)
	}

	s.Pane.Wait(`[data-status="configured"]`)
	s.Pane.Exec(`desktop.host.state.focusedSessionId.set("another")`)
	s.Pane.Wait(`[data-status="moved"]`)
	s.wantNoMoreScripts()
}

func TestAForgedOrFloodedQueueConfirmsNothingAndStartsFewProcesses(t *testing.T) {
	s := newScene(t)
	task := addOverdueTask(s.k, "Ship")
	id := s.agent("graft_propose", object{"changes": []object{{"task": task, "action": "close"}}}).Get("review_id").String()
	s.LogIn(s.k)
	s.Pane.Wait(".review")
	s.Pane.ClickText("button", "Back")
	s.Attach()
	s.k.Standin.ResetLog()

	s.Browser.Exec(`
		const confirm = {op: "confirm", id: %s};
		const junk = [null, {requests: 7}, {user: "configured", requests: [null, {id: "1", request: {}}, {id: 1, request: []}]},
			{user: "configured", requests: [{id: 1, request: {language: "x".repeat(3e6)}}]},
			{user: "configured", requests: [confirm, {owner: confirm}, {follow: [confirm.id]}].map((request, id) => ({id: id - 9, request}))}];
		window.answers = [];
		window.rounds = 0;
		const renewLease = __graft.exchange;
		__graft.exchange = async (given) => {
			renewLease([], 0);
			answers.push(...given);
			if (rounds++ < junk.length) return junk[rounds - 1];
			const flooding = answers.some(({id}) => id === -7) && !window.enough;
			return {user: "configured", requests: Array.from({length: flooding ? 5000 : 0}, (_, id) => ({id, request: {}}))};
		}`, id)
	s.Browser.Until(`answers.filter(({error}) => error?.includes("busy")).length > 100 && answers.filter(({id}) => id < 0).length === 3`)
	s.Browser.Exec(`window.enough = true`)

	if leaked := browsertest.Eval[bool](s.Browser, `/digest|overview/.test(JSON.stringify(answers))`); leaked {
		t.Error("the page was told what only the owner may know")
	}
	busiest := s.count(`(calls => Math.max(...calls.map(({at}) => calls.filter(other => other.at >= at && other.at < at + 9000).length)))(
		desktop.calls.filter(({path}) => path === "/page"))`)
	if busiest > 80 {
		t.Errorf("the page started %d processes in nine seconds", busiest)
	}
	s.wantWrites(0)
	if state := s.profile.Tool("graft_reviews", object{"review_id": id}).Get("state").String(); state != "pending" {
		t.Errorf("the review is %q", state)
	}
}
