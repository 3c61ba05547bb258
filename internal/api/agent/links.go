package agent

import (
	"context"
	"encoding/json"

	"graft/internal/service"
)

// maxLink bounds each of a result's two links. A longer one is left out.
const maxLink = 600

// addLinks gives a result the addresses of the feature and the review that it names, while a server runs.
func addLinks(ctx context.Context, s service.Agent, answer reply, arguments []byte) {
	links := s.Links()
	add := func(key, link string) {
		if link != "" && len(link) <= maxLink {
			answer[key] = link
		}
	}
	if id, named := answer["review_id"].(string); named {
		add("review_url", links.Review(id))
	}
	id, named := answer["feature_id"].(string)
	if !named || links.Pane == "" {
		return
	}
	var seen onPage
	_ = json.Unmarshal(arguments, &seen) // the tool has read them already
	if feature, err := s.Feature(ctx, id); err == nil {
		add("feature_url", links.Feature(feature, seen.viewRequest().Page, seen.Controls))
	}
}
