package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/setup"
)

func consentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "consent ID", Short: "Let a feature show other apps' and sources' data in its app's pages", Args: cobra.ExactArgs(1)}
	withdraw := cmd.Flags().Bool("withdraw", false, "take that data out of the pages again")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		if !*withdraw {
			return askConsent(cmd.Context(), g, args[0])
		}
		if err := g.WithdrawConsent(cmd.Context(), args[0]); err != nil {
			return err
		}
		say("No app's page gets outside data from %s now.", args[0])
		return nil
	})
	return cmd
}

func askConsent(ctx context.Context, g *setup.Graft, id string) error {
	asked, err := g.Consent(ctx, id)
	if err != nil {
		return err
	}
	fmt.Printf("“%s” reads these fields, of any row:\n", export.Visible(asked.Title))
	for _, table := range asked.Tables {
		line := fmt.Sprintf("  %s (%s): %s", table.Name, table.From, strings.Join(table.Fields, ", "))
		if len(table.Added) > 0 {
			line += ". New: " + strings.Join(table.Added, ", ")
		}
		fmt.Println(export.Inert(export.Visible(line)))
	}
	if asked.Given {
		say("You have allowed that in %s's pages. --withdraw ends it.", asked.App)
		return nil
	}
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return errors.New("consenting needs a terminal, where the owner reads this and types y; the pane of `graft serve` has it too, under Features")
	}
	fmt.Printf("Any script in %s's pages can read what is shown there, and so can whoever controls %[1]s.\n", asked.App)
	answer, err := ask(ctx, fmt.Sprintf("Show this data in %s's pages? [y/N] ", asked.App))
	if err != nil {
		return err
	}
	if !isYes(answer) {
		return errors.New("nothing was allowed")
	}
	if err := g.GiveConsent(ctx, id, asked.Digest); err != nil {
		return err
	}
	say("Allowed. A revision that reads more will ask again.")
	return nil
}
