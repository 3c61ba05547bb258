package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"graft/connectors"
	"graft/internal/export"
	"graft/internal/setup"
)

func historyImportCommand() *cobra.Command {
	var options connectors.ImportOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Bring in the past from Kanboard's database, or from a project's transitions CSV",
		Long: "FILE is the db.sqlite.gz that Kanboard's settings page downloads, packed or not, or a project's export of task transitions. With -, it is standard input.\n" +
			"Graft takes only history, only for the projects that you can read, and nothing that it has already.",
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&options.Zone, "zone", "", "the time `ZONE` of a CSV, such as Europe/Berlin, if Graft cannot tell")
	cmd.Flags().StringVar(&options.DateOrder, "date-order", "", "the `ORDER` in a CSV's dates, which is dmy, mdy or ymd, if Graft cannot tell")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		file, err := openInput(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		report, err := g.ImportHistory(cmd.Context(), cmd.Flag("app").Value.String(), file, options)
		question, asked := errors.AsType[*connectors.ImportQuestion](err)
		switch {
		case asked:
			flag := cmd.Flag(strings.ReplaceAll(question.Option, "_", "-"))
			return fmt.Errorf("%w\nUse --%s: %s", err, flag.Name, strings.NewReplacer("`", "", ", if Graft cannot tell", ".").Replace(flag.Usage))
		case err != nil:
			return err
		case *asJSON:
			return printJSON(report)
		}
		_, err = fmt.Print(export.InertLines(importReportText(report)))
		return err
	})
	return cmd
}

func importReportText(report *connectors.ImportReport) string {
	var out strings.Builder
	projects := export.Inert(strings.Join(report.Projects, ", "))
	if report.Changed {
		fmt.Fprintf(&out, "Imported the past of %s.\n", projects)
	} else {
		fmt.Fprintf(&out, "The file has nothing new of %s.\n", projects)
	}
	list := func(heading string, counts []connectors.ImportCount) {
		if len(counts) > 0 {
			fmt.Fprintf(&out, "\n%s:\n", heading)
		}
		for _, count := range counts {
			fmt.Fprintf(&out, "%8d  %s\n", count.Count, count.What.Text)
		}
	}
	list("Taken", report.Taken)
	list("Left out", report.LeftOut)
	for _, note := range report.Notes {
		fmt.Fprintf(&out, "\n%s\n", note.Text)
	}
	return out.String()
}
