package kanboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
)

// What Diagnose may spend, and what it warns of.
const (
	doctorTries   = 3 // timings of each size
	doctorBatch   = 4
	doctorReading = 10 * time.Second
	// costlyCall is well above a call without a password hash (2 ms) and below one with (60 ms or more).
	costlyCall  = 25 * time.Millisecond
	skewedClock = 2 * time.Minute
)

// Diagnose tries the account once, even if it was refused before, and then looks at what a view would meet.
func (c *Connector) Diagnose(ctx context.Context) []connectors.Finding {
	var profile mirror.Profile
	var version rpc.Text
	if err := c.client.Retry(ctx, append(profile.Calls(), rpc.Call{Method: "getVersion", Result: &version})...); err != nil {
		return []connectors.Finding{failureFinding(err)}
	}
	user, err := identityOf(profile)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Profile", Message: err.Error()}}
	}
	findings := []connectors.Finding{
		{Level: connectors.Fine, Subject: "Login", Message: fmt.Sprintf("%s (%s) on Kanboard %.40s at %s", user.Name, user.Username, version, c.base)},
		{Level: connectors.Fine, Subject: "Time zone", Message: fmt.Sprintf("dates are read and written in %s", user.Zone)},
	}
	findings = append(findings, releaseFindings(string(version))...)
	cost, err := c.measureCost(ctx)
	if err != nil {
		return append(findings, failureFinding(err))
	}
	findings = append(findings, strayFindings(cost.stray)...)
	findings = append(findings, cost.findings(bool(profile.Me.TwoFactor))...)
	return append(findings, c.projectFindings(ctx)...)
}

// projectFindings reads open tasks as a first view would, for a limited time.
func (c *Connector) projectFindings(ctx context.Context) []connectors.Finding {
	bounded, cancel := context.WithTimeout(ctx, doctorReading)
	defer cancel()
	wants := mirror.Wants{Parts: []mirror.Part{mirror.Tasks}}
	if err := c.mirror.Sync(bounded, wants, connectors.Recent); err != nil && bounded.Err() == nil {
		return []connectors.Finding{failureFinding(err)}
	}
	kept := c.mirror.Copy(wants)
	findings := []connectors.Finding{readingFinding(kept)}
	for _, gap := range kept.Gaps {
		findings = append(findings, connectors.Finding{Level: connectors.Warning, Subject: "Project", Message: gap.Name + " cannot be read: " + gap.Reason,
			Advice: "Views leave it out and say so. If the cause is a custom role, replace it by member, manager or viewer."})
	}
	if kept.Whole && len(kept.Projects) > len(kept.Gaps) {
		findings = append(findings, c.doneFinding(ctx))
	}
	return findings
}

// CheckProjects says whether the user has any projects. It reads none of their tasks.
func (c *Connector) CheckProjects(ctx context.Context) connectors.Finding {
	var projects []struct{}
	if err := c.client.Read(ctx, rpc.Call{Method: "getMyProjects", Result: &projects}); err != nil {
		return failureFinding(err)
	}
	return projectCount(len(projects))
}

func projectCount(active int) connectors.Finding {
	if active == 0 {
		return connectors.Finding{Level: connectors.Warning, Subject: "Projects", Message: "this user is a member of no active project",
			Advice: "Add the user under a project's Settings > Permissions. The API shows even an administrator only their own projects."}
	}
	return connectors.Finding{Level: connectors.Fine, Subject: "Projects", Message: fmt.Sprintf("%d active", active)}
}

// readingFinding counts the projects, and estimates what is left of their first reading.
func readingFinding(kept *mirror.Copy) connectors.Finding {
	if kept.Whole {
		return projectCount(len(kept.Projects))
	}
	return connectors.Finding{Level: connectors.Fine, Subject: "Projects", Message: fmt.Sprintf("%d active; reading the rest of their tasks will take about %v",
		len(kept.Projects), time.Duration(kept.Progress.SecondsLeft)*time.Second)}
}

// doneFinding names the columns that count as done, or the boards that have none. It reads for a limited time.
func (c *Connector) doneFinding(ctx context.Context) connectors.Finding {
	bounded, cancel := context.WithTimeout(ctx, doctorReading)
	defer cancel()
	boards, err := c.Boards(bounded)
	if err != nil && bounded.Err() != nil {
		return connectors.Finding{Level: connectors.Fine, Subject: "Done columns", Message: "not all read yet; the pane lists them under Done columns"}
	}
	if err != nil {
		return failureFinding(err)
	}
	var names, lacking []string
	for _, board := range boards {
		before := len(names)
		for _, column := range board.Columns {
			if column.Done {
				names = append(names, column.Name)
			}
		}
		if len(names) == before && len(board.Columns) > 0 && !board.Chosen {
			lacking = append(lacking, fmt.Sprintf("%s (ends in %q)", board.Name, board.Columns[len(board.Columns)-1].Name))
		}
	}
	if len(lacking) == 0 {
		slices.Sort(names)
		return connectors.Finding{Level: connectors.Fine, Subject: "Done columns", Message: cmp.Or(strings.Join(slices.Compact(names), ", "), "none")}
	}
	return connectors.Finding{Level: connectors.Warning, Subject: "Done columns", Message: "no column counts as done in " + strings.Join(lacking, ", "),
		Advice: "There, only closed tasks count as done. If a column means done, tick it in the pane, under Done columns."}
}
