package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"graft/bench/server"
	"graft/connectors/kanboard"
)

var releaseRoom = string(kanboard.Catalog().Templates["release-room"])

// install is the real binary with a home of its own.
type install struct {
	bench
	// account has the variables that connect it.
	account []string
	home    string
}

func (b bench) install(mode mode) (install, error) {
	readerToken := ""
	if mode == reader {
		readerToken = b.application.token
	}
	return b.installFor("GRAFT_KANBOARD_URL="+b.user.url, "GRAFT_KANBOARD_USER="+b.user.name, "GRAFT_KANBOARD_READER_TOKEN="+readerToken)
}

func (b bench) installFor(account ...string) (install, error) {
	home, err := os.MkdirTemp(b.scratch, "home-")
	return install{bench: b, account: account, home: home}, err
}

func (g install) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, g.binary, args...)
	command.Env = slices.Concat(os.Environ(), g.account, []string{"GRAFT_HOME=" + g.home})
	return command
}

// shown is the output of graft show.
type shown struct {
	Widgets []struct {
		ID   string
		Rows json.RawMessage
	}
}

func (s shown) rows(widget string, rows any) error {
	for _, w := range s.Widgets {
		if w.ID == widget {
			return json.Unmarshal(w.Rows, rows)
		}
	}
	return fmt.Errorf("graft show gave no widget %q", widget)
}

// show times the process from its start to its exit.
func (g install) show(ctx context.Context, blueprint string, flags ...string) (view shown, took time.Duration, err error) {
	file := filepath.Join(g.home, "blueprint.json")
	if err := os.WriteFile(file, []byte(blueprint), 0o600); err != nil {
		return view, 0, err
	}
	var messages bytes.Buffer
	command := g.command(ctx, append([]string{"show", file, "--json", "--now", g.now.Format(time.RFC3339)}, flags...)...)
	command.Stderr = &messages
	started := time.Now()
	output, err := command.Output()
	took = time.Since(started)
	if err != nil {
		return view, 0, fmt.Errorf("graft show: %w: %s", err, &messages)
	}
	err = json.Unmarshal(output, &view)
	return view, took, err
}

// pollEvery is how often a page asks for its views.
const pollEvery = 2 * time.Second

// openView is a feature that has been read and is on screen.
type openView struct {
	*server.Server
	feature string
}

func (g install) open(ctx context.Context, blueprint string) (v openView, err error) {
	v.Server, err = server.Start(g.command(ctx, "serve"))
	if err != nil {
		return v, err
	}
	v.feature, err = v.Save(ctx, blueprint)
	if err == nil {
		err = v.Load(ctx, v.feature)
	}
	if err != nil {
		v.Stop()
	}
	return v, err
}

// poll waits and asks as a page does, and gives the first widget's rows as JSON.
func (v openView) poll(ctx context.Context) (string, error) {
	time.Sleep(pollEvery)
	reply, err := v.Page(ctx, server.Poll(v.feature))
	if err != nil {
		return "", err
	}
	if len(reply.Results) == 0 || reply.Results[0].View == nil {
		return "", fmt.Errorf("graft serve gave no view: %+v", reply)
	}
	rows, err := json.Marshal(reply.Results[0].View.Widgets[0].Rows)
	return string(rows), err
}
