package setup

import (
	"context"
	"fmt"

	"graft/connectors"
)

// checkChannels says how each channel last did. It sends nothing.
func (g *Graft) checkChannels(ctx context.Context) (findings []connectors.Finding) {
	list, err := g.Channels(ctx)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Channels", Message: g.Explain(err).Error()}}
	}
	for _, c := range list {
		finding := connectors.Finding{Level: connectors.Fine, Subject: "Channel " + c.Name, Message: fmt.Sprintf("sends to %s; %d waiting", c.Target, c.Waiting)}
		if c.Failure != nil {
			finding.Level, finding.Message = connectors.Warning, fmt.Sprintf("%d waiting. %s", c.Waiting, c.Failure)
			finding.Advice = fmt.Sprintf("Try it again with `graft channels test %[1]q`, or change it with `graft channels add %[2]s %[1]q --replace`.", c.Name, c.Kind)
		}
		findings = append(findings, finding)
	}
	return findings
}
