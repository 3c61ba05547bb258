package hermestest_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestADraftedSourceIsGrantedInDesktopsPane(t *testing.T) {
	s := newScene(t)
	file := filepath.Join(t.TempDir(), "rates.csv")
	if err := os.WriteFile(file, []byte("Name,Since\nAnn,01/02/2027\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.agent("graft_manage", object{"action": "draft_source", "source": "rates", "manifest": object{"file": file}})
	s.Pane.ClickText("button", "Sources")
	s.Pane.WaitText("[data-draft=rates]", file)
	s.Pane.Set("[data-draft] [name=dates]", "31/12/2027")
	s.Pane.Screenshot("desktop-source")
	s.Pane.Click("[data-draft] [type=submit]")
	s.Pane.Click("[data-source=rates] summary")
	s.Pane.WaitText("[data-source=rates]", "since: date")
}
