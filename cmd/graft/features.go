package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
)

func featuresCommand() *cobra.Command {
	return group("features", "List, arrange, restore and share saved features",
		featureListCommand(), historyCommand(), templatesCommand(), importCommand(), exportCommand(), reorderCommand(),
		saving("add TEMPLATE", "Add a ready-made feature", 1, func(ctx context.Context, g *setup.Graft, args []string) (store.Feature, error) {
			return g.AddTemplate(ctx, args[0], "")
		}),
		saving("rename ID TITLE", "Give a feature a new title", 2, func(ctx context.Context, g *setup.Graft, args []string) (store.Feature, error) {
			return g.Rename(ctx, args[0], args[1])
		}),
		saving("restore ID REVISION", "Bring an earlier revision back, as the newest", 2, restore),
		switching("hide", "Take a feature out of every page", (*store.Features).SetHidden, true),
		switching("unhide", "Put a hidden feature back", (*store.Features).SetHidden, false),
		switching("archive", "Put a feature away, with its history", (*store.Features).SetArchived, true),
		switching("unarchive", "Bring an archived feature back", (*store.Features).SetArchived, false),
	)
}

// saving is a command that saves a revision, and prints its feature's id.
func saving(use, short string, arguments int, save func(context.Context, *setup.Graft, []string) (store.Feature, error)) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(arguments), RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		saved, err := save(cmd.Context(), g, args)
		if err != nil {
			return err
		}
		say("Saved %q as revision %d.", saved.Title, saved.Revision)
		_, err = fmt.Println(saved.ID)
		return err
	})}
}

func switching(name, short string, set func(*store.Features, context.Context, string, bool) error, on bool) *cobra.Command {
	return &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		return set(g.Features(), cmd.Context(), args[0], on)
	})}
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
		all, err := g.Features().List(ctx)
		if err == nil && len(all) == 0 {
			say("No feature is saved yet. Ask your agent for one, or see `graft features templates`.")
		}
		return slices.DeleteFunc(all, func(f store.Feature) bool { return f.Archived != *archived }), err
	}, export.Features)
}

func historyCommand() *cobra.Command {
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
		for _, template := range templates {
			fmt.Printf("%-14s %s\n", template.Name, template.Description)
		}
		return nil
	})}
}

func restore(ctx context.Context, g *setup.Graft, args []string) (store.Feature, error) {
	revision, err := strconv.Atoi(args[1])
	if err != nil {
		return store.Feature{}, fmt.Errorf("a revision is a number, not %q; `graft features history %s` lists them", args[1], args[0])
	}
	restored, hidden, err := g.Restore(ctx, args[0], revision)
	for _, warning := range hidden {
		say("Warning: %s", warning.Text)
	}
	return restored, err
}

func reorderCommand() *cobra.Command {
	return &cobra.Command{Use: "reorder ID...", Short: "Put these features first", Args: cobra.MinimumNArgs(1), RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		return g.Features().Reorder(cmd.Context(), args)
	})}
}

func exportCommand() *cobra.Command {
	return &cobra.Command{Use: "export ID", Short: "Print a feature as a file to share", Args: cobra.ExactArgs(1), RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		document, err := g.Export(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		_, err = os.Stdout.WriteString(export.InertLines(string(document)))
		return err
	})}
}

func importCommand() *cobra.Command {
	var bind map[string]string
	cmd := saving("import FILE", "Save an export as a new feature, finding its refs by name", 1, func(ctx context.Context, g *setup.Graft, args []string) (store.Feature, error) {
		document, err := readDocument(args[0])
		if err != nil {
			return store.Feature{}, err
		}
		chosen := map[string]any{}
		for name, id := range bind {
			chosen[name] = id
			if number, err := strconv.ParseInt(id, 10, 64); err == nil {
				chosen[name] = float64(number)
			}
		}
		return g.Import(ctx, document, chosen, service.Refresh{Progress: progressPrinter()})
	})
	cmd.Flags().StringToStringVar(&bind, "bind", nil, "bind a missing or ambiguous ref to a record, as `REF=ID`")
	return cmd
}
