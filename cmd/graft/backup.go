package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/store"
)

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "backup FILE", Short: "Copy your features, reviews and history to one file, even while Graft runs", Args: cobra.ExactArgs(1)}
	force := cmd.Flags().Bool("force", false, "replace the file if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := options(cmd)
		if err != nil {
			return err
		}
		home := options.Folder()
		db, err := store.Open(cmd.Context(), home)
		if err != nil {
			return err
		}
		defer db.Close()
		backup, err := store.WriteBackup(cmd.Context(), db, home, args[0], *force)
		if err != nil {
			return store.Explain(err, home)
		}
		describeBackup(args[0], home, backup)
		return nil
	}
	return cmd
}

func describeBackup(file, home string, backup store.Backup) {
	say("Wrote %s (%s). Features: %d. Reviews: %d. Tasks with history: %d.", file, export.Size(backup.Bytes), backup.Features, backup.Reviews, backup.Tasks)
	say("It also holds your entries, inbox and settings. It holds your tasks' text unencrypted, but no token or password that can be read.")
	say("To restore it, stop Graft, delete %[1]s-wal, %[1]s-shm and the folder cache from %[2]s, and copy the backup to %[3]s.",
		store.FileName, home, filepath.Join(home, store.FileName))
	if backup.Members > 0 {
		say("Members: %d. Their tokens and channels are encrypted with the key in %s, which is not in the backup and never changes.",
			backup.Members, filepath.Join(home, store.SealKeyFile))
		say("Keep one copy of that file apart from your backups, and restore it with them. Without it, each member must sign in and enter their channels again.")
	}
}
