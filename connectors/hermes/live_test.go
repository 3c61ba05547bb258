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

	// A first turn holds no lease, and a later one does. Both are killed while the model thinks.
	interrupt := func(typed, running string, args ...string) {
		ctx, kill := context.WithCancel(t.Context())
		defer kill()
		agent.Model.Script(func(hermestest.Chat) hermestest.Answer {
			defer kill()
			// A title comes from a request of its own.
			deadline := time.Now().Add(time.Minute)
			for !strings.Contains(board(0)[2], running) && time.Now().Before(deadline) {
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
	expect(t, board(0)[:3], "waiting: Deploy/warning", "unanswered:", "running: Tests/info, Build/info")
	expect(t, board(0)[4:], "troubled:", "upcoming: Hourly", "finished: Serve, Report", "goals: Keep the build green")
	expect(t, board(11 * time.Minute)[1:3], "unanswered: Tests/danger", "running: Build/warning")
	later := board(2 * time.Hour)
	expect(t, []string{later[1], later[2], later[4]}, "unanswered: Build/danger, Tests/danger", "running:", "troubled: Hourly/warning")
	if !strings.HasPrefix(later[3], "background: sleep 5/") {
		t.Error(later[3])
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
