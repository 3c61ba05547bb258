package team

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"graft/connectors"
	"graft/internal/setup"
)

// Diagnose checks the members, and each of some apps as one of them meets it. It tries no token that has been refused.
func (t *Team) Diagnose(ctx context.Context, apps []*setup.App) []connectors.Finding {
	members, err := t.Members(ctx)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Members", Message: err.Error()}}
	}
	var working []Seat
	var keyless []string
	var findings, own []connectors.Finding
	suspended := map[string][]string{}
	for _, member := range members {
		w := t.workspaceOf(ctx, member)
		member = t.asKept(ctx, member, w)
		for _, account := range member.Accounts {
			if !w.hasToken[account.App] {
				keyless = append(keyless, account.Login)
			} else if account.Suspended {
				suspended[account.App] = append(suspended[account.App], account.Login)
			}
		}
		if !member.Suspended {
			working = append(working, w.seat(member))
			own = append(own, troubleOf(ctx, w.seat(member))...)
		}
	}
	findings = append(findings, connectors.Finding{Level: connectors.Fine, Subject: "Members", Message: fmt.Sprintf("%d joined, of whom %d can use Graft", len(members), len(working))})
	for _, app := range t.server.Apps() {
		findings = append(findings, warnOf(suspended[app.Name], app.Title+" refuses the token of %s", "Each signs in again at the pane. Remove anyone who has gone with `graft team remove`.")...)
	}
	findings = slices.Concat(findings,
		warnOf(slices.Compact(keyless), "Graft has no token that it can read for %s", "Put back the home's key file from your backup, or have each sign in again at the pane."),
		t.diagnoseFormerOwner(ctx), own,
	)
	for _, app := range apps {
		findings = append(findings, diagnoseApp(ctx, app, working)...)
	}
	return findings
}

func diagnoseApp(ctx context.Context, app *setup.App, working []Seat) []connectors.Finding {
	at := slices.IndexFunc(working, func(seat Seat) bool { return seat.Member.Uses(app.Name) })
	if at < 0 {
		return []connectors.Finding{{
			Level: connectors.Warning, Subject: "API", Message: "not checked, since that takes a member's token for " + app.Title,
			Advice: "Join at the pane, and run `graft doctor` again.",
		}}
	}
	return working[at].Graft.DiagnoseApp(ctx, app.Name)
}

func warnOf(logins []string, format, advice string) []connectors.Finding {
	if len(logins) == 0 {
		return nil
	}
	return []connectors.Finding{{Level: connectors.Warning, Subject: "Members", Message: fmt.Sprintf(format, strings.Join(logins, ", ")), Advice: advice}}
}

// troubleOf counts a member's broken features and failing channels. What they are called is the member's own affair.
func troubleOf(ctx context.Context, seat Seat) []connectors.Finding {
	own := slices.DeleteFunc(seat.Graft.DiagnoseOwn(ctx), func(f connectors.Finding) bool { return f.Level == connectors.Fine })
	if len(own) == 0 {
		return nil
	}
	return []connectors.Finding{{
		Level: connectors.Warning, Subject: "Member " + seat.Member.Login,
		Message: fmt.Sprintf("features that do not open, and channels that fail: %d", len(own)), Advice: "Their pane says which.",
	}}
}

func (t *Team) diagnoseFormerOwner(ctx context.Context) []connectors.Finding {
	former, err := t.server.FormerOwner(ctx)
	switch {
	case err != nil:
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Former owner", Message: err.Error()}}
	case former.Exists:
		return []connectors.Finding{{
			Level: connectors.Warning, Subject: "Former owner", Message: "what this home held of one person belongs to no member yet",
			Advice: "Enrol that person with `graft team add`.",
		}}
	}
	return nil
}
