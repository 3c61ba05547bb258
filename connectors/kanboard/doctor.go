package kanboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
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
		return []connectors.Finding{FindingOf(err)}
	}
	user, err := identityOf(profile)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Profile", Message: err.Error()}}
	}
	findings := []connectors.Finding{
		{Level: connectors.Fine, Subject: "Login", Message: fmt.Sprintf("%s (%s) on Kanboard %.40s at %s", user.Name, user.Username, version, c.base),
			Public: fmt.Sprintf("Kanboard %.40s", version)},
		{Level: connectors.Fine, Subject: "Time zone", Message: fmt.Sprintf("dates are read and written in %s", user.Zone)},
	}
	findings = append(findings, releaseFindings(string(version))...)
	reader, byReader := c.readerFindings(ctx)
	findings = append(findings, reader...)
	cost, err := c.measureCost(ctx)
	if err != nil {
		return append(findings, FindingOf(err))
	}
	findings = append(findings, strayFindings(cost.stray)...)
	findings = append(findings, cost.finding(bool(profile.Me.TwoFactor), byReader), loginFinding(byReader))
	findings = append(findings, clockFindings(cost.clockLead)...)
	return append(findings, c.projectFindings(ctx)...)
}

// projectFindings reads open tasks as a first view would, for a limited time.
func (c *Connector) projectFindings(ctx context.Context) []connectors.Finding {
	bounded, cancel := context.WithTimeout(ctx, doctorReading)
	defer cancel()
	wants := mirror.Wants{Parts: []mirror.Part{mirror.Tasks}}
	if err := c.mirror.Sync(bounded, wants, connectors.Recent); err != nil && bounded.Err() == nil {
		return []connectors.Finding{FindingOf(err)}
	}
	kept := c.mirror.Copy(wants)
	findings := []connectors.Finding{readingFinding(kept)}
	for _, gap := range kept.Gaps {
		findings = append(findings, connectors.Finding{Level: connectors.Warning, Subject: "Project", Message: gap.Name + " cannot be read: " + gap.Reason,
			Advice: "Views leave it out and say so. If the cause is a custom role, give Graft a reader token, or replace the role by member, manager or viewer."})
	}
	findings = append(findings, customRoleFindings(kept)...)
	if kept.Whole && len(kept.Projects) > len(kept.Gaps) {
		findings = append(findings, c.doneFinding(ctx))
	}
	return findings
}

// CheckProjects says whether the user has any projects. It reads none of their tasks.
func (c *Connector) CheckProjects(ctx context.Context) connectors.Finding {
	var projects []struct{}
	if err := c.client.Read(ctx, rpc.Call{Method: "getMyProjects", Result: &projects}); err != nil {
		return FindingOf(err)
	}
	return projectCount(len(projects))
}

func projectCount(active int) connectors.Finding {
	if active == 0 {
		return connectors.Finding{Level: connectors.Warning, Subject: "Projects", Message: "this user is a member of no active project",
			Advice: "Add the user under a project's Settings > Permissions. The API shows even an administrator only their own projects."}
	}
	return connectors.Finding{Level: connectors.Fine, Subject: "Projects", Message: fmt.Sprintf("%d active", active), Public: fmt.Sprintf("%d active", active)}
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
		return FindingOf(err)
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

var failureSubjects = map[rpc.Cause]string{
	rpc.ErrRefused: "Login", rpc.ErrForbidden: "Permissions", rpc.ErrUnreachable: "Connection", rpc.ErrUntrusted: "Certificate",
	rpc.ErrSlow: "Connection", rpc.ErrBusy: "Server",
	rpc.ErrRedirected: "Address", rpc.ErrNotKanboard: "Address", rpc.ErrServer: "Server", rpc.ErrTooLarge: "Server",
}

// failureAdvice adds to what each error already says. The page that connects an account translates it.
var failureAdvice = map[rpc.Cause]string{
	rpc.ErrRefused:     blueprint.Say("Give your username, not your email address. Each try that reaches Kanboard counts as a failed login, and the seventh in a row locks the account. An administrator can unlock it sooner, on the user's profile.").Text,
	rpc.ErrNotKanboard: blueprint.Say("Open any board in a browser and give that page's address. A firewall or sign-on page in front of jsonrpc.php also answers this way.").Text,
}

// FindingOf words a failure with the advice that goes with it. It calls nothing.
func FindingOf(err error) connectors.Finding {
	var failure *rpc.Error
	if !errors.As(err, &failure) {
		return connectors.Finding{Level: connectors.Failure, Subject: "Graft", Message: err.Error()}
	}
	return connectors.Finding{Level: connectors.Failure, Subject: failureSubjects[failure.Cause], Message: rpc.InFull(err), Advice: failureAdvice[failure.Cause],
		Public: connectors.PublicCause(err)}
}

// releaseFindings warns of a release whose updateTask takes no hours. A build of a branch has no number, and is taken to be new.
func releaseFindings(version string) []connectors.Finding {
	release := make([]int, 3)
	_, err := fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d.%d", &release[0], &release[1], &release[2])
	if err != nil || slices.Compare(release, []int{1, 2, 14}) >= 0 {
		return nil
	}
	return []connectors.Finding{{Level: connectors.Warning, Subject: "Release", Message: "this Kanboard is older than 1.2.14",
		Advice: "It ignores changes of estimated and spent hours, and more may fail. Upgrade it."}}
}

// strayFindings warns of what the server prints beside its JSON.
func strayFindings(quoted string) []connectors.Finding {
	if quoted == "" {
		return nil
	}
	if strings.HasPrefix(quoted, `"\ufeff`) {
		return []connectors.Finding{{Level: connectors.Warning, Subject: "Replies", Message: "Kanboard prints a byte-order mark before its JSON",
			Advice: "Graft reads past it, but it can break Kanboard's own logins and downloads. Save config.php, and any plugin that was edited, as UTF-8 without a BOM."}}
	}
	return []connectors.Finding{{Level: connectors.Warning, Subject: "Replies", Message: "Kanboard prints " + quoted + " beside its JSON",
		Advice: "Graft reads past it, but it can break Kanboard's own logins and downloads. Set display_errors = Off in php.ini, " +
			"and remove any text outside the PHP tags of config.php."}}
}

// serverCost splits a request's time into what each call adds and what the request costs by itself.
type serverCost struct {
	call, request time.Duration
	clockLead     time.Duration
	stray         string
}

// measureCost times one trivial call alone and in a batch, taking the best of a few tries of each.
func (c *Connector) measureCost(ctx context.Context) (cost serverCost, err error) {
	var took [2][]time.Duration
	for range doctorTries {
		for i, size := range []int{1, doctorBatch} {
			timing, err := c.client.Measure(ctx, slices.Repeat([]rpc.Call{{Method: "getVersion"}}, size)...)
			if err != nil {
				return cost, err
			}
			took[i] = append(took[i], timing.Took)
			cost.stray = cmp.Or(cost.stray, timing.Stray)
			if !timing.Date.IsZero() {
				cost.clockLead = time.Until(timing.Date)
			}
		}
	}
	alone, batched := slices.Min(took[0]), slices.Min(took[1])
	cost.call = max(batched-alone, 0) / (doctorBatch - 1)
	cost.request = max(alone-cost.call, 0)
	return cost, nil
}

// readerRemedy is the only one that spares Kanboard's database.
const readerRemedy = "If you administer this Kanboard, give Graft a reader token, as docs/reader-token.md describes: its calls are quick, and are no logins."

func (cost serverCost) finding(twoFactor, byReader bool) connectors.Finding {
	speed := connectors.Finding{Level: connectors.Fine, Subject: "Cost per call",
		Message: fmt.Sprintf("%d ms with your own token, and %d ms more per request", cost.call.Milliseconds(), cost.request.Milliseconds())}
	speed.Public = speed.Message
	switch {
	case cost.call < costlyCall:
	case twoFactor:
		speed.Level, speed.Advice = connectors.Warning, "No password is hashed for this user, so the server itself is slow: check its load, and that PHP's OPcache is on."
	case !byReader:
		speed.Level = connectors.Warning
		speed.Advice = "Kanboard checks a password hash on every call with your own token, but not with a reader token." +
			" Turning on two-factor login skips the hash, but each call still writes to Kanboard's database, so Graft paces its calls and a long reading takes about as long."
	}
	return speed
}

// loginFinding says what reading does to the account and to other people, however quick the calls are.
func loginFinding(byReader bool) connectors.Finding {
	if byReader {
		return connectors.Finding{Level: connectors.Fine, Subject: "Logins",
			Message: "your own token still checks your access, about once a minute, and makes your changes; each such call counts as a login, and resets your count of failed logins"}
	}
	return connectors.Finding{Level: connectors.Fine, Subject: "Logins",
		Message: "every call counts as a login, and an open view makes up to 30 a minute",
		Advice: "They fill your login history, and reset your count of failed logins, so the lockout hardly protects your password. " +
			`On SQLite each can make someone's edit fail with "database is locked"; Graft paces its calls to keep that rare. ` + readerRemedy}
}

func clockFindings(lead time.Duration) []connectors.Finding {
	if lead.Abs() < skewedClock {
		return nil
	}
	return []connectors.Finding{{Level: connectors.Warning, Subject: "Clock",
		Message: fmt.Sprintf("Kanboard's clock and this machine's differ by %v", lead.Abs().Round(time.Second)),
		Advice:  "What is overdue follows this machine's clock. Set whichever is wrong."}}
}
