package preview_test

import (
	"regexp"
	"strings"
	"testing"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/setup/preview"
	"graft/internal/store"
	"graft/internal/xslices"
)

func TestEveryWidgetIsInAReportAndADigest(t *testing.T) {
	garbled, notForMail := regexp.MustCompile(`%!|NaN|[+-]Inf`), regexp.MustCompile(`<(svg|style|script|details|img)`)
	for _, feature := range gallery(t) {
		for _, limit := range []int{0, 2} {
			shown, err := feature.Show(t.Context(), service.ViewRequest{Limit: limit}, service.Refresh{})
			if err != nil {
				t.Fatal(err)
			}
			var report strings.Builder
			if err := export.HTML(&report, shown.View); err != nil {
				t.Fatal(err)
			}
			digest := export.Digest(shown.View, "")
			if found := garbled.FindString(report.String()+digest) + notForMail.FindString(digest); found != "" || len(digest) > 100_000 {
				t.Errorf("%s has %q, and a digest of %d bytes", feature.Spec.Title, found, len(digest))
			}
		}
	}
}

func TestThePreviewsInboxHasNewsAndADigest(t *testing.T) {
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Sample: &setup.Sample{Forget: true}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.Close() })
	if err := preview.FillInbox(t.Context(), g.Workspace); err != nil {
		t.Fatal(err)
	}
	inbox, err := g.Inbox(t.Context(), store.NoticeFilter{})
	if err != nil {
		t.Fatal(err)
	}
	kinds := strings.Join(xslices.Map(inbox.Notices, func(n store.Notice) string { return string(n.Kind) }), " ")
	if inbox.Counts["waiting-on-you"] == 0 || strings.Count(kinds, "digest") != 1 || strings.Contains(kinds, "failure") {
		t.Errorf("the inbox has %v unseen, of the kinds %s", inbox.Counts, kinds)
	}
}
