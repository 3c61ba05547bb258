package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

type shown struct {
	Widgets []struct {
		ID   string
		Rows []struct {
			Tasks, Late, Unowned int
			Owner                struct{ ID int64 }
		}
	}
}

// show times the real binary from its start to its exit.
func (b bench) show(ctx context.Context, home string) (answer, time.Duration, error) {
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, b.binary, "show", b.specFile(), "--json", "--now", b.now.Format(time.RFC3339))
	command.Stderr = &messages
	command.Env = append(os.Environ(), "GRAFT_HOME="+home, "GRAFT_KANBOARD_URL="+b.account.URL, "GRAFT_KANBOARD_USER="+b.account.User)
	started := time.Now()
	output, err := command.Output()
	took := time.Since(started)
	if err != nil {
		return answer{}, 0, fmt.Errorf("graft show: %w: %s", err, &messages)
	}
	figures, err := answerIn(output)
	return figures, took, err
}

func answerIn(output []byte) (answer, error) {
	var view shown
	if err := json.Unmarshal(output, &view); err != nil {
		return answer{}, err
	}
	figures := answer{LateByOwner: map[int64]int{}}
	for _, widget := range view.Widgets {
		for _, row := range widget.Rows {
			switch widget.ID {
			case "summary":
				figures.Open, figures.Late, figures.Unowned = row.Tasks, row.Late, row.Unowned
			case "owners":
				figures.LateByOwner[row.Owner.ID] = row.Tasks
			}
		}
	}
	return figures, nil
}
