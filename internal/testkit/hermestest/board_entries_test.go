package hermestest_test

import (
	"testing"

	"graft/internal/testkit/browsertest"
)

func TestTheBoardsEntriesSurviveARestartOfDesktop(t *testing.T) {
	s := newScene(t)
	s.agent("graft_publish", object{"spec": object{"version": 1, "title": "Launch", "app": "none", "widgets": []object{
		{"id": "log", "type": "notes"},
		{"id": "steps", "type": "checklist", "options": []string{"Tell support"}},
		{"id": "go", "type": "choice", "options": []string{"Go", "Wait"}},
		{"id": "brief", "type": "form", "inputs": []object{
			{"id": "name", "label": "Name"},
			{"id": "why", "label": "Why", "type": "long_text"},
			{"id": "seats", "label": "Seats", "type": "number"},
			{"id": "day", "label": "Day", "type": "date"},
			{"id": "tier", "label": "Tier", "type": "select", "options": []string{"Free", "Paid"}},
			{"id": "press", "label": "Press", "type": "toggle"},
		}},
	}}})
	enter := func(selector, keys string) {
		s.Pane.Until(`desktop.inBoard(%s, {focus: true, property: "localName"})`, selector)
		s.Pane.Press(keys)
	}
	shows := func(selector, property, want string) {
		s.Pane.Until(`await desktop.inBoard(%s, {property: %s}) === %s`, selector, property, want)
	}
	restart := func(storage any) {
		s.Pane.Reload()
		s.Pane.Exec(`for (const [key, value] of %s) desktop.stored.set(key, value)`, storage)
		s.Pane.ClickText("button", "Board")
	}
	const allSent = `!JSON.stringify([...desktop.stored]).includes("graft:entry:")`

	s.Pane.ClickText("button", "Board")
	enter("[data-widget=log] textarea", "Ship on Monday.")
	enter("[data-widget=steps] [type=checkbox]", " ")
	enter("[data-widget=steps] [type=text]", "Order cake\r")
	enter("[data-widget=go] label:last-of-type input", " ")
	enter("[data-type=text] input", "<b>Blue</b>")
	enter("[data-type=long_text] textarea", "One\rTwo")
	enter("[data-type=number] input", "12,5")
	enter("[data-type=date] input", "03102027")
	enter("[data-type=select] select", "P")
	enter("[data-type=toggle] input", " ")
	s.Pane.Until(`desktop.calls.some(({body}) => body?.entry?.key === "press") && ` + allSent)

	// What is typed while Graft is out of reach waits in Desktop's storage, and is sent after the restart.
	s.Pane.Exec(`window.fetch = () => Promise.reject(new Error("the backend has stopped"))`)
	enter("[data-widget=log] textarea", " Tell legal.")
	s.Pane.Until(`desktop.inBoard("[data-widget=log] [role=alert]").then(text => text.includes("Not saved yet"))`)
	restart(browsertest.Eval[any](s.Pane, `[...desktop.stored]`))
	s.Pane.Until(allSent)

	restart([]any{}) // so that all comes from Graft
	shows("[data-widget=log] textarea", "value", "Ship on Monday. Tell legal.")
	shows("[data-widget=steps] label", "textContent", "Tell support|Order cake")
	shows("label:has(input:checked, + input:checked)", "textContent", "Tell support|Wait|Press")
	shows("[data-widget=brief] :is(input:not([type=checkbox]), textarea, select)", "value", "<b>Blue</b>|One\nTwo|12.5|2027-03-10|Paid")
}
