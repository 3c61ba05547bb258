package kanboard

import (
	"context"
	"errors"
	"fmt"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
)

// ReaderPower is what a person must know before they give Graft a reader token.
const ReaderPower = "The application token has total power: whoever holds it can read, change and delete everything in Kanboard, and take over any account. " +
	"Graft only reads with it, and shows you only what your own account may see. But it is stored unencrypted, " +
	"so any program that runs as you can take it, including an agent with a shell."

// CheckReader tries the reader token once, even if it was refused before. Having none is no error.
func (c *Connector) CheckReader(ctx context.Context) error {
	if c.reader == nil {
		return nil
	}
	return c.reader.Check(ctx)
}

// readerWarning is nil unless Kanboard has refused the reader token, so that the person's own does all the reading.
func (c *Connector) readerWarning(ctx context.Context) (warning *blueprint.Message, err error) {
	if c.reader == nil {
		return nil, nil
	}
	refused, err := c.reader.Refused(ctx)
	if refused {
		warning = new(blueprint.Say("Kanboard refused the reader token, so Graft reads more slowly, with your own. Replace or remove the reader token."))
	}
	return warning, err
}

// readerFindings tries the reader token, and says whether it is in use.
func (c *Connector) readerFindings(ctx context.Context) (findings []connectors.Finding, inUse bool) {
	if c.reader == nil {
		return nil, false
	}
	finding := connectors.Finding{Level: connectors.Fine, Subject: "Reader token",
		Message: "accepted; Graft reads with it, and uses your own token to check your access each minute and to write"}
	err := c.CheckReader(ctx)
	switch {
	case errors.Is(err, rpc.ErrReaderRefused):
		finding.Level, finding.Message = connectors.Warning, rpc.InFull(err)
		finding.Advice = "Graft reads with your own token meanwhile, and no account is locked by this. " +
			"Give the new token to graft connect or to the Hermes plugin, or remove it there (graft connect --forget-reader-token)."
	case err != nil:
		finding = FindingOf(err)
	}
	return []connectors.Finding{finding}, err == nil
}

// customRoleFindings names the projects that only the reader token can read.
func customRoleFindings(kept *mirror.Copy) (findings []connectors.Finding) {
	for _, p := range kept.Projects {
		if mirror.IsCustomRole(p.Role) && p.Tasks != nil {
			findings = append(findings, connectors.Finding{Level: connectors.Warning, Subject: "Project",
				Message: fmt.Sprintf("%s can be read but not changed, since your role there, %s, is a custom one", p.Name, p.Role),
				Advice:  "Kanboard's API refuses every change by a custom role. Make changes in Kanboard's own pages, or use the role member."})
		}
	}
	return findings
}
