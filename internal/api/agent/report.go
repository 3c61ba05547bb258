package agent

import (
	"context"

	"graft/internal/service"
)

// report gives a feature as a file, unless the agent is on another machine, and as text if that fits. It never gives a part of the text.
func report(ctx context.Context, s service.Agent, feature *service.Feature, a dataArguments) (reply, error) {
	written, err := feature.Report(ctx, service.ReportRequest{ViewRequest: a.viewRequest(), Format: a.Format}, inTime)
	if err != nil {
		return nil, err
	}
	var file string
	if !s.IsRemote() {
		file, err = s.SaveReport(written)
	}
	if err != nil {
		return nil, err
	}
	return fitted(1, func(kept int) reply {
		r := withAge(reply{"feature_id": feature.ID, "revision": feature.Revision}, written.Of)
		if file != "" {
			r["file"] = file
		}
		switch {
		case kept == 1:
			r["text"] = written.Text
		case file == "":
			r["cut"] = "the text is too long for a result; give the user the feature's link, where they can download it"
		default:
			r["cut"] = "the text is too long for a result; the file has all of it"
		}
		return r.untrusted()
	}), nil
}
