package main

import (
	"context"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"graft/internal/service"
	"graft/internal/setup"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "import FILE", Short: "Save an export as a feature, or update one with it, finding its refs by name", Args: cobra.ExactArgs(1)}
	bind := cmd.Flags().StringToString("bind", nil, "bind a missing or ambiguous ref to a record, as `REF=ID`")
	update := cmd.Flags().String("update", "", "save it as the next revision of the feature with this `ID`")
	asCopy := cmd.Flags().Bool("copy", false, "save it as a new feature without asking")
	cmd.MarkFlagsMutuallyExclusive("update", "copy")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		document, err := readDocument(args[0])
		if err != nil {
			return err
		}
		command := service.Command{Action: service.Import, ID: *update, Update: *update != "", Document: document, Bind: chosenIDs(*bind), Refresh: service.Refresh{Progress: progressPrinter()}}
		if *update == "" && !*asCopy {
			if err := offerUpdate(cmd.Context(), g, &command, args[0] != "-" && isTerminal(os.Stdin) && isTerminal(os.Stderr)); err != nil {
				return err
			}
		}
		return manage(cmd.Context(), g, command)
	})
	return cmd
}

func chosenIDs(bind map[string]string) map[string]any {
	chosen := map[string]any{}
	for name, id := range bind {
		chosen[name] = id
		if number, err := strconv.ParseInt(id, 10, 64); err == nil {
			chosen[name] = float64(number)
		}
	}
	return chosen
}

// offerUpdate turns an import into an update if the person wants that. A script gets a copy, and is told of the other way.
func offerUpdate(ctx context.Context, g *setup.Graft, command *service.Command, canAsk bool) error {
	match, err := g.MatchImport(ctx, command.Document)
	switch {
	case err != nil || match == nil:
		return err
	case match.Same > 0:
		say("You have this already, as revision %d of %s. This makes a copy.", match.Same, match.ID)
		return nil
	case !canAsk:
		say("This looks like another version of %s. This makes a copy; `--update %[1]s` would update it instead.", match.ID)
		return nil
	}
	say("This looks like another version of %q (%s):", match.Title, match.ID)
	for _, change := range match.Changes {
		say("  %s", change)
	}
	if match.RevisedHere {
		say("It was also revised here. An update replaces those changes, and `graft features restore` brings them back.")
	}
	answer, err := ask(ctx, "Update it? Otherwise a copy is made. [y/N] ")
	if isYes(answer) {
		command.Update, command.ID, command.Revision = true, match.ID, match.Revision
	}
	return err
}
