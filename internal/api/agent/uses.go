package agent

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/internal/api/agent/guide"
	"graft/internal/service"
)

// joinsTopic is the guide's page on uses. It ends with what this person can use.
const joinsTopic = "joins"

// maxUsableNames is how many characters the guide's first page, which is nearly full, spends on naming apps and sources.
const maxUsableNames = 150

// withUsable adds to a page the tables of some apps and sources. A source's names and docs come from outside.
func withUsable(page string, usable []*blueprint.Catalog) reply {
	listed := guide.Usable(usable)
	return fitted(len(listed), func(kept int) reply { return reply{"text": page + clip(listed, kept)}.untrusted() })
}

// consentWarnings says when the app's pages will not show a feature until the owner agrees.
func consentWarnings(ctx context.Context, feature *service.Feature) blueprint.Problems {
	if !feature.AwaitsConsent(ctx) {
		return nil
	}
	return blueprint.Problems{{
		Path:    "/uses",
		Message: fmt.Sprintf("%s's pages show nothing of this feature until the user consents to data from %s there", feature.Catalog().Title, feature.OutsideTitles()),
		Hint:    "tell the user to allow it under Features in Graft's pane, or with `graft features consent ID`",
	}}
}
