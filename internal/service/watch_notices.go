package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/widget"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/xslices"
)

const (
	// failureGrace is how long a server lets a watch fail before it says so. One lost poll is no news.
	failureGrace = time.Minute
	// maxFailureNotices is how many watches may each say that they fail for one cause. More share one notice.
	maxFailureNotices = 3
)

// noticeWriter words notices for the person, as of one time.
type noticeWriter struct {
	at       time.Time
	language string
	wording  export.Wording
	// retitle puts a template's titles into the language.
	retitle func(store.Notice, store.Feature) store.Notice
}

func (s *workspace) noticeWriter(ctx context.Context) noticeWriter {
	zone, language := s.zoneAndLocale(ctx)
	retitle := func(notice store.Notice, saved store.Feature) store.Notice {
		return s.retitle(ForReader(ctx, language), notice, saved)
	}
	return noticeWriter{at: s.viewTime().In(zone), language: language, wording: export.WordingOf(language), retitle: retitle}
}

func (w noticeWriter) say(message blueprint.Message) string { return w.wording.Sentence(message) }

// reason words an error for a person, where it has such words.
func (w noticeWriter) reason(err error) string {
	if sentence := blueprint.SentenceOf(err); sentence != nil {
		return w.say(*sentence)
	}
	return w.wording.Message(err.Error())
}

// rowText names a row in one line, as in "#7 Fix the login · Website".
func (w noticeWriter) rowText(row widget.WatchedRow) string {
	return strings.Join(xslices.Map(row.Name, func(part widget.NamePart) string {
		if part.Label == "" {
			return part.Text
		}
		return w.say(blueprint.Say(part.Label)) + ": " + cmp.Or(part.Text, w.say(blueprint.Say("None")))
	}), " · ")
}

// of makes a notice of a watch.
func (w noticeWriter) of(run *watchRun, kind store.NoticeKind, text string) store.Notice {
	return w.retitle(store.Notice{
		Kind: kind, At: w.at, App: run.saved.App, Feature: run.saved.ID, FeatureTitle: run.saved.Title,
		Watch: run.spec.ID, Title: run.spec.Title, Text: text, OwnBoard: run.ownBoard, Used: run.used,
	}, run.saved)
}

// tellRows raises a notice for each of the first rows, and one that counts the rest of the total.
func (p *watchPass) tellRows(ctx context.Context, f *Feature, run *watchRun, rows []widget.WatchedRow, total int) {
	if total == 0 {
		return
	}
	writer, everywhere := p.noticeWriter(ctx), f.app.knownProjects(ctx)
	rows = rows[:min(len(rows), maxRowNotices)]
	for _, row := range rows {
		notice := writer.of(run, store.NoticeRow, cmp.Or(writer.rowText(row), f.Title))
		notice.URL, notice.Page, notice.Projects = row.URL, row.Page, f.projectsOf(row, everywhere)
		run.notices = append(run.notices, notice)
	}
	if rest := total - len(rows); rest > 0 {
		text := writer.say(blueprint.Say("More new rows: {count}. The feature shows them all.", "count", strconv.Itoa(rest)))
		run.notices = append(run.notices, writer.of(run, store.NoticeMore, text))
	}
}

// projectsOf gives the row's project. A row that belongs to none, such as a group, may hold data from everywhere.
func (f *Feature) projectsOf(row widget.WatchedRow, everywhere []int64) []int64 {
	if project, belongs := row.Page[f.Catalog().OuterPage()]; belongs {
		return []int64{project}
	}
	return everywhere
}

// failedRun is a watch whose failure is to be told.
type failedRun struct {
	*watchRun
	cause error
}

// fail notes that a watch cannot be evaluated. It says so once, and again only after it has recovered.
func (p *watchPass) fail(ctx context.Context, run *watchRun, cause error) {
	if errors.Is(cause, errNotYet) || ctx.Err() != nil {
		p.polled.Store(run.saved.ID, polledFeature{demand: p.lastPolled(run.saved.ID).demand}) // so that the next pass tries again
		return
	}
	run.FailingSince = cmp.Or(run.FailingSince, p.now)
	passing := p.freshness == connectors.Poll && p.config.ViewTime.IsZero() && p.now.Sub(run.FailingSince) < failureGrace
	if !run.FailureTold && !run.muted && !passing {
		run.FailureTold = true
		p.failed = append(p.failed, failedRun{run, p.Explain(cause)})
	}
}

// watchesTellOfTrouble says that an app cannot be read, and has watches. They say so once, where a failed pass would each time.
func (s *workspace) watchesTellOfTrouble(ctx context.Context, app wiredApp) bool {
	all, err := s.features.List(ctx)
	if err != nil || !slices.ContainsFunc(all, func(saved store.Feature) bool { return isWatched(saved) && saved.App == app.Catalog().App }) {
		return false
	}
	reading, err := evaluation{app: app}.cacheStatus(ctx, connectors.Need{})
	return err == nil && reading.Trouble != ""
}

// tellFailures raises the notices of the failures that are news. One lost connection does not raise one for each of many watches.
func (p *watchPass) tellFailures(ctx context.Context) {
	for rest := p.failed; len(rest) > 0; {
		writer, cause := p.noticeWriter(context.WithoutCancel(ctx)), rest[0].cause
		hasCause := func(other failedRun) bool { return other.cause.Error() == cause.Error() }
		alike, message := xslices.Filter(rest, hasCause), blueprint.Say("This watch is waiting until a problem is solved: {reason}", "reason", writer.reason(cause))
		if len(alike) > maxFailureNotices {
			message = blueprint.Say("This watch and others ({count} in all) are waiting until a problem is solved: {reason}",
				"count", strconv.Itoa(len(alike)), "reason", writer.reason(cause))
			alike = alike[:1]
		}
		for _, run := range alike {
			run.notices = append(run.notices, writer.of(run.watchRun, store.NoticeFailure, writer.say(message)))
		}
		rest = slices.DeleteFunc(rest, hasCause)
	}
}
