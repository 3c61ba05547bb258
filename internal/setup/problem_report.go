package setup

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"graft/connectors"
	"graft/internal/export"
)

// Version is the program's. The command sets it.
var Version = "unknown"

// maxDescription is the most characters that a report takes of the user's own words.
const maxDescription = 8000

// longSubjects are the subjects of several words that are Graft's own. In any other, a name may follow the first word.
var longSubjects = []string{"Cost per call", "Done columns", "Former owner", "Reader token", "Time zone"}

// ProblemReport drafts, in Markdown, a report of a problem that can be published. It has the user's description, redacted,
// and what the doctor finds. An agent may ask for it, so it never tries credentials again that were refused.
func (g *Graft) ProblemReport(ctx context.Context, options Options, description string) (string, error) {
	if utf8.RuneCountInString(description) > maxDescription {
		return "", fmt.Errorf("a description holds at most %d characters", maxDescription)
	}
	findings := FindingsInPublic(append([]connectors.Finding{diagnoseHome(ctx, g.home)}, g.DiagnoseOwn(ctx)...))
	for _, app := range g.apps {
		if found := g.diagnoseGently(ctx, app); found != nil {
			findings += fmt.Sprintf("\n%s\n%s", app.Catalog().App, FindingsInPublic(found))
		}
	}
	// After the doctor, which reads the apps, and so learns their names.
	description = export.Redact(strings.TrimSpace(description), g.privateNames(ctx, options))
	if description != "" {
		description = "## What happened\n" + export.InertLines(description) + "\n\n"
	}
	return description + Report(findings), nil
}

func (g *Graft) diagnoseGently(ctx context.Context, app connectors.App) []connectors.Finding {
	switch {
	case app.Unavailable != nil && errors.Is(errors.Join(g.Unusable()...), app.Unavailable):
		return []connectors.Finding{{Level: connectors.Failure, Subject: "Account", Public: "not set up, or its settings cannot be used"}}
	case app.Doctor == nil:
		return nil
	}
	if app.Writer != nil {
		if err := app.Writer.Authenticate(ctx); err != nil {
			return []connectors.Finding{{Level: connectors.Failure, Subject: "Connection", Public: connectors.PublicCause(err)}}
		}
	}
	return app.Doctor.Diagnose(ctx)
}

// FindingsInPublic writes only what is meant for anyone. A finding's message and advice name people, projects and addresses.
func FindingsInPublic(findings []connectors.Finding) string {
	var text strings.Builder
	for _, finding := range findings {
		app, subject := cutApp(finding.Subject)
		if !slices.Contains(longSubjects, subject) {
			subject, _, _ = strings.Cut(subject, " ")
		}
		if finding.Public != "" {
			subject += ": " + export.Redact(finding.Public, nil) // a version is the server's own text
		}
		fmt.Fprintf(&text, "%-8s %s\n", finding.Level, export.Inert(app+subject))
	}
	return text.String()
}

// cutApp splits off the start of a subject that names its app, as it does where there are several.
func cutApp(subject string) (prefix, rest string) {
	for _, app := range Apps() {
		if rest, isOfApp := strings.CutPrefix(subject, app.Title+", "); isOfApp {
			return app.Title + ", ", rest
		}
	}
	return "", subject
}

// Report puts the program's version and the machine's kind above findings that are fit to publish.
func Report(findings string) string {
	return fmt.Sprintf("## Set-up\nGraft %s on %s/%s\n\n## What the doctor found\n```\n%s```\n", Version, runtime.GOOS, runtime.GOARCH, findings)
}

// privateNames lists all that Graft knows to be the user's: settings, features, channels, sources, and the names of the records that it has read.
func (g *Graft) privateNames(ctx context.Context, options Options) []string {
	names := append([]string{g.Home, options.HermesHome}, options.HermesOwner...)
	for _, account := range options.Accounts {
		names = append(names, account.URL, hostOf(account.URL), account.User, account.Token, account.ReaderToken)
	}
	features, _ := g.Features(ctx) // the doctor has reported a failure
	for _, feature := range features {
		names = append(names, feature.ID, feature.Title)
	}
	channels, _ := g.Channels(ctx)
	for _, channel := range channels {
		names = append(names, channel.Name, channel.Target)
	}
	for _, app := range g.apps {
		if app.Unavailable == nil {
			names = append(names, recordNames(ctx, app)...)
		}
	}
	sources, _ := g.Workspace.Sources(ctx)
	for _, source := range sources {
		names = append(append(names, source.Catalog().App, source.Catalog().Title), recordNames(ctx, source)...)
	}
	return names
}
