package hermes_test

import (
	"context"
	"io"
	"maps"
	"strings"
	"testing"
	"time"

	"graft/internal/testkit/hermestest"
)

func TestTheDutyBoardOnAHomeWrittenByARealHermes(t *testing.T) {
	agent := hermestest.Real(t)
	board := func(later time.Duration) []string {
		now := time.Now().Add(later)
		snapshot := read(t, open(t, agent.Home, func() time.Time { return now })).Snapshot
		if len(snapshot.Gaps) > 0 {
			t.Error(snapshot.Gaps)
		}
		return sections(dutyBoard(t, snapshot, now, nil))
	}
	chat := func(title string, steps ...hermestest.Step) {
		agent.Model.Title(title)
		agent.Model.Script(steps...)
		agent.Run("-z", title)
	}
	chat("Report", hermestest.Say("Here it is."))
	chat("Tests", hermestest.Say("They pass."))
	chat("Deploy", hermestest.Say("Staging or production?"))
	agent.Run("cron", "create", "every 1h", "Say hello", "--name", "Hourly")
	agent.Run("cron", "create", "every 1d", "Say good night", "--name", "Nightly")
	agent.Run("cron", "pause", "Nightly")
	chat("Watch", hermestest.Say("I'll report back when the build ends."))

	// A first turn holds no lease, and a later one does. Both are killed while the model thinks.
	interrupt := func(typed, running string, args ...string) {
		ctx, kill := context.WithCancel(t.Context())
		defer kill()
		agent.Model.Script(func(hermestest.Chat) hermestest.Answer {
			defer kill()
			// A title comes from a request of its own.
			deadline := time.Now().Add(time.Minute)
			for !strings.Contains(only(board(0), "running")[0], running) && time.Now().Before(deadline) {
				time.Sleep(50 * time.Millisecond)
			}
			return hermestest.Answer{Withheld: true}
		})
		command := agent.Command(ctx, args...)
		command.Stdin = io.MultiReader(strings.NewReader(typed), silence{ctx})
		output, _ := command.CombinedOutput()
		if ctx.Err() == nil {
			t.Fatalf("Hermes never asked the model:\n%s", output)
		}
	}
	interrupt("/goal Keep the build green\r", "Tests", "chat", "-c", "Tests")
	agent.Model.Title("Build")
	interrupt("", "Build", "-z", "Build")
	chat("Serve", hermestest.Call("terminal", map[string]any{"command": "sleep 5", "background": true}), hermestest.Say("Started."))

	before := contents(t, agent.Home)
	expect(t, only(board(0), "waiting", "unanswered", "running", "troubled", "upcoming", "paused", "goals", "finished"),
		"waiting: Deploy/warning", "unanswered:", "running: Tests/info, Build/info",
		"troubled:", "upcoming: Hourly", "paused: Nightly/muted", "goals: Keep the build green", "finished: Serve, Report")
	expect(t, only(board(0), "promises"), "promises: Watch/danger")
	expect(t, only(board(11*time.Minute), "unanswered", "running"), "unanswered: Tests/danger", "running: Build/warning")
	later := board(2 * time.Hour)
	expect(t, only(later, "unanswered", "running", "troubled"), "unanswered: Build/danger, Tests/danger", "running:", "troubled: Hourly/warning")
	if background := only(later, "background")[0]; !strings.HasPrefix(background, "background: sleep 5/") {
		t.Error(background)
	}
	if !maps.Equal(before, contents(t, agent.Home)) {
		t.Error("the home changed")
	}
}

// silence is a keyboard at which nobody types.
type silence struct{ context.Context }

func (s silence) Read([]byte) (int, error) {
	<-s.Done()
	return 0, io.EOF
}
