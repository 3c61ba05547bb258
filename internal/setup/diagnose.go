package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"graft/connectors"
	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

// Diagnose checks the home, its features, its channels and the account of each app, which it tries once.
func (g *Graft) Diagnose(ctx context.Context) []connectors.Finding {
	findings := append([]connectors.Finding{diagnoseHome(ctx, g.home)}, g.DiagnoseOwn(ctx)...)
	for _, err := range g.Unusable() {
		findings = append(findings, connectors.Finding{Level: connectors.Failure, Subject: "Account", Message: err.Error()})
	}
	for _, app := range g.apps {
		findings = append(findings, g.DiagnoseApp(ctx, app.Catalog().App)...)
	}
	return findings
}

// DiagnoseApp tries one app's account. Where there are several, each finding names its app.
func (g *Graft) DiagnoseApp(ctx context.Context, name string) []connectors.Finding {
	app := g.app(name)
	if app.Doctor == nil {
		return nil
	}
	findings, title := app.Doctor.Diagnose(ctx), app.Catalog().Title
	for i, finding := range findings {
		if len(g.expected) > 1 && finding.Subject != title {
			findings[i].Subject = title + ", " + finding.Subject
		}
	}
	return findings
}

// DiagnoseOwn checks the person's features and channels. It calls no app.
func (g *Graft) DiagnoseOwn(ctx context.Context) []connectors.Finding {
	return append(g.checkFeatures(ctx), g.checkChannels(ctx)...)
}

// Reconnect tries each app's credentials once, even if they were refused before.
func (g *Graft) Reconnect(ctx context.Context) error {
	failures := g.Unusable()
	for _, app := range g.apps {
		if app.Doctor != nil {
			failures = append(failures, app.Doctor.Reconnect(ctx))
		}
	}
	return errors.Join(failures...)
}

func diagnoseHome(ctx context.Context, home *service.Home) connectors.Finding {
	if err := store.CheckIntegrity(ctx, home.DB); err != nil {
		return connectors.Finding{
			Level: connectors.Failure, Subject: "Home", Message: fmt.Sprintf("the database in %s is damaged: %s", home.Dir, err),
			Advice: "Restore it from a backup, or export the features that still open and import them into a new home.",
		}
	}
	if err := tryWriting(home.Dir); err != nil {
		return connectors.Finding{Level: connectors.Failure, Subject: "Home", Message: store.Explain(err, home.Dir).Error()}
	}
	return connectors.Finding{Level: connectors.Fine, Subject: "Home", Message: home.Dir}
}

// tryWriting finds a disk that is too full for the next review, while the database can still be read.
func tryWriting(home string) error {
	probe := filepath.Join(home, "doctor.tmp")
	defer os.Remove(probe)
	return os.WriteFile(probe, make([]byte, review.MaxBytes), 0o600)
}

func (g *Graft) checkFeatures(ctx context.Context) []connectors.Finding {
	saved, err := g.Features(ctx)
	if err != nil {
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Features", Message: g.Explain(err).Error()}}
	}
	findings := []connectors.Finding{{Level: connectors.Fine, Subject: "Features", Message: fmt.Sprint(len(saved), " saved")}}
	for _, feature := range saved {
		if _, err := g.Feature(ctx, feature.ID); err != nil && !feature.Archived {
			findings = append(findings, connectors.Finding{Level: connectors.Warning, Subject: "Features", Message: err.Error()})
		}
	}
	return findings
}
