package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/connectors/declared"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
)

func sourcesCommand() *cobra.Command {
	return group("sources", "Read rows from a file, a JSON API or an MCP server",
		sourceAddCommand(), sourceListCommand(),
		&cobra.Command{
			Use: "readers NAME all|USER...", Short: "Choose which members of a team may read a source", Args: cobra.MinimumNArgs(2),
			RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
				return g.SetSourceReaders(cmd.Context(), args[0], readersOf(args[1:]))
			}),
		},
		&cobra.Command{
			Use: "remove NAME", Short: "Delete a source, with its secrets and the rows that Graft keeps of it", Args: cobra.ExactArgs(1),
			RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
				return g.RemoveSource(cmd.Context(), args[0])
			}),
		})
}

func readersOf(logins []string) service.SourceReaders {
	if len(logins) == 1 && logins[0] == "all" {
		return service.SourceReaders{Everyone: true}
	}
	return service.SourceReaders{Logins: logins}
}

func sourceAddCommand() *cobra.Command {
	var given service.NewSource
	var reading declared.Reading
	var readers []string
	cmd := &cobra.Command{
		Use: "add NAME FILE", Short: "Add a table in CSV or JSON, or the source that a manifest describes", Args: cobra.ExactArgs(2),
		Long: "Adds a source, which a blueprint can then list in \"uses\". FILE is a table in CSV or JSON, or the manifest of an API or an MCP server.\n" +
			"Run it again when the table's columns, the manifest or the server's tools have changed.\n\n" +
			"A secret is never an argument: type it at the prompt, give it as a line of standard input, or set GRAFT_SOURCE_ and its name, as in GRAFT_SOURCE_TOKEN.",
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			m, folder, err := declared.LoadManifest(args[1], reading)
			if err != nil {
				return err
			}
			given.Name, given.Manifest, given.Folder = args[0], *m, folder
			if cmd.Flag("readers").Changed {
				given.Readers = new(readersOf(readers))
			}
			return addSource(cmd.Context(), g, given)
		}),
	}
	cmd.Flags().BoolVar(&given.Replace, "replace", false, "take the name of a source that reads something else")
	cmd.Flags().StringSliceVar(&readers, "readers", nil, "in a team, let these `USERS` read it, or all; by default, only you may")
	cmd.Flags().StringVar(&reading.Decimal, "decimal", "", "the table's decimal `MARK`, . or , where a number such as 1,250 leaves it open")
	cmd.Flags().StringVar(&reading.Dates, "dates", "", "the `ORDER` of the table's dates, dmy or mdy, where one such as 01/02/2027 leaves it open")
	cmd.Flags().StringVar(&reading.Encoding, "encoding", "", "the table's `ENCODING`, such as windows-1252, if it is not UTF-8")
	return cmd
}

func addSource(ctx context.Context, g *setup.Graft, given service.NewSource) (err error) {
	summary := given.Manifest.Summary()
	if given.Manifest.Kind() != declared.File {
		sayLines(append(append([]string{summary.Target}, summary.Settings...), summary.Requests...))
	}
	if given.Secrets, err = gatherSourceSecrets(ctx, summary.Secrets); err != nil {
		return err
	}
	if given.Manifest.Kind() == declared.LocalMCP {
		if err := agree(ctx, "This command runs with all your rights. Start it?"); err != nil {
			return err
		}
	}
	added, err := g.AddSource(ctx, given)
	if err == nil && added.Source == nil {
		if given.Tools, err = grantTools(ctx, added.Tools); err == nil {
			added, err = g.AddSource(ctx, given)
		}
	}
	if err != nil {
		return err
	}
	if _, err := fmt.Print(fieldTables(added.Source.Tables)); err != nil {
		return err
	}
	for _, note := range added.Notes {
		say("%s", note.Text)
	}
	sayLines(added.Source.Troubles)
	say(`Saved. A blueprint reads it after "uses": [%q].`, given.Name)
	return nil
}

func sayLines(lines []string) {
	for _, line := range lines {
		say("%s", export.Visible(line))
	}
}

func gatherSourceSecrets(ctx context.Context, wanted []declared.WantedSecret) (secrets map[string]string, err error) {
	secrets = map[string]string{}
	for _, secret := range wanted {
		value := os.Getenv("GRAFT_SOURCE_" + strings.ToUpper(secret.Name))
		if value == "" {
			value, err = askSecret(ctx, export.Inert(fmt.Sprintf("%s, for %s (not shown): ", secret.Label, secret.Place)))
		}
		if err != nil {
			return nil, err
		}
		secrets[secret.Name] = value
	}
	return secrets, nil
}

// agree asks only in a terminal. In a script, naming the manifest is the owner's consent.
func agree(ctx context.Context, question string) error {
	if !isTerminal(os.Stdin) {
		return nil
	}
	answer, err := ask(ctx, question+" [y/N] ")
	if err == nil && !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		err = errors.New("the source was not added")
	}
	return err
}

func grantTools(ctx context.Context, tools []declared.Tool) (digests map[string]string, err error) {
	digests = map[string]string{}
	for _, tool := range tools {
		digests[tool.Name] = tool.Digest
		sayLines(append([]string{"", "Tool " + tool.Name + ": " + tool.Description}, strings.Split("Its arguments: "+tool.Schema, "\n")...))
		if !tool.ReadOnly {
			say("The server does not say that this tool only reads. Graft calls it at every refresh.")
		}
	}
	return digests, agree(ctx, "Let Graft call these tools?")
}

func fieldTables(tables []service.SourceTable) string {
	var out strings.Builder
	for _, table := range tables {
		grid := export.Grid{Rows: [][]string{{"Field", "Type", "Label"}}}
		for _, field := range table.Fields {
			grid.Rows = append(grid.Rows, []string{field.Name, field.Type, field.Label})
		}
		fmt.Fprintf(&out, "%s (rows: %d)\n%s\n", table.Name, table.Rows, grid)
	}
	return out.String()
}

func sourceListCommand() *cobra.Command {
	return listing(&cobra.Command{Use: "list", Short: "List the sources, with how the last read of each went", Args: cobra.NoArgs},
		func(ctx context.Context, g *setup.Graft, _ []string) (*service.SourceList, error) {
			return g.SourceList(ctx)
		}, sourceTable)
}

func sourceTable(list *service.SourceList) string {
	for _, draft := range list.Drafts {
		say("A draft of %s waits in the pane, under Settings > Sources.", draft.Name)
	}
	if len(list.Sources) == 0 {
		say("There is no source yet. Add one with `graft sources add NAME FILE`.")
		return ""
	}
	grid := export.Grid{Rows: [][]string{{"Name", "Kind", "Rows", "Last read", "Reads"}}, Right: map[int]bool{2: true}}
	var notes strings.Builder
	for _, source := range list.Sources {
		read := "never"
		if source.AsOf != nil {
			read = source.AsOf.Local().Format(time.DateTime)
		}
		for _, table := range source.Tables {
			grid.Rows = append(grid.Rows, []string{table.Name, source.Kind, strconv.Itoa(table.Rows), read, source.Target})
		}
		if readers := source.Readers; readers != nil && readers.Everyone {
			fmt.Fprintf(&notes, "%s may be read by every member.\n", source.Name)
		} else if readers != nil {
			fmt.Fprintf(&notes, "%s may be read by %s.\n", source.Name, export.Inert(cmp.Or(strings.Join(readers.Logins, ", "), "nobody")))
		}
		for _, trouble := range source.Troubles {
			fmt.Fprintf(&notes, "%s: %s\n", source.Name, export.Inert(trouble))
		}
	}
	return grid.String() + notes.String()
}
