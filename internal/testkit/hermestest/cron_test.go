package hermestest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/setup"
	"graft/internal/testkit/hermestest"
)

// This follows the recipe in docs/hermes.md.
func TestARealHermesRunsTickAsACronJobWithNoModel(t *testing.T) {
	hermes, k, binary := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t)
	hermes.Connect(binary, k.Client, nil)
	hermes.Model.Script(func(hermestest.Chat) hermestest.Answer {
		t.Error("the model was asked")
		return hermestest.Answer{}
	})
	spec := releaseRoom(t)
	spec["queries"] = append(spec["queries"].([]any), object{"id": "watched", "from": "open_tasks", "where": "overdue"})
	spec["watches"] = []object{{"id": "late", "title": "Newly overdue", "query": "watched"}}
	hermes.Tool("graft_publish", object{"spec": spec})

	home := setup.PluginHome(hermes.Home)
	connect := exec.Command(binary, "connect")
	connect.Env, connect.Stdin = []string{"GRAFT_HOME=" + home}, strings.NewReader(k.URL+"\n"+k.User+"\n"+k.Token+"\n")
	if output, err := connect.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	scripts := filepath.Join(hermes.Home, "scripts")
	script := fmt.Sprintf("GRAFT_HOME=%q exec %q tick --refresh\n", home, binary)
	if os.MkdirAll(scripts, 0o700) != nil || os.WriteFile(filepath.Join(scripts, "graft-tick.sh"), []byte(script), 0o600) != nil {
		t.Fatal("the script cannot be written")
	}
	created := hermes.Run("cron", "create", "every 5m", "--name", "graft", "--no-agent", "--script", "graft-tick.sh", "--deliver", "local")
	job := regexp.MustCompile(`job: (\w+)`).FindStringSubmatch(created + " job: none")[1]

	// run has the job run now, and gives the record that Hermes keeps of it.
	run := func() string {
		output := filepath.Join(hermes.Home, "cron", "output", job)
		_ = os.RemoveAll(output) // a record that is left fails the count below
		printed := hermes.Run("cron", "run", job) + hermes.Run("cron", "tick")
		records, _ := filepath.Glob(filepath.Join(output, "*.md"))
		if len(records) != 1 {
			t.Fatalf("the job left %q after:\n%s%s", records, created, printed)
		}
		record, _ := os.ReadFile(records[0])
		return string(record)
	}
	if record := run(); !strings.Contains(record, "silent") {
		t.Errorf("with no news:\n%s", record)
	}
	addOverdueTask(k, "Late through cron")
	if record := run(); !strings.Contains(record, "no_agent") || !regexp.MustCompile(`Newly overdue: #\d+ Late through cron`).MatchString(record) {
		t.Errorf("with news:\n%s", record)
	}
	if record := run(); !strings.Contains(record, "silent") {
		t.Errorf("after the news:\n%s", record)
	}
}
