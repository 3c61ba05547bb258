package redmine

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
)

// Reconnect implements connectors.Doctor.
func (c *Connector) Reconnect(ctx context.Context) error {
	return markRefusal(c.mirror.Sync(ctx, mirror.Wants{Identity: true, Retry: true}, connectors.Recent))
}

// Diagnose implements connectors.Doctor.
func (c *Connector) Diagnose(ctx context.Context) []connectors.Finding {
	if err := c.Reconnect(ctx); err != nil {
		return []connectors.Finding{FindingOf(err)}
	}
	directory := &c.mirror.Copy(mirror.Wants{}, false).Directory
	findings := []connectors.Finding{
		{Level: connectors.Fine, Subject: "Login", Message: fmt.Sprintf("%s (%s) on %s", directory.Me.Name(), directory.Me.Login, c.client.Server())},
		c.zoneFinding(), projectsFinding(directory),
	}
	if len(directory.Trackers) > 0 && directory.Trackers[0].Fields == nil { // the API names no version, but lists these from 5.0 on
		findings = append(findings, connectors.Finding{Level: connectors.Warning, Subject: "Version", Message: "this Redmine is older than 5.0",
			Advice: "Graft needs 5.0 or later to learn which statuses an issue may take. Reading may work."})
	}
	if len(directory.Projects) > 0 {
		findings = append(findings, c.issuesFinding(ctx))
	}
	return findings
}

// FindingOf words a failure with the advice that goes with it. It calls nothing.
func FindingOf(err error) connectors.Finding {
	finding := connectors.Finding{Level: connectors.Failure, Subject: "Connection", Message: err.Error(), Public: connectors.PublicCause(err)}
	if errors.Is(err, rest.ErrNotRedmine) || errors.Is(err, rest.ErrNotFound) {
		finding.Advice = blueprint.Say("Open any issue in a browser and give that page's address.").Text
	}
	return finding
}

func (c *Connector) zoneFinding() connectors.Finding {
	finding := connectors.Finding{Level: connectors.Fine, Subject: "Time zone", Message: fmt.Sprintf("days begin and end in %s", c.zone)}
	if c.options.Account.Zone == "" {
		finding.Message += ", which is this machine's"
		finding.Advice = "Redmine does not tell yours. If My account names another, give it to graft connect --app redmine --zone."
	}
	return finding
}

func projectsFinding(directory *mirror.Directory) connectors.Finding {
	if len(directory.Projects) == 0 {
		return connectors.Finding{Level: connectors.Warning, Subject: "Projects", Message: "this user can see no project",
			Advice: "Add the user under a project's Settings > Members."}
	}
	var readOnly []string
	for _, project := range directory.Projects {
		if !isEditable(directory, &project) {
			readOnly = append(readOnly, fmt.Sprintf("%q", project.Name))
		}
	}
	finding := connectors.Finding{Level: connectors.Fine, Subject: "Projects", Message: fmt.Sprintf("%d visible", len(directory.Projects))}
	finding.Public = finding.Message
	if len(readOnly) > maxNamed {
		readOnly = append(readOnly[:maxNamed], fmt.Sprintf("%d more", len(readOnly)-maxNamed))
	}
	if len(readOnly) > 0 {
		finding.Message += "; issues cannot be edited in " + strings.Join(readOnly, ", ")
	}
	return finding
}

// maxNamed bounds the projects that a finding names.
const maxNamed = 5

// issuesFinding reads one full page, which shows that issues can be read and how long all will take.
func (c *Connector) issuesFinding(ctx context.Context) connectors.Finding {
	began := time.Now()
	page, err := rest.GetPage[rest.Issue](ctx, c.client, "issues.json", "issues", url.Values{"limit": {fmt.Sprint(rest.PageSize)}})
	if err != nil {
		return connectors.Finding{Level: connectors.Failure, Subject: "Issues", Message: err.Error(), Public: connectors.PublicCause(err),
			Advice: "The user needs a role with the permission View Issues, in a project that has the module Issue tracking."}
	}
	took := time.Since(began) * time.Duration(page.Total/rest.PageSize+1)
	return connectors.Finding{Level: connectors.Fine, Subject: "Issues",
		Message: fmt.Sprintf("%d open; the first view reads them in at most about %v", page.Total, took.Truncate(time.Second)+time.Second)}
}
