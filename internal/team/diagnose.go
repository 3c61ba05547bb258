package team

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"graft/connectors"
)

// Diagnose checks the members, and the app as one of them meets it. It tries no token that has been refused.
func (t *Team) Diagnose(ctx context.Context) []connectors.Finding {
	members, err := t.Members(ctx)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Members", Message: err.Error()}}
	}
	var working []Seat
	var suspended, keyless []string
	var findings []connectors.Finding
	for _, member := range members {
		w := t.workspaceOf(ctx, member)
		member, _ = t.check(ctx, member, w, connectors.Poll) // with Poll it only goes by what is kept
		switch {
		case !w.hasToken:
			keyless = append(keyless, member.Login)
		case member.Suspended:
			suspended = append(suspended, member.Login)
		default:
			working = append(working, Seat{Member: member, Graft: w.graft})
			findings = append(findings, troubleOf(ctx, working[len(working)-1])...)
		}
	}
	findings = slices.Concat(
		[]connectors.Finding{{Level: connectors.Fine, Subject: "Members", Message: fmt.Sprintf("%d joined, of whom %d can use Graft", len(members), len(working))}},
		warnOf(suspended, "the app refuses the token of %s", "Each signs in again at the pane. Remove anyone who has gone with `graft team remove`."),
		warnOf(keyless, "Graft has no token that it can read for %s", "Put back the home's key file from your backup, or have each sign in again at the pane."),
		t.diagnoseFormerOwner(ctx), findings,
	)
	if len(working) == 0 {
		return append(findings, connectors.Finding{
			Level: connectors.Warning, Subject: "API", Message: "not checked, since that takes a member's token", Advice: "Join at the pane, and run `graft doctor` again.",
		})
	}
	return append(findings, working[0].Graft.Main().Doctor.Diagnose(ctx)...)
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
