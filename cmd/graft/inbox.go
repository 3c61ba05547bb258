package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/xslices"
)

const noticeTimeLayout = "Mon 2006-01-02 15:04"

func inboxCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "inbox", Short: "List what the watches have found, newest first", Args: cobra.NoArgs}
	var filter store.NoticeFilter
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Flags().BoolVar(&filter.Unseen, "unseen", false, "leave out what you have seen")
	cmd.Flags().BoolVar(&filter.Snoozed, "snoozed", false, "include what is snoozed")
	cmd.Flags().StringVar(&filter.Feature, "feature", "", "list only the notices of the feature with this `ID`")
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "list only the newest `N`")
	cmd.RunE = withAccess(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		if filter.Limit < 0 {
			return fmt.Errorf("--limit takes a number of notices, not %d", filter.Limit)
		}
		inbox, err := g.Inbox(cmd.Context(), filter)
		if err != nil {
			return err
		}
		if *asJSON {
			return printInboxJSON(cmd.Context(), g, inbox)
		}
		printInbox(cmd.Context(), g, inbox)
		return nil
	})
	cmd.AddCommand(showNoticeCommand(), seenCommand(), snoozeCommand(), watchesCommand(), quietCommand(),
		muteCommand("mute", "Silence a watch", true), muteCommand("unmute", "Let a watch speak again", false))
	return cmd
}

// printInboxJSON adds to each notice the link to its review or its feature.
func printInboxJSON(ctx context.Context, g *setup.Graft, inbox *service.Inbox) error {
	type linked struct {
		store.Notice
		Link string `json:"link,omitempty"`
	}
	links := g.Links()
	return printJSON(struct {
		Notices []linked `json:"notices"`
		*service.Inbox
	}{xslices.Map(inbox.Notices, func(n store.Notice) linked { return linked{n, g.LinkOf(ctx, n, links)} }), inbox})
}

func printInbox(ctx context.Context, g *setup.Graft, inbox *service.Inbox) {
	if len(inbox.Notices) == 0 {
		say("There are no notices.")
	}
	for _, notice := range inbox.Notices {
		state := "new"
		if notice.Seen {
			state = ""
		} else if notice.SnoozedUntil != nil {
			state = "snoozed"
		}
		fmt.Printf("%5d  %-7s  %s  %s\n", notice.ID, state, notice.At.Format(noticeTimeLayout), noticeLine(ctx, g, notice))
	}
	if inbox.More {
		say("There are older ones.")
	}
}

// findNotices refuses an argument that is not the id of a notice.
func findNotices(cmd *cobra.Command, g *setup.Graft, args []string) (ids []int64, found []store.Notice, _ error) {
	for _, arg := range args {
		id, _ := strconv.ParseInt(arg, 10, 64) // no notice has the id 0
		inbox, err := g.Inbox(cmd.Context(), store.NoticeFilter{IDs: []int64{id}, Snoozed: true})
		if err != nil {
			return nil, nil, err
		}
		if len(inbox.Notices) == 0 {
			return nil, nil, fmt.Errorf("there is no notice %.40q; `graft inbox` lists them with their numbers", arg)
		}
		ids, found = append(ids, id), append(found, inbox.Notices...)
	}
	return ids, found, nil
}

func showNoticeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Print a notice, and a digest in full", Args: cobra.ExactArgs(1)}
	asHTML := cmd.Flags().Bool("html", false, "print a digest as the HTML that is mailed")
	cmd.RunE = withAccess(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		ids, found, err := findNotices(cmd, g, args)
		if err != nil {
			return err
		}
		if !*asHTML {
			return printNews(cmd.Context(), g, found)
		}
		digest, err := g.ReadDigest(cmd.Context(), ids[0])
		fmt.Print(digest.HTML)
		return err
	})
	return cmd
}

func seenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "seen ID...", Short: "Mark notices as seen", Args: cobra.ArbitraryArgs}
	all := cmd.Flags().Bool("all", false, "mark every notice that is not snoozed")
	undo := cmd.Flags().Bool("undo", false, "mark them as unseen instead")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("name some notices by their numbers, or give --all")
		}
		ids, _, err := findNotices(cmd, g, args)
		if err != nil {
			return err
		}
		return g.MarkSeen(cmd.Context(), store.NoticeFilter{IDs: ids, Snoozed: !*all}, !*undo)
	})
	return cmd
}

func snoozeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "snooze ID...", Short: "Hide notices for a while", Args: cobra.MinimumNArgs(1)}
	length := cmd.Flags().Duration("for", 24*time.Hour, "how long, as a `DURATION` such as 30m or 48h")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		ids, _, err := findNotices(cmd, g, args)
		if err != nil {
			return err
		}
		return g.Snooze(cmd.Context(), ids, g.Now().Add(*length))
	})
	return cmd
}

func muteCommand(name, short string, muted bool) *cobra.Command {
	return &cobra.Command{
		Use: name + " FEATURE WATCH", Short: short, Args: cobra.ExactArgs(2),
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			return g.Mute(cmd.Context(), store.WatchID{Feature: args[0], Watch: args[1]}, muted)
		}),
	}
}

func watchesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "watches", Short: "List the watches, with their schedules", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		watches, err := g.Watches(cmd.Context())
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(map[string]any{"watches": watches})
		}
		if len(watches) == 0 {
			say("No feature has a watch. Ask your agent for one, such as “tell me when a task goes overdue”.")
		}
		for _, watch := range watches {
			fmt.Println(export.Inert(watchLine(watch)))
		}
		return nil
	})
	return cmd
}

func watchLine(watch service.WatchSummary) string {
	about := []string{watch.Kind}
	if watch.Schedule != "" {
		about = append(about, watch.Schedule, "next "+watch.Next[0].Format(noticeTimeLayout))
	}
	if watch.Unsubscribed {
		about = append(about, "not subscribed")
	}
	if watch.Muted {
		about = append(about, "muted")
	}
	if !watch.FailingSince.IsZero() {
		about = append(about, "failing since "+watch.FailingSince.Format(noticeTimeLayout))
	}
	return fmt.Sprintf("%s %s: %s (%s)", watch.Feature, watch.Watch, watch.Title, strings.Join(about, "; "))
}

func quietCommand() *cobra.Command {
	return &cobra.Command{
		Use: "quiet [FROM TO | off]", Short: "Show or set the quiet hours, as in `quiet 22:00 07:00`", Args: cobra.MaximumNArgs(2),
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			if len(args) > 0 {
				given := store.QuietHours{From: args[0], To: args[len(args)-1]}
				if given == (store.QuietHours{From: "off", To: "off"}) {
					given = store.QuietHours{}
				}
				if err := g.SetQuietHours(cmd.Context(), given); err != nil {
					return err
				}
			}
			hours, err := g.QuietHours(cmd.Context())
			if hours.From != "" {
				fmt.Printf("Quiet from %s to %s.\n", hours.From, hours.To)
			} else if err == nil {
				fmt.Println("There are no quiet hours.")
			}
			return err
		}),
	}
}
