package web

import (
	"fmt"
	"html"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/pkg/browser"
)

// launchTime is how long a browser has to report a failure. One that was not running yet never returns.
const launchTime = 2 * time.Second

// Open shows every page in the default browser, the main app last so that it is in front.
func (l Links) Open(home string) error {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	// Other users of the machine can read a command line, so the pane's secret goes by way of a private file.
	redirect := filepath.Join(home, "open-pane.html")
	document := fmt.Sprintf(`<!doctype html><meta http-equiv="refresh" content="0;url=%s"><title>Graft</title>`, html.EscapeString(l.Pane))
	if err := atomic.WriteFile(redirect, strings.NewReader(document)); err != nil {
		return err
	}
	err := launch(browser.OpenFile, redirect)
	for _, app := range slices.Backward(l.Apps) {
		if err == nil {
			err = launch(browser.OpenURL, app.Address)
		}
	}
	return err
}

func launch(open func(string) error, target string) error {
	done := make(chan error, 1)
	go func() { done <- open(target) }()
	select {
	case err := <-done:
		return err
	case <-time.After(launchTime):
		return nil
	}
}
