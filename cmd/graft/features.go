package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
)

func featuresCommand() *cobra.Command {
	return group("features", "List, arrange, restore and share saved features",
		featureListCommand(), revisionsCommand(), templatesCommand(), importCommand(), exportCommand(), consentCommand(),
		onFeature("add TEMPLATE", "Add a ready-made feature", service.AddTemplate),
		onFeature("copy ID", "Save a feature again, as your own", service.Copy),
		onFeature("hide ID", "Take a feature out of every page", service.Hide),
		onFeature("unhide ID", "Put a hidden feature back", service.Unhide),
		onFeature("archive ID", "Put a feature away, with its history", service.Archive),
		onFeature("unarchive ID", "Bring an archived feature back", service.Unarchive),
		managing("restore ID REVISION", "Bring an earlier revision back, as the newest", cobra.ExactArgs(2), restore),
		managing("rename ID TITLE", "Give a feature a new title", cobra.ExactArgs(2), func(args []string) (service.Command, error) {
			return service.Command{Action: service.Rename, ID: args[0], Title: args[1]}, nil
		}),
		managing("group ID [NAME]", "List a feature under a heading, or under its default one", cobra.RangeArgs(1, 2), func(args []string) (service.Command, error) {
			return service.Command{Action: service.Group, ID: args[0], Group: append(args, "")[1]}, nil
		}),
		managing("reorder ID...", "Put these features first", cobra.MinimumNArgs(1), func(args []string) (service.Command, error) {
			return service.Command{Action: service.Reorder, Order: args}, nil
		}),
	)
}

// managing is a command that changes the saved features. If it saves a revision, it prints the feature's id.
func managing(use, short string, arguments cobra.PositionalArgs, parse func([]string) (service.Command, error)) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: arguments, RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		command, err := parse(args)
		if err != nil {
			return err
		}
		return manage(cmd.Context(), g, command)
	})}
}

func manage(ctx context.Context, g *setup.Graft, command service.Command) error {
	done, err := g.Manage(ctx, command)
	if err != nil || done.ID == "" {
		return err
	}
	for _, warning := range done.Warnings {
		say("Warning: %s", warning.Text)
	}
	say("Saved %q as revision %d.", done.Title, done.Revision)
	_, err = fmt.Println(done.ID)
	return err
}

func onFeature(use, short string, action service.Action) *cobra.Command {
	return managing(use, short, cobra.ExactArgs(1), func(args []string) (service.Command, error) {
		return service.Command{Action: action, ID: args[0]}, nil
	})
}

// listing is a command that prints what it finds as text or as JSON.
func listing[T any](cmd *cobra.Command, find func(context.Context, *setup.Graft, []string) (T, error), write func(T) string) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		found, err := find(cmd.Context(), g, args)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(found)
		}
		_, err = fmt.Print(write(found))
		return err
	})
	return cmd
}

func featureListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the saved features, in order", Args: cobra.NoArgs}
	archived := cmd.Flags().Bool("archived", false, "list the archived ones instead")
	return listing(cmd, func(ctx context.Context, g *setup.Graft, _ []string) ([]store.Feature, error) {
		all, err := g.Features(ctx)
		if err == nil && len(all) == 0 {
			say("No feature is saved yet. Ask your agent for one, or see `graft features templates`.")
		}
		return slices.DeleteFunc(all, func(f store.Feature) bool { return f.Archived != *archived }), err
	}, export.Features)
}

func revisionsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history ID", Short: "Show a feature's revisions and what each changed", Args: cobra.ExactArgs(1)}
	return listing(cmd, func(ctx context.Context, g *setup.Graft, args []string) ([]store.Revision, error) {
		return g.History(ctx, args[0])
	}, export.History)
}

func templatesCommand() *cobra.Command {
	return &cobra.Command{Use: "templates", Short: "List the ready-made features", Args: cobra.NoArgs, RunE: withGraft(func(_ *cobra.Command, g *setup.Graft, _ []string) error {
		templates, err := g.Templates()
		if err != nil {
			return err
		}
		if len(templates) == 0 {
			return g.Main().Unavailable
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, template := range templates {
			fmt.Fprintf(table, "%s\t%s\n", template.Name, template.Description)
		}
		return table.Flush()
	})}
}

func restore(args []string) (service.Command, error) {
	revision, err := strconv.Atoi(args[1])
	if err != nil {
		return service.Command{}, fmt.Errorf("a revision is a number, not %q; `graft features history %s` lists them", args[1], args[0])
	}
	return service.Command{Action: service.Restore, ID: args[0], Revision: revision}, nil
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export ID", Short: "Print a feature as a file to share", Args: cobra.ExactArgs(1)}
	withTables := cmd.Flags().Bool("tables", false, "include the rows of its own tables")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		write := g.Export
		if *withTables {
			write = g.ExportWithTables
		}
		document, err := write(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		_, err = os.Stdout.WriteString(export.InertLines(string(document)))
		return err
	})
	return cmd
}
