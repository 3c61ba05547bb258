package service

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"graft/engine/view"
	"graft/internal/xslices"
	"graft/review"
)

// Pending is what a page may know of a review that waits for the owner: who asks for which kind of change to which record.
// It has no value and no reason, which may come from data that the page cannot see.
type Pending struct {
	ID       string          `json:"id"`
	Proposer review.Proposer `json:"proposer"`
	Changes  []PendingChange `json:"changes"`

	summary review.Summary
}

// PendingChange is one change of a pending review.
type PendingChange struct {
	// Label names the action, in English.
	Label string `json:"label"`
	// Page is that of the record, or of the one that it is part of.
	Page view.Page `json:"page,omitempty"`

	title string
}

// maxPending is far more reviews than may be pending at once.
const maxPending = 200

// Pending lists, oldest first, the reviews that wait to change the page's app.
// It leaves out those of a feature that the page may not see, and those that were proposed on the own board.
func (s Page) Pending(ctx context.Context) ([]Pending, error) {
	app, err := s.findApp(s.app)
	if err != nil || app.ledger == nil {
		return nil, err
	}
	open, err := app.ledger.List(ctx, review.Filter{Open: true, Limit: maxPending})
	if err != nil {
		return nil, err
	}
	var pending []Pending
	pageOf := app.pageFinder()
	for _, listed := range open.Reviews {
		if listed.State != review.Pending || !s.maySee(ctx, listed.Proposer) {
			continue
		}
		items := listed.Preview
		if len(items) < listed.Total {
			whole, err := app.ledger.Get(ctx, listed.ID)
			if err != nil {
				return nil, err
			}
			items = whole.Items
		}
		items = xslices.Filter(items, func(item review.Item) bool { return item.State == review.Pending })
		pending = append(pending, Pending{ID: listed.ID, Proposer: listed.Proposer, summary: listed.Summary, Changes: xslices.Map(items, func(item review.Item) PendingChange {
			return PendingChange{Label: item.Label, Page: pageOf(item.Subject.URL), title: item.Subject.Title}
		})})
	}
	return pending, nil
}

func (s Page) maySee(ctx context.Context, by review.Proposer) bool {
	if s.ownBoard || by.Feature == "" {
		return true
	}
	scope, err := s.noticeScope(ctx)
	if by.Kind == review.Rule {
		return err == nil && !by.OwnBoard && slices.Contains(scope.Features, by.Feature)
	}
	_, err = s.Feature(ctx, by.Feature, "")
	return err == nil && !by.OwnBoard
}

// pageFinder reads the ids in one of the app's addresses, by the patterns that find them in its pages.
func (a wiredApp) pageFinder() func(address string) view.Page {
	patterns := map[string]*regexp.Regexp{}
	if a.Pages != nil {
		for key, lookup := range a.Pages.Slots.Page {
			if !lookup.IsHandle {
				patterns[key] = regexp.MustCompile(lookup.Pattern)
			}
		}
	}
	return func(address string) view.Page {
		page := view.Page{}
		for key, pattern := range patterns {
			if found := pattern.FindStringSubmatch(address); found != nil {
				page[key], _ = strconv.ParseInt(found[1], 10, 64) // the group holds digits
			}
		}
		return page
	}
}

// mostNamedRecords is how many records a review's row names.
const mostNamedRecords = 3

// pendingRows words the pending reviews for a widget that lists them.
func (e evaluation) pendingRows(ctx context.Context) ([]view.Review, error) {
	if !e.plan.ShowsReviews() {
		return nil, nil
	}
	pending, err := Page{workspace: e.service, app: e.app.Catalog().App, ownBoard: !e.inApp}.Pending(ctx)
	if len(pending) == 0 {
		return nil, err
	}
	wording, links := e.service.noticeWriter(ctx).wording, e.service.Links()
	return xslices.Map(pending, func(p Pending) view.Review {
		var labels, titles []string
		for _, change := range p.Changes {
			labels, titles = withNew(labels, wording.Say(change.Label)), withNew(titles, change.title)
		}
		if len(titles) > mostNamedRecords {
			titles = append(titles[:mostNamedRecords], "…")
		}
		by := map[review.ProposerKind]string{review.Agent: wording.Say("Proposed by the agent"), review.Owner: wording.Say("Proposed again by you")}[p.Proposer.Kind]
		if by == "" {
			by = p.Proposer.Title
		}
		return view.Review{
			ID: p.ID, Link: links.Review(p.ID), Changes: strings.Join(labels, ", ") + ": " + strings.Join(titles, " · "),
			Count: len(p.Changes), By: by, Expires: p.summary.Expires,
		}
	}), nil
}

func withNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}
