package main

import (
	"cmp"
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
	json, layout, html, markdown bool
	csv, zip, viewer             string
	set                          []string
	project, task                int64
	rows                         int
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
	cmd.Flags().BoolVar(&flags.layout, "layout", false, "print the view as JSON that is worded and laid out in tables, for an editor to draw")
	cmd.Flags().BoolVar(&flags.html, "html", false, "print a standalone report with charts")
	cmd.Flags().BoolVar(&flags.markdown, "markdown", false, "print a report in Markdown")
	cmd.Flags().StringVar(&flags.csv, "csv", "", "print every row of this `WIDGET` as CSV")
	cmd.Flags().StringVar(&flags.zip, "zip", "", "print the files of this archive `WIDGET` as a ZIP file")
	cmd.Flags().StringArrayVar(&flags.set, "set", nil, "choose a control's value, as `CONTROL=VALUE`; once for each control")
	cmd.Flags().StringVar(&flags.viewer, "viewer", "", "take the controls, orders, searches and drill-downs from this JSON `FILE`, or - for stdin")
	cmd.Flags().Int64Var(&flags.project, "project", 0, "show it as the page of the project with this `ID` would")
	cmd.Flags().Int64Var(&flags.task, "task", 0, "show it as the page of the task with this `ID` would")
	cmd.Flags().IntVar(&flags.rows, "rows", 0, "print up to `N` rows of each widget, or all with -1 (default: its page size; all in a report)")
	cmd.MarkFlagsMutuallyExclusive("json", "layout", "html", "markdown", "csv", "zip")
	cmd.MarkFlagsMutuallyExclusive("set", "viewer")
	return cmd
}

func (f *showFlags) run(cmd *cobra.Command, g *setup.Graft, args []string) error {
	ctx := cmd.Context()
	request, err := f.viewRequest(cmd)
	if err != nil {
		return err
	}
	feature, err := fileOrFeature(ctx, g, args[0])
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("viewer") {
		if err := f.readViewer(ctx, feature, &request); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("zip") {
		return printArchive(ctx, feature, request, f.zip)
	}
	refresh := service.Refresh{Progress: progressPrinter()}
	if cmd.Flags().Changed("csv") {
		if f.csv == "" {
			return errors.New("--csv takes the id of a widget")
		}
		result, err := feature.CSV(ctx, os.Stdout, request, f.csv, refresh)
		if err == nil {
			sayEach(slices.Concat(export.Caveats(result.View), export.Unknown(result.Widgets...), []string{export.DateLine(result.View)}))
		}
		return err
	}
	request.Warn = feature.ID == ""
	result, err := feature.Show(ctx, request, refresh)
	if err != nil {
		return err
	}
	if f.layout {
		err = printLayout(ctx, feature, result.View, request)
	} else {
		err = f.print(result)
	}
	return cmp.Or(err, failures(result))
}

// readViewer takes the choices as a page takes remembered ones: one that a revision has outdated does not fail the view.
func (f *showFlags) readViewer(ctx context.Context, feature *service.Feature, request *service.ViewRequest) (err error) {
	if err := readJSON(f.viewer, &request.Viewer); err != nil {
		return fmt.Errorf("--viewer: %w", err)
	}
	request.Strict = false
	request.Page, err = feature.WholePage(ctx, request.Page)
	return err
}

func printLayout(ctx context.Context, feature *service.Feature, shown view.View, request service.ViewRequest) error {
	layout, err := feature.Layout(ctx, shown, request)
	if err != nil {
		return err
	}
	return printIndented(layout, "") // indenting would double what an editor has to parse
}

func (f *showFlags) viewRequest(cmd *cobra.Command) (service.ViewRequest, error) {
	request := service.ViewRequest{Page: view.Page{}, Viewer: view.Viewer{Controls: map[string]any{}}, Limit: max(f.rows, service.AllRows), Strict: true}
	for key, id := range map[string]int64{"project": f.project, "task": f.task} {
		if cmd.Flags().Changed(key) {
			request.Page[key] = id
		}
	}
	for _, choice := range f.set {
		control, value, ok := strings.Cut(choice, "=")
		if !ok {
			return request, fmt.Errorf("--set takes CONTROL=VALUE, not %q", choice)
		}
		if _, given := request.Viewer.Controls[control]; given {
			return request, fmt.Errorf("--set gives %q twice; choose several values as %[1]s=A,B", control)
		}
		request.Viewer.Controls[control] = value
	}
	if (f.html || f.markdown) && f.rows == 0 {
		request.Limit = service.AllRows
	}
	return request, nil
}

func (f *showFlags) print(result *service.ViewResult) (err error) {
	for _, warning := range result.BlueprintWarnings {
		if f.json {
			result.Warnings = append(result.Warnings, warning.String())
		} else {
			say("warning: %s", warning)
		}
	}
	switch {
	case f.json:
		return printJSON(result)
	case f.html:
		return export.HTML(os.Stdout, result.View)
	case f.markdown:
		_, err = fmt.Print(export.Markdown(result.View))
	default:
		_, err = fmt.Print(export.View(result.View))
	}
	return err
}

func printArchive(ctx context.Context, feature *service.Feature, request service.ViewRequest, widget string) error {
	if widget == "" {
		return errors.New("--zip takes the id of an archive widget")
	}
	if isTerminal(os.Stdout) {
		return errors.New("an archive is not for a terminal; add > files.zip")
	}
	archive, err := feature.Archive(ctx, request, widget)
	if err != nil {
		return err
	}
	return archive.Write(ctx, os.Stdout)
}

// failures makes the exit status say that a widget is missing from what was printed.
func failures(result *service.ViewResult) error {
	if i := slices.IndexFunc(result.Widgets, func(w view.Widget) bool { return w.State == view.Failed }); i >= 0 {
		return fmt.Errorf("%s: %s", result.Widgets[i].ID, result.Widgets[i].Message)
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
