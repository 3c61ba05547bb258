package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"graft/connectors"
	"graft/internal/setup"
)

// version is set by `make dist`.
var version = "0.2.0"

func rootCommand() *cobra.Command {
	setup.Version = version
	root := &cobra.Command{
		Use:   "graft",
		Short: "Add features to Kanboard and Redmine by asking your agent",
		Long: "Graft adds features to Kanboard and Redmine from blueprints that your agent writes. A task changes only when you confirm a review.\n\n" +
			"Try it with `graft preview`, then run `graft connect` and `graft serve --open`.",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("sample", "", "use seeded sample data, of this many `TASKS` if given, instead of the account")
	root.PersistentFlags().Lookup("sample").NoOptDefVal = defaultSample
	root.PersistentFlags().String("now", "", "fix the clock of views at this `RFC3339` time")
	root.PersistentFlags().Bool("refresh", false, "read everything that the view uses again")
	root.AddCommand(previewCommand(), connectCommand(), doctorCommand(), serveCommand(), showCommand(),
		reviewCommand(), featuresCommand(), channelsCommand(), sourcesCommand(), historyCommand(), backupCommand(),
		tickCommand(), teamCommand(), inboxCommand(), mcpCommand(), toolCommand(), bridgeCommand(), manualCommand())
	root.SetFlagErrorFunc(explainFlag)
	explainArguments(root)
	return root
}

const defaultSample = "default"

// options gathers the settings and the flags that every command shares.
func options(cmd *cobra.Command) (setup.Options, error) {
	options, err := setup.FromEnvironment()
	if err != nil {
		return options, err
	}
	return sharedFlags(cmd, options)
}

func sharedFlags(cmd *cobra.Command, options setup.Options) (_ setup.Options, err error) {
	// A flag with an empty value is refused: a script's unset variable must not turn the sample into the account.
	if now := cmd.Flag("now").Value.String(); cmd.Flag("now").Changed {
		if options.ViewTime, err = time.Parse(time.RFC3339, now); err != nil {
			return options, fmt.Errorf("--now takes a time such as 2027-03-10T09:00:00Z, not %q", now)
		}
	}
	options.Anew, _ = cmd.Flags().GetBool("refresh")
	if size := cmd.Flag("sample").Value.String(); size == defaultSample {
		options.Sample = &setup.Sample{}
	} else if cmd.Flag("sample").Changed {
		tasks, err := strconv.Atoi(size)
		if err != nil || tasks < 1 || tasks > setup.MaxSampleTasks {
			return options, fmt.Errorf("--sample takes a number of tasks from 1 to %d, not %q", setup.MaxSampleTasks, size)
		}
		options.Sample = &setup.Sample{Tasks: tasks}
	}
	return options, nil
}

// withGraft runs a command on the opened home.
func withGraft(run func(cmd *cobra.Command, g *setup.Graft, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		options, err := options(cmd)
		if err != nil {
			return err
		}
		g, err := setup.Open(cmd.Context(), options)
		if err != nil {
			return err
		}
		defer g.Close()
		return g.Explain(run(cmd, g, args))
	}
}

// accessLimit is how long a command that answers from the home waits to hear what its person may still read.
const accessLimit = 5 * time.Second

// withAccess is withGraft for a command that shows reviews or notices, of which it first puts away those of lost projects.
func withAccess(run func(cmd *cobra.Command, g *setup.Graft, args []string) error) func(*cobra.Command, []string) error {
	return withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), accessLimit)
		defer cancel()
		// One person's records stay open to them while their app is down, or has refused their token.
		for _, err := range g.CheckEachAccess(ctx) {
			if errors.Is(err, connectors.ErrRefused) && g.Member != "" {
				return err
			}
		}
		return run(cmd, g, args)
	})
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	parent.AddCommand(commands...)
	return parent
}
