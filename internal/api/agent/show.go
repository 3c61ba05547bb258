package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/service"
	"graft/review"
)

// ShowTool is the name of the tool whose result a chat may draw.
const ShowTool = "graft_show"

type showArguments struct {
	FeatureID string `json:"feature_id,omitempty" jsonschema_description:"A saved feature."`
	Spec      object `json:"spec,omitempty" jsonschema_description:"Or a blueprint, such as a card with a question. It is added to no page."`
	ReviewID  string `json:"review_id,omitempty" jsonschema_description:"Or a review."`
	onPage
}

const (
	passTextOn  = "If this chat does not draw the result itself, give the user the text as it is."
	howAnswered = "The answer comes as the user's next message, so end your turn. If they answer by the link instead, graft_data with this feature_id and wait_seconds gets it."
)

func showTool() Tool {
	return define(Tool{
		Name: ShowTool,
		Description: "Show a feature, a question card or a review in the chat. Give one of feature_id, spec and review_id. " +
			"A chat that can will draw it, live and interactive; in any other, give the user the result's text. " +
			"Nothing can be confirmed in a chat.",
		ReadOnly: true,
	}, show)
}

func show(ctx context.Context, s service.Agent, a showArguments) (reply, error) {
	given := slices.DeleteFunc([]bool{a.FeatureID != "", a.Spec != nil, a.ReviewID != ""}, func(is bool) bool { return !is })
	switch {
	case len(given) != 1:
		return nil, refusal("", "give exactly one of feature_id, spec and review_id", "")
	case a.ReviewID == "":
		return showFeature(ctx, s, a)
	case a.Project != 0 || a.Task != 0 || a.Controls != nil:
		return nil, refusal("/review_id", "a review takes no project, task or controls", "")
	}
	return showReview(ctx, s, a.ReviewID)
}

func showFeature(ctx context.Context, s service.Agent, a showArguments) (reply, error) {
	request := a.viewRequest()
	request.Limit = previewRows
	feature, result, err := a.open(ctx, s, request)
	if err != nil {
		return nil, err
	}
	if feature.Plan.IsCard() { // in plain text, an option that is left out cannot be chosen
		request.Limit = service.AllRows
		whole, err := feature.View(ctx, request)
		if err != nil {
			return nil, err
		}
		result.View = whole.View
	}
	closing := whereToOpen(feature, a, s.Links())
	r := withAge(reply{"feature_id": feature.ID, "revision": feature.Revision, "title": feature.Title, "next": passTextOn}, result)
	r["warnings"] = warningLines(slices.Concat(result.BlueprintWarnings, pageWarnings(feature, request.Page)))
	if feature.Plan.IsCard() {
		r["about_answer"] = howAnswered
	}
	if len(request.Page) > 0 {
		r["page"] = request.Page
	}
	if len(a.Controls) > 0 {
		r["controls"] = chosenValues(result.Controls, a.Controls)
	}
	return withText(r.untrusted().ofFeatures(feature.Feature), export.View(result.View), closing), nil
}

func whereToOpen(feature *service.Feature, a showArguments, links service.Links) string {
	page := a.viewRequest().Page
	link := links.Feature(feature, page, a.Controls)
	switch {
	case feature.Hidden:
		return "It is hidden, so no page shows it."
	case link == "":
		return "To use it live, run: graft serve --open"
	case feature.Unlisted && len(page) > 0: // the own board belongs to no project
		return "Open it, without narrowing to this project or task: " + link
	}
	return "Open it: " + link
}

func (a showArguments) open(ctx context.Context, s service.Agent, request service.ViewRequest) (*service.Feature, *service.ViewResult, error) {
	if a.Spec == nil {
		return s.ShowSaved(ctx, a.FeatureID, request, inTime)
	}
	document, _ := json.Marshal(a.Spec) // it came from JSON
	return s.ShowDraft(ctx, document, request, inTime)
}

// chosenValues gives the controls that the agent set as an input takes them: by id, where the agent may have given a name.
func chosenValues(controls []view.Control, given object) object {
	values := object{}
	for _, control := range controls {
		if _, set := given[control.ID]; set {
			values[control.ID] = control.Value
		}
	}
	return values
}

func showReview(ctx context.Context, s service.Agent, id string) (reply, error) {
	found, err := s.ReviewStatus(ctx, id)
	if err != nil {
		return nil, err
	}
	r := reply{"review_id": found.ID, "state": found.State, "next": passTextOn}
	text := export.Review(&review.Review{Summary: found.Summary, Items: found.Items})
	return withText(r.untrusted(), text, whereToDecide(found, s.Links())), nil
}

func whereToDecide(r *service.ReviewStatus, links service.Links) string {
	link := links.Review(cmp.Or(r.Awaits, r.ID))
	switch {
	case r.Allows(review.Confirm) && link != "":
		return "Nothing is changed until you confirm it in Graft's pane: " + link
	case r.Allows(review.Confirm):
		return "Nothing is changed until you confirm it in Graft's pane, or in your terminal with: graft review confirm " + r.ID
	case link != "":
		return "Open it: " + link
	}
	return "It is under History in Graft's pane."
}

// withText gives a reply as many whole lines of a text as fit, and then its closing line.
func withText(r reply, text, closing string) reply {
	lines := strings.Split(export.Relayed(strings.TrimSpace(text)), "\n")
	return fitted(len(lines), func(kept int) reply {
		shown := strings.Join(lines[:kept], "\n")
		if kept < len(lines) {
			shown += fmt.Sprintf("\n[cut: %d more lines]", len(lines)-kept)
		}
		r["text"] = shown + "\n\n" + clip(closing, maxText)
		return r
	})
}
