package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
)

type showFlags struct {
	json, html, markdown bool
	csv                  string
	set                  []string
	project, task        int64
	rows                 int
}

func showCommand() *cobra.Command {
	var flags showFlags
	cmd := &cobra.Command{
		Use:     "show FILE|ID",
		Short:   "Evaluate a blueprint file or a saved feature, and print it",
		Example: "  graft show release-room --set pick=Website\n  graft show release-room --csv overdue > overdue.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    withGraft(flags.run),
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the view as JSON")
	cmd.Flags().BoolVar(&flags.html, "html", false, "print a standalone report with charts")
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print a report in Markdown")
	cmd.Flags().StringVar(&flags.csv, "csv", "", "print every row of this `WIDGET` as CSV")
	cmd.Flags().StringArrayVar(&flags.set, "set", nil, "choose a control's value, as `CONTROL=VALUE`; once for each control")
	cmd.Flags().Int64Var(&flags.project, "project", 0, "show it as the page of the project with this `ID` would")
	cmd.Flags().Int64Var(&flags.task, "task", 0, "show it as the page of the task with this `ID` would")
	cmd.Flags().IntVar(&flags.rows, "rows", 0, "print up to `N` rows of each widget, or all with -1 (default: its page size; all in a report)")
	cmd.MarkFlagsMutuallyExclusive("json", "html", "markdown", "csv")
	return cmd
}

func (f *showFlags) run(cmd *cobra.Command, g *setup.Graft, args []string) error {
	ctx := cmd.Context()
	look, err := f.look(cmd)
	if err != nil {
		return err
	}
	feature, err := fileOrFeature(ctx, g, args[0])
	if err != nil {
		return err
	}
	refresh := service.Refresh{Progress: progressPrinter()}
	if cmd.Flags().Changed("csv") {
		if f.csv == "" {
			return errors.New("--csv takes the id of a widget")
		}
		sight, err := feature.CSV(ctx, os.Stdout, look, f.csv, refresh)
		if err == nil {
			sayEach(append(export.Caveats(sight.View), export.DateLine(sight.View)))
		}
		return err
	}
	look.Warn = feature.ID == ""
	sight, err := feature.Show(ctx, look, refresh)
	if err != nil {
		return err
	}
	if err := f.print(sight); err != nil {
		return err
	}
	return failures(sight)
}

func (f *showFlags) look(cmd *cobra.Command) (service.ViewRequest, error) {
	look := service.ViewRequest{Page: view.Page{}, Viewer: view.Viewer{Controls: map[string]any{}}, Limit: max(f.rows, service.AllRows), Strict: true}
	for key, id := range map[string]int64{"project": f.project, "task": f.task} {
		if cmd.Flags().Changed(key) {
			look.Page[key] = id
		}
	}
	for _, choice := range f.set {
		control, value, ok := strings.Cut(choice, "=")
		if !ok {
			return look, fmt.Errorf("--set takes CONTROL=VALUE, not %q", choice)
		}
		if _, given := look.Viewer.Controls[control]; given {
			return look, fmt.Errorf("--set gives %q twice; choose several values as %[1]s=A,B", control)
		}
		look.Viewer.Controls[control] = value
	}
	if (f.html || f.markdown) && f.rows == 0 {
		look.Limit = service.AllRows
	}
	return look, nil
}

func (f *showFlags) print(sight *service.ViewResult) (err error) {
	for _, doubt := range sight.BlueprintWarnings {
		if f.json {
			sight.Warnings = append(sight.Warnings, doubt.String())
		} else {
			say("warning: %s", doubt)
		}
	}
	switch {
	case f.json:
		return printJSON(sight)
	case f.html:
		return export.HTML(os.Stdout, sight.View)
	case f.markdown:
		_, err = fmt.Print(export.Markdown(sight.View))
	default:
		_, err = fmt.Print(export.View(sight.View))
	}
	return err
}

// failures makes the exit status say that a widget is missing from what was printed.
func failures(sight *service.ViewResult) error {
	if i := slices.IndexFunc(sight.Widgets, func(w view.Widget) bool { return w.State == view.Failed }); i >= 0 {
		return fmt.Errorf("%s: %s", sight.Widgets[i].ID, sight.Widgets[i].Message)
	}
	return nil
}

// fileOrFeature takes a saved feature's id before a file of the same name. No id has a dot or a slash.
func fileOrFeature(ctx context.Context, g *setup.Graft, name string) (*service.Feature, error) {
	feature, notSaved := g.Feature(ctx, name)
	if !errors.Is(notSaved, store.ErrNotFound) {
		return feature, notSaved
	}
	document, err := readDocument(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, notSaved
	}
	if err != nil {
		return nil, err
	}
	return g.Draft(document)
}

// progressPrinter does not repeat itself, since an estimate is wrong while the server hangs.
func progressPrinter() func(view.Progress) {
	var last time.Time
	var said view.Progress
	return func(progress view.Progress) {
		if progress != said && time.Since(last) >= 2*time.Second {
			last, said = time.Now(), progress
			say("%s", export.Progress(progress))
		}
	}
}

func sayEach(lines []string) {
	for _, line := range lines {
		if line != "" {
			say("%s", line)
		}
	}
}
