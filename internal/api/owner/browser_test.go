package owner_test

import (
	"testing"

	"graft/internal/testkit/browsertest"
)

// The stories share one Chromium and run side by side, since most of their time is spent waiting for the next poll.
func TestInChromium(t *testing.T) {
	browser := browsertest.Open(t)
	for name, story := range map[string]func(*testing.T, *browsertest.Page){
		"draft-reload-review":  aDraftSurvivesAReloadAndBecomesOneReview,
		"keyboard-stale-again": oneEditByKeyboardGoesStaleAndIsProposedAgain,
		"bulk-and-new-tasks":   allMatchingRowsAndNewTasksShareADraft,
		"refusal":              aRefusalKeepsTheDraftAndThePageCannotConfirm,
		"link":                 onlyTheLinkLetsABrowserIn,
		"cancel-confirm-undo":  aReviewIsCancelledConfirmedFoundAndUndone,
		"altered":              anAlteredReviewIsListedAsReplaced,
		"flood":                aFloodMovesNothingThatIsBeingRead,
		"500-changes-stop":     aLongReviewIsShownWholeAndCanBeStopped,
		"unknown-outcome":      anUnknownOutcomeIsSettledByChecking,
		"reject-and-dismiss":   aReviewIsRejectedAndAnUnknownOutcomeDismissed,
		"renewed-and-undone":   aChangeIsMadeOnceThroughRenewalsInThePaneAndThePage,
		"board":                theBoardKeepsEntriesAcrossTabsAndRevisions,
		"groups-and-switcher":  theBoardsFeaturesAreGroupedAndFoundByKey,
		"template-and-history": aTemplateIsAddedRevisedAndRestored,
		"import-and-arrange":   featuresAreImportedArrangedAndArchived,
		"import-to-update":     anImportOffersToUpdate,
		"shared-table":         aTableIsSharedAndEditedInKanboard,
		"entries-while-down":   entriesMadeWhileGraftIsDownAreSavedAfterAReload,
		"lost-reply":           aLostReplyDuplicatesNoText,
		"refused-entry":        textForAWidgetThatWasRevisedAwayIsShownUntilDiscarded,
		"double-click":         aDoubleClickActsOnce,
		"notifications":        aNoticeIsAnnouncedOnceAndNotInQuietHours,
		"done-columns":         doneColumnsAreShownAndChosen,
		"channels":             addsTestsAndRemovesAChannel,
		"sources":              grantsAndRemovesASource,
		"task-history":         stopsRecordingAndForgetsHistory,
		"german":               german.isSpokenFromTemplateToReview,
		"arabic":               arabic.isSpokenFromTemplateToReview,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, browser.ProfileFor(t))
		})
	}
}

// inPane opens the pane by its link, at a place such as "&board".
func (r *rig) inPane(p *browsertest.Page, at string) {
	r.t.Helper()
	p.Go(r.pane.Link() + at)
	p.Wait(".owner-header")
}

// checkAccessibility runs axe-core in light and in dark.
func checkAccessibility(p *browsertest.Page, selector, name string) {
	p.Screenshots(name)
	p.Axe(selector)
	p.Prefer("dark")
	p.Axe(selector)
	p.Prefer("light")
}
