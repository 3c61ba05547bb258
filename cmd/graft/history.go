package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/xslices"
)

func historyCommand() *cobra.Command {
	cmd := group("history", "See, import, stop or forget the recorded past of your tasks",
		historyStatusCommand(), historyImportCommand(), forgetCommand(),
		recordingCommand("on", "Turn recording on", true, "Recording is on. The time for which it was off stays unknown."),
		recordingCommand("off", "Turn recording off", false, "Recording is off. What is recorded stays, until you run `graft history forget`."),
	)
	cmd.PersistentFlags().String("app", "", "the `APP` whose history is meant, where several are set up")
	return cmd
}

// historyApps gives the app that --app names, or else each that has a history. With none, the main one is left to say why.
func historyApps(cmd *cobra.Command, g *setup.Graft) ([]service.Status, error) {
	all := g.Statuses(cmd.Context())
	if flag := cmd.Flag("app"); flag.Changed {
		app, err := setup.FindApp(flag.Value.String())
		if err != nil {
			return nil, err
		}
		return []service.Status{{Name: app.Name, App: app.Title}}, nil
	}
	if recorded := xslices.Filter(all, func(app service.Status) bool { return app.HasHistory }); len(recorded) > 0 {
		return recorded, nil
	}
	return all[:1], nil
}

func historyStatusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Say what is recorded of each project", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON, of the main app unless --app names another")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		apps, err := historyApps(cmd, g)
		if err != nil {
			return err
		}
		var parts []string
		for _, app := range apps {
			status, err := g.HistoryStatus(cmd.Context(), app.Name)
			if err != nil {
				return err
			}
			if *asJSON {
				return printJSON(status)
			}
			parts = append(parts, headingAmong(apps, app)+export.HistoryStatus(status))
		}
		_, err = fmt.Print(strings.Join(parts, "\n"))
		return err
	})
	return cmd
}

// headingAmong names an app only where there are several.
func headingAmong(apps []service.Status, app service.Status) string {
	if len(apps) == 1 {
		return ""
	}
	return app.App + ": "
}

func recordingCommand(use, short string, on bool, done string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		apps, err := historyApps(cmd, g)
		if err != nil {
			return err
		}
		for _, app := range apps {
			if err := g.SetRecording(cmd.Context(), app.Name, on); err != nil {
				return err
			}
			say("%s%s", headingAmong(apps, app), done)
		}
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
		apps, err := historyApps(cmd, g)
		if err != nil {
			return err
		}
		if len(apps) > 1 {
			return errors.New("several apps have a history; say with --app which one is meant; nothing was forgotten")
		}
		what, err := g.FindForgettable(cmd.Context(), apps[0].Name, *project, *before)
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
	if !isYes(answer) {
		return errors.New("nothing was forgotten; answer y, or add --yes")
	}
	return nil
}
