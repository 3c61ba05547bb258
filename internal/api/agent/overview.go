package agent

import (
	"cmp"
	"context"
	"fmt"

	"graft/engine/view"
	"graft/internal/service"
)

// overview gives the rows of each table of the app's own survey under its id.
func overview(ctx context.Context, s service.Agent, a dataArguments) (reply, error) {
	catalog, err := s.Catalog(a.App)
	if err != nil {
		return nil, err
	}
	survey := catalog.Overview
	if survey == nil {
		return nil, refusal("/queries", "this app has no overview", "pass queries")
	}
	feature, err := s.Draft(survey)
	if err != nil {
		return nil, err
	}
	request := a.viewRequest()
	request.Limit = rowsPerCall
	result, err := feature.Show(ctx, request, inTime)
	if err != nil {
		return nil, err
	}
	if err := checkReady(result, result.Widgets...); err != nil {
		return nil, err
	}
	return fitted(rowsPerCall, func(kept int) reply {
		r := withAge(reply{"zone": result.Zone, "today": result.Today}, result)
		var cut []string
		for _, w := range result.Widgets {
			rows := w.Rows[:min(kept, len(w.Rows))]
			switch {
			case w.Type == "metrics":
				r[w.ID] = append(w.Rows, view.Row{})[0]
				continue
			case w.ID == "sample":
				rows = rows[:min(cmp.Or(a.SampleSize, defaultSample), len(rows))]
			case len(rows) < w.Total:
				cut = append(cut, fmt.Sprintf("%s: %d of %d; pass queries for the rest", w.ID, len(rows), w.Total))
			}
			r[w.ID] = clipRows(rows)
		}
		if cut != nil {
			r["cut"] = cut
		}
		return r.untrusted()
	}), nil
}
