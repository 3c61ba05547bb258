package hermestest_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"graft/internal/testkit"
)

func TestTheDutyBoardIsAPageOfDesktop(t *testing.T) {
	s := newScene(t)
	s.connect(s.profile, map[string]string{"read_hermes": "true"})
	schema, err := os.ReadFile(testkit.Repository("connectors/hermes/testdata/state.sql"))
	if err != nil {
		t.Fatal(err)
	}
	state, err := sql.Open("sqlite", filepath.Join(s.profile.Home, "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer state.Close()
	write := func(statements string) {
		if _, err := state.Exec(statements); err != nil {
			t.Fatal(err)
		}
	}
	write(string(schema) + `
		INSERT INTO sessions (id, title, source, thread_id, origin_json, started_at, last_activity_description) VALUES
			('a', 'Deploy the site', 'discord', '30', '{"guild_id": "10"}', unixepoch() - 900, NULL),
			('b', 'Fix the build', 'cli', NULL, NULL, unixepoch() - 900, 'running the tests');
		INSERT INTO messages (session_id, role, content, timestamp) VALUES
			('a', 'assistant', 'Staging or production?', unixepoch() - 300), ('b', 'user', 'Fix it', unixepoch() - 900)`)
	const waiting = `[data-widget="waiting"] `
	shows := func(selector, text string) {
		s.Pane.Until(`desktop.inBoard(%s).then(found => found.includes(%s))`, selector, text)
	}
	click := func(selector string) { s.Pane.Until(`desktop.inBoard(%s, {click: true})`, selector) }

	s.Pane.ClickText("button", "Templates")
	s.Pane.ClickText("nav button", "Hermes")
	s.Pane.Click(`[data-template="duty-board"] button`)
	s.Pane.ClickText(`[data-template="duty-board"] button`, "View")
	shows(waiting+"li", "Staging or production?")
	shows(`[data-widget="running"] li`, "Quiet")
	s.Pane.Screenshot("hermes-board")
	s.Pane.Exec(`document.documentElement.style.colorScheme = "dark"`) // as Hermes sets its theme
	s.Pane.Until(`desktop.inBoard(".owner-header", {style: "backgroundColor"}).then(colour => /^rgb\(\d\d, /.test(colour))`)
	s.Pane.Screenshot("hermes-board-dark")
	click(waiting + "a")
	s.Pane.Until(`desktop.opened[0] === "https://discord.com/channels/10/30"`)
	click(waiting + `a[href^="discord:"]`)
	s.Pane.Until(`desktop.opened[1] === desktop.opened[0]`) // Hermes opens only web addresses

	click(waiting + ".graft-seen")
	shows(waiting, "Nothing is waiting on you.1 seen row is hidden.")
	click(waiting + ".graft-seen-line button")
	click(waiting + ".graft-seen:enabled")
	shows(waiting, "1 seen row is hidden.")
	write(`INSERT INTO messages (session_id, role, content, timestamp) VALUES ('a', 'assistant', 'Or both?', unixepoch())`)
	shows(waiting+"li", "Or both?")

	s.Pane.Until(`desktop.inBoard("nav", {tell: {id: -1, request: {op: "confirm"}}})`)
	if s.count(`desktop.calls.filter(({body}) => body?.op === "confirm").length`) != 0 {
		t.Error("the board's frame could ask for a confirmation")
	}
}
