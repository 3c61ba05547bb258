package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/internal/channel"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/xslices"
)

func channelsCommand() *cobra.Command {
	return group("channels", "Send notices by e-mail, to a chat or to a webhook",
		channelAddCommand(), channelListCommand(), channelTestCommand(),
		&cobra.Command{
			Use: "remove NAME", Short: "Delete a channel and its secret", Args: cobra.ExactArgs(1),
			RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
				return g.RemoveChannel(cmd.Context(), args[0])
			}),
		})
}

func channelAddCommand() *cobra.Command {
	var given service.NewChannel
	cmd := &cobra.Command{
		Use:   "add KIND [NAME]",
		Short: "Set up a channel, asking for what the flags leave out",
		Long:  channelAddHelp(),
		Args:  cobra.ArbitraryArgs,
		// This runs before the home is opened, so that a secret among the arguments is refused whatever else is wrong.
		PreRunE: checkChannelArguments,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			kind, err := channel.FindKind(args[0])
			if err != nil {
				return err
			}
			given.Kind, given.Name = kind.Name, strings.Join(args[1:], "")
			if given.Settings, err = gatherSettings(cmd, kind, given.Replace); err != nil {
				return err
			}
			name, err := g.AddChannel(cmd.Context(), given)
			if err != nil {
				return err
			}
			say("Saved. Try it with `graft channels test %s`. Notices are sent while `graft serve` runs, and by `graft tick`.", quoteIfSpaced(name))
			_, err = fmt.Println(name)
			return err
		}),
	}
	cmd.Flags().StringSliceVar(&given.Features, "feature", nil, "send only the notices of the feature with this `ID`; repeat it for several")
	cmd.Flags().BoolVar(&given.Replace, "replace", false, "change the channel of that name, and keep what waits for it")
	for _, kind := range channel.Kinds {
		for _, field := range kind.Fields {
			if cmd.Flag(field.Name) == nil {
				// A secret has a flag only so that it can be refused with the reason.
				cmd.Flags().String(field.Name, "", "see above")
				cmd.Flag(field.Name).Hidden = field.Secret
			}
		}
	}
	return cmd
}

func quoteIfSpaced(name string) string {
	if strings.Contains(name, " ") {
		return strconv.Quote(name)
	}
	return name
}

func secretVariable(field string) string { return "GRAFT_CHANNEL_" + strings.ToUpper(field) }

func channelAddHelp() string {
	grid := export.Grid{Rows: [][]string{{"KIND", "Setting", "Given as", "Example"}}}
	for _, kind := range channel.Kinds {
		name := kind.Name
		for _, field := range kind.Fields {
			source := "--" + field.Name
			if field.Secret {
				source = secretVariable(field.Name)
			}
			grid.Rows = append(grid.Rows, []string{name, labelOf(field), source, field.Example})
			name = ""
		}
	}
	return "Sets up a channel. A secret is never an argument: type it at the prompt, give it as a line of standard input, or set its variable.\n\n" + grid.String()
}

func labelOf(field channel.Field) string {
	if field.Optional {
		return field.Label + " (optional)"
	}
	return field.Label
}

// checkChannelArguments repeats no argument, since any may be a secret.
func checkChannelArguments(cmd *cobra.Command, args []string) error {
	isSecret := slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsAny(arg, ":/") })
	for _, name := range []string{"url", "token", "password"} {
		isSecret = isSecret || cmd.Flag(name).Changed
	}
	switch {
	case isSecret:
		return errors.New("a channel's address, token or password is not taken as an argument, because other users of this machine can read arguments, and your shell keeps them in its history. " +
			"Run `graft channels add KIND` and paste it at the prompt, pipe it in, or set GRAFT_CHANNEL_URL, GRAFT_CHANNEL_TOKEN or GRAFT_CHANNEL_PASSWORD")
	case len(args) == 0 || len(args) > 2:
		return fmt.Errorf("write %s; `graft channels add --help` lists the kinds", cmd.UseLine())
	}
	kind, err := channel.FindKind(args[0])
	if err != nil {
		return err
	}
	for _, other := range channel.Kinds {
		for _, field := range other.Fields {
			if cmd.Flag(field.Name).Changed && !slices.ContainsFunc(kind.Fields, func(own channel.Field) bool { return own.Name == field.Name }) {
				return fmt.Errorf("a channel of the kind %s has no --%s", kind.Name, field.Name)
			}
		}
	}
	return nil
}

// gatherSettings takes each setting from its flag or its variable, and asks for the rest in order.
// Someone who gave any setting beforehand is asked only for those that are needed, so that a script never waits.
func gatherSettings(cmd *cobra.Command, kind channel.Kind, replacing bool) (channel.Settings, error) {
	settings, prepared := channel.Settings{}, false
	for _, field := range kind.Fields {
		settings[field.Name] = cmd.Flag(field.Name).Value.String()
		if field.Secret {
			settings[field.Name] = os.Getenv(secretVariable(field.Name))
		}
		prepared = prepared || settings[field.Name] != ""
	}
	for _, field := range kind.Fields {
		wanted := !field.Optional || !prepared
		if field.Name == "password" {
			wanted = settings["user"] != ""
		}
		if settings[field.Name] == "" && wanted {
			answer, err := askSetting(cmd.Context(), field)
			if err != nil {
				return nil, err
			}
			settings[field.Name] = answer
		}
		keepsSecret := replacing && field.Secret && settings[field.Name] == ""
		if err := field.Check(strings.TrimSpace(settings[field.Name])); err != nil && !keepsSecret {
			return nil, err
		}
	}
	return settings, nil
}

func askSetting(ctx context.Context, field channel.Field) (string, error) {
	prompt := labelOf(field)
	if field.Example != "" {
		prompt += ", such as " + field.Example
	}
	if field.Secret {
		return askSecret(ctx, prompt+" (not shown): ")
	}
	return ask(ctx, prompt+": ")
}

func channelListCommand() *cobra.Command {
	type channels struct {
		Channels []store.Channel `json:"channels"`
	}
	return listing(&cobra.Command{Use: "list", Short: "List the channels, with what waits and what failed", Args: cobra.NoArgs},
		func(ctx context.Context, g *setup.Graft, _ []string) (found channels, err error) {
			found.Channels, err = g.Channels(ctx)
			return found, err
		},
		func(found channels) string { return channelTable(found.Channels) })
}

func channelTable(list []store.Channel) string {
	if len(list) == 0 {
		say("There is no channel yet. Add one with `graft channels add KIND`.")
		return ""
	}
	grid := export.Grid{Rows: [][]string{{"Name", "Kind", "Sends to", "Features", "Waiting", "Last sent"}}, Right: map[int]bool{4: true}}
	var failures strings.Builder
	for _, c := range list {
		sent := "never"
		if c.Sent != nil {
			sent = c.Sent.Local().Format(time.DateTime)
		}
		grid.Rows = append(grid.Rows, []string{c.Name, c.Kind, c.Target, cmp.Or(strings.Join(c.Features, ", "), "all"), strconv.Itoa(c.Waiting), sent})
		if c.Failure != nil {
			fmt.Fprintf(&failures, "\n%s failed: %s\n", c.Name, export.Inert(c.Failure.String()))
		}
		if c.Retry != nil {
			fmt.Fprintf(&failures, "The next try is due at %s.\n", c.Retry.Local().Format(time.DateTime))
		}
	}
	return grid.String() + failures.String()
}

func channelTestCommand() *cobra.Command {
	return &cobra.Command{
		Use: "test [NAME...]", Short: "Send a test message to some channels, or to all", Args: cobra.ArbitraryArgs,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, names []string) (failed error) {
			if len(names) == 0 {
				list, err := g.Channels(cmd.Context())
				if err != nil || len(list) == 0 {
					return cmp.Or(err, errors.New("there is no channel yet; add one with `graft channels add KIND`"))
				}
				names = xslices.Map(list, func(c store.Channel) string { return c.Name })
			}
			for _, name := range names {
				failure, err := g.TestChannel(cmd.Context(), name)
				switch {
				case err != nil:
					return err
				case failure != nil:
					say("%s failed: %s", name, failure)
					failed = errReported
				default:
					say("%s took the test message.", name)
				}
			}
			return failed
		}),
	}
}
