package main

import (
	"os"
	"strings"
	"testing"

	"graft/internal/testkit"
)

func TestManualHasEveryLevelOfCommandAndFlag(t *testing.T) {
	page := manualPage(rootCommand())
	for _, want := range []string{`graft review confirm ID`, `\-\-drop\fR NUMBERS`, `\-\-sample\fR[=TASKS]`, `(default 24h0m0s)`} {
		if !strings.Contains(page, want) {
			t.Errorf("the manual lacks %s", want)
		}
	}
}

func TestEveryPartHasTheProgramsVersion(t *testing.T) {
	for file, line := range map[string]string{"hermes/plugin.yaml": "\nversion: ", "emacs/graft.el": "\n;; Version: "} {
		text, err := os.ReadFile(testkit.Repository(file))
		if err != nil || !strings.Contains(string(text), line+version+"\n") {
			t.Errorf("%s is not of version %s: %v", file, version, err)
		}
	}
}
