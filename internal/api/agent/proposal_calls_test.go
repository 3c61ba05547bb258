package agent_test

import (
	"testing"
)

func TestAProposalByQueryReadsEachOfItsTasksOnce(t *testing.T) {
	a := newApprovals(t, "yes", "no", "yes")
	if a.Standin == nil {
		t.Skip("only the stand-in counts calls")
	}
	for _, cache := range []string{"empty", "full"} {
		a.Standin.ResetLog()
		a.propose(`custom["approved"] == "yes"`, `{"action": "close"}`)
		if calls := a.Standin.Counts().ByMethod; calls["getTaskMetadata"] != len(a.tasks) || calls["getMyProjects"] != 1 {
			t.Errorf("with the cache %s: %v", cache, calls)
		}
	}
}
