package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/team"
	"graft/internal/xslices"
)

func teamCommand() *cobra.Command {
	return group("team", "Add, list and remove a team's members, on its server",
		teamAddCommand(), teamListCommand(), teamRemoveCommand(), teamRetryCommand(), teamMoveCommand(), teamDropCommand())
}

// withTeam runs a command on the opened home of a team.
func withTeam(run func(cmd *cobra.Command, t *team.Team, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		options, err := options(cmd)
		if err != nil {
			return err
		}
		t, err := team.Open(cmd.Context(), options)
		if err != nil {
			return err
		}
		defer t.Close()
		return run(cmd, t, args)
	}
}

func teamAddCommand() *cobra.Command {
	connection := setup.Connection{Ask: ask, AskSecret: askSecret, Printf: say}
	cmd := &cobra.Command{Use: "add", Short: "Enrol the person whose token it is given, and print an agent key", Long: setup.MemberHelp, Args: cobra.NoArgs}
	connection.AddMemberFlags(cmd.Flags())
	to := cmd.Flags().String("member", "", "add the token to the member with this user `NAME` or key, and print no agent key")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := options(cmd)
		if err != nil {
			return err
		}
		options, joining, err := connection.AskMember(cmd.Context(), options)
		if err != nil {
			return err
		}
		if cmd.Flag("member").Changed {
			if err := addAccount(cmd.Context(), options, *to, joining); err != nil {
				return err
			}
			return connection.KeepFlags(options, joining.App)
		}
		key, err := addMember(cmd.Context(), options, joining)
		if err != nil {
			return err
		}
		_, err = fmt.Println(key)
		return errors.Join(err, connection.KeepFlags(options, joining.App))
	}
	return cmd
}

func addMember(ctx context.Context, options setup.Options, joining team.Credentials) (key string, err error) {
	t, err := team.Open(ctx, options)
	if err != nil {
		return "", err
	}
	defer t.Close()
	earlier, err := t.Members(ctx)
	if err != nil {
		return "", err
	}
	seat, err := t.Add(ctx, joining)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(earlier, func(m team.Member) bool { return m.Key == seat.Member.Key }) {
		say("%s had joined before, and keeps all that was theirs. If this is a new person with that name, run `graft team remove %s` and add them again.",
			seat.Member.Login, seat.Member.Key)
	}
	if err := t.Adopt(ctx); err != nil {
		say("Warning: %v", err)
	}
	key, err = t.AddAgentKey(ctx, seat.Member, "graft team add")
	if err == nil {
		say("%s (%s) is a member. Their token is kept encrypted. Their new agent key is shown only this once.", seat.Member.Name, seat.Member.Login)
	}
	return key, err
}

func addAccount(ctx context.Context, options setup.Options, to string, given team.Credentials) error {
	t, err := team.Open(ctx, options)
	if err != nil {
		return err
	}
	defer t.Close()
	member, err := findMember(ctx, t, to)
	if err != nil {
		return err
	}
	if _, err := t.AddAccount(ctx, member, given); err != nil {
		return err
	}
	say("The token is now one of those of %s (%s), and is kept encrypted.", member.Name, member.Login)
	return nil
}

func findMember(ctx context.Context, t *team.Team, keyOrLogin string) (team.Member, error) {
	found, err := t.Find(ctx, keyOrLogin)
	switch {
	case err != nil:
		return team.Member{}, err
	case len(found) == 0:
		return team.Member{}, fmt.Errorf("no member is called %.60q; `graft team list` shows who has joined", keyOrLogin)
	case len(found) > 1:
		keys := xslices.Map(found, func(m team.Member) string { return m.Key })
		return team.Member{}, fmt.Errorf("several members have had the name %q; give the key of one: %s", keyOrLogin, strings.Join(keys, ", "))
	}
	return found[0], nil
}

// describeAccounts gives a text such as "kanboard: dana, redmine: dwhitfield (suspended)".
func describeAccounts(member team.Member) string {
	return strings.Join(xslices.Map(member.Accounts, func(a store.MemberAccount) string {
		return a.App + ": " + export.Inert(a.Login) + map[bool]string{true: " (suspended)"}[a.Suspended]
	}), ", ")
}

func teamListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the members, the earliest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withTeam(func(cmd *cobra.Command, t *team.Team, _ []string) error {
		members, err := t.Members(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(map[string]any{"members": append([]team.Member{}, members...)})
		case len(members) == 0:
			say("Nobody has joined.")
			return nil
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		rows := [][]string{{"USER", "NAME", "ROLE", "JOINED", "STATE", "KEY", "ACCOUNTS"}}
		for _, m := range members {
			role, state := map[bool]string{false: "member", true: "administrator"}[m.Administrator], map[bool]string{false: "active", true: "suspended"}[m.Suspended]
			rows = append(rows, []string{export.Inert(m.Login), export.Inert(m.Name), role, m.Joined.Format(time.DateOnly), state, m.Key, describeAccounts(m)})
		}
		for _, row := range rows {
			if len(t.Server().Apps()) == 1 {
				row = row[:len(row)-1]
			}
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
		return table.Flush()
	})
	return cmd
}

func teamRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove USER", Short: "Erase a member, with their tokens, features, reviews, inbox, channels and agent keys", Args: cobra.ExactArgs(1),
		Long: "Erases a member for good. USER is their user name, or their key from `graft team list`. Nothing changes in any app.",
		RunE: withTeam(func(cmd *cobra.Command, t *team.Team, args []string) error {
			member, err := findMember(cmd.Context(), t, args[0])
			if err != nil {
				return err
			}
			if err := t.Remove(cmd.Context(), member); err != nil {
				return err
			}
			say("Erased %s (%s). Backups still hold what was theirs.", member.Name, member.Login)
			return nil
		}),
	}
}

func teamRetryCommand() *cobra.Command {
	return &cobra.Command{
		Use: "retry USER", Short: "Let someone try to sign in again, and try a suspended member's token once more", Args: cobra.ExactArgs(1),
		Long: "Graft allows few failed sign-ins, so that it never locks an account. Run this once the person has logged in to the app,\n" +
			"which clears their failures there.",
		RunE: withTeam(func(cmd *cobra.Command, t *team.Team, args []string) error {
			resumed, err := t.Retry(cmd.Context(), args[0])
			if resumed {
				say("The token of %s works again.", args[0])
			} else if err == nil {
				say("%s may try to sign in again.", args[0])
			}
			return err
		}),
	}
}

func teamMoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "move ADDRESS", Short: "Say that the team's app is now at another address, to which the members' tokens may go", Args: cobra.ExactArgs(1)}
	name := cmd.Flags().String("app", "", "the `APP` that has moved, if the team has several")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := options(cmd)
		if err != nil {
			return err
		}
		app, address, err := setup.MoveTeam(cmd.Context(), options, *name, args[0])
		if err == nil {
			say("The team's %s is now at %s. Set %s to that, and restart Graft.", app.Title, address, app.Variable("url"))
		}
		return err
	}
	return cmd
}

func teamDropCommand() *cobra.Command {
	return &cobra.Command{
		Use: "drop APP", Short: "Stop using an app other than the main one, and erase the members' tokens, reviews and notices for it", Args: cobra.ExactArgs(1),
		RunE: withTeam(func(cmd *cobra.Command, t *team.Team, args []string) error {
			app, err := t.Drop(cmd.Context(), args[0])
			if err == nil {
				say("The team no longer uses %s. Unset %s, and restart Graft without --%s-url.", app.Title, app.Variable("url"), app.Name)
			}
			return err
		}),
	}
}

// refuseTeamHome keeps a team's home from being served as one person's, with a pane that a link would open.
func refuseTeamHome(cmd *cobra.Command) error {
	options, err := options(cmd)
	if err != nil {
		return err
	}
	isTeam, err := setup.IsTeamHome(cmd.Context(), options)
	if isTeam {
		return fmt.Errorf("%s %w; serve it with --team, --url and --pane-url", options.Home, setup.ErrTeamHome)
	}
	return err
}
