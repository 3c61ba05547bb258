package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/connectors"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
)

func historyCommand() *cobra.Command {
	return group("history", "See, import, stop or forget the recorded past of your tasks",
		historyStatusCommand(), historyImportCommand(), forgetCommand(),
		recordingCommand("on", "Turn recording on", true, "Recording is on. The time for which it was off stays unknown."),
		recordingCommand("off", "Turn recording off", false, "Recording is off. What is recorded stays, until you run `graft history forget`."),
	)
}

func historyStatusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Say what is recorded of each project", Args: cobra.NoArgs}
	return listing(cmd, func(ctx context.Context, g *setup.Graft, _ []string) (connectors.HistoryStatus, error) {
		return g.HistoryStatus(ctx)
	}, export.HistoryStatus)
}

func recordingCommand(use, short string, on bool, done string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		if err := g.SetRecording(cmd.Context(), on); err != nil {
			return err
		}
		say("%s", done)
		return nil
	})}
}

func forgetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "forget", Short: "Delete all history, or a project's, or what is older than a date", Args: cobra.NoArgs}
	project := cmd.Flags().String("project", "", "forget only the project with this `NAME` or id")
	before := cmd.Flags().String("before", "", "forget only what happened before this `DATE`, such as 2027-03-01")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		// A script's unset variable must not turn a part into everything.
		for _, name := range []string{"project", "before"} {
			if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s needs a value; nothing was forgotten", name)
			}
		}
		what, err := g.FindForgettable(cmd.Context(), *project, *before)
		if err != nil {
			return err
		}
		if !*yes {
			if err := askToForget(cmd.Context(), what); err != nil {
				return err
			}
		}
		events, err := g.ForgetHistory(cmd.Context(), what)
		if err != nil {
			return err
		}
		say("Forgot %s. Events deleted: %d. Backups that you made earlier still hold them.", describeForgettable(what), events)
		return nil
	})
	return cmd
}

func describeForgettable(what service.Forgettable) string {
	text := "all history"
	if what.ProjectName != "" {
		text += fmt.Sprintf(" of the project %q", what.ProjectName)
	}
	if !what.Before.IsZero() {
		text += " before " + what.Before.Format(time.DateOnly)
	}
	return text
}

func askToForget(ctx context.Context, what service.Forgettable) error {
	answer, err := ask(ctx, export.Inert(fmt.Sprintf("Forget %s? This cannot be undone. [y/N] ", describeForgettable(what))))
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return errors.New("nothing was forgotten; answer y, or add --yes")
	}
	return nil
}
