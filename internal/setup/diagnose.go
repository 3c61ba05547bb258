package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"graft/connectors/kanboard"
	"graft/review"
)

// Diagnose checks the home, its features and the account, which it tries once.
func (g *Graft) Diagnose(ctx context.Context) []kanboard.Finding {
	findings := append([]kanboard.Finding{g.checkDatabase(ctx)}, g.checkFeatures(ctx)...)
	if g.Kanboard == nil {
		return append(findings, kanboard.Finding{Level: kanboard.Failure, Subject: "Account", Message: g.Apps()[0].Unavailable.Error()})
	}
	return append(findings, g.Kanboard.Diagnose(ctx)...)
}

func (g *Graft) checkDatabase(ctx context.Context) kanboard.Finding {
	var verdict string
	if err := g.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		verdict = err.Error()
	}
	if verdict != "ok" {
		return kanboard.Finding{
			Level: kanboard.Failure, Subject: "Home", Message: fmt.Sprintf("the database in %s is damaged: %s", g.Home, verdict),
			Advice: "Restore it from a backup, or export the features that still open and import them into a new home.",
		}
	}
	if err := g.tryWriting(); err != nil {
		return kanboard.Finding{Level: kanboard.Failure, Subject: "Home", Message: g.Explain(err).Error()}
	}
	return kanboard.Finding{Level: kanboard.Fine, Subject: "Home", Message: g.Home}
}

// tryWriting finds a disk that is too full for the next review, while the database can still be read.
func (g *Graft) tryWriting() error {
	probe := filepath.Join(g.Home, "doctor.tmp")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, review.MaxBytes), 0o600)
}

func (g *Graft) checkFeatures(ctx context.Context) []kanboard.Finding {
	saved, err := g.Features().List(ctx)
	if err != nil {
		return []kanboard.Finding{{Level: kanboard.Failure, Subject: "Features", Message: g.Explain(err).Error()}}
	}
	findings := []kanboard.Finding{{Level: kanboard.Fine, Subject: "Features", Message: fmt.Sprint(len(saved), " saved")}}
	for _, feature := range saved {
		if _, err := g.Feature(ctx, feature.ID); err != nil && !feature.Archived {
			findings = append(findings, kanboard.Finding{Level: kanboard.Warning, Subject: "Features", Message: err.Error()})
		}
	}
	return findings
}
