package agent_test

import (
	"regexp"
	"testing"

	"graft/internal/api/agent"
)

func TestTheFirstPageNamesEveryArgumentOfEveryTool(t *testing.T) {
	page := newAgent(t).ok("capabilities", "").Get("text").Raw.(string)
	for _, tool := range agent.Definitions() {
		for name := range tool.Parameters.Properties.KeysFromOldest() {
			if !regexp.MustCompile(`(?m)^- ` + tool.Name + ` .*\b` + name + `\b`).MatchString(page) {
				t.Errorf("%s lacks %s", tool.Name, name)
			}
		}
	}
}
