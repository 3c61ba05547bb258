package kanboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard/rpc"
)

var failureSubjects = map[rpc.Cause]string{
	rpc.ErrRefused: "Login", rpc.ErrForbidden: "Permissions", rpc.ErrUnreachable: "Connection", rpc.ErrUntrusted: "Certificate",
	rpc.ErrSlow: "Connection", rpc.ErrBusy: "Server",
	rpc.ErrRedirected: "Address", rpc.ErrNotKanboard: "Address", rpc.ErrServer: "Server", rpc.ErrTooLarge: "Server",
}

// failureAdvice adds to what each error already says.
var failureAdvice = map[rpc.Cause]string{
	rpc.ErrRefused: "Give your username, not your email address. Each try that reaches Kanboard counts as a failed login, and the seventh in a row " +
		"locks the account. An administrator can unlock it sooner, on the user's profile.",
	rpc.ErrNotKanboard: "Open any board in a browser and give that page's address. A firewall or sign-on page in front of jsonrpc.php also answers this way.",
}

func failureFinding(err error) connectors.Finding {
	var failure *rpc.Error
	if !errors.As(err, &failure) {
		return connectors.Finding{Level: connectors.Failure, Subject: "Graft", Message: err.Error()}
	}
	return connectors.Finding{Level: connectors.Failure, Subject: failureSubjects[failure.Cause], Message: err.Error(), Advice: failureAdvice[failure.Cause]}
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

func (cost serverCost) findings(twoFactor bool) []connectors.Finding {
	speed := connectors.Finding{Level: connectors.Fine, Subject: "Cost per call",
		Message: fmt.Sprintf("%d ms, and %d ms more per request", cost.call.Milliseconds(), cost.request.Milliseconds())}
	switch {
	case cost.call < costlyCall:
	case twoFactor:
		speed.Level, speed.Advice = connectors.Warning, "No password is hashed for this user, so the server itself is slow: check its load, and that PHP's OPcache is on."
	default:
		speed.Level = connectors.Warning
		speed.Advice = "Kanboard checks a password hash on every call, even with a token. Turning on two-factor login for this user " +
			"(My profile > Two factor authentication) skips that, and a call then takes a few milliseconds."
	}
	if cost.clockLead.Abs() < skewedClock {
		return []connectors.Finding{speed}
	}
	return []connectors.Finding{speed, {Level: connectors.Warning, Subject: "Clock",
		Message: fmt.Sprintf("Kanboard's clock and this machine's differ by %v", cost.clockLead.Abs().Round(time.Second)),
		Advice:  "What is overdue follows this machine's clock. Set whichever is wrong."}}
}
