package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/setup"
	"graft/internal/store"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: "Copy your features, reviews and history to one file, even while Graft runs", Args: cobra.ExactArgs(1)}
	force := cmd.Flags().Bool("force", false, "replace the file if it exists")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		backup, err := g.Backup(cmd.Context(), args[0], *force)
		if err != nil {
			return err
		}
		say("Wrote %s (%s). Features: %d. Reviews: %d. Tasks with history: %d.", args[0], export.Size(backup.Bytes), backup.Features, backup.Reviews, backup.Tasks)
		say("It also holds your entries, inbox and settings. It holds your tasks' text unencrypted, but no token or password that can be read.")
		say("To restore it, stop Graft, delete %[1]s-wal, %[1]s-shm and the folder cache from %[2]s, and copy the backup to %[3]s.",
			store.FileName, g.Home, filepath.Join(g.Home, store.FileName))
		return nil
	})
	return cmd
}
