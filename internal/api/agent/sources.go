package agent

import (
	"context"
	"encoding/json"
	"errors"

	"graft/blueprint"
	"graft/internal/service"
)

// draftSource leaves a manifest for the owner. No tool grants, lists or removes one.
func draftSource(ctx context.Context, s service.Agent, name string, manifest object) (reply, error) {
	document, _ := json.Marshal(manifest) // it came from JSON
	err := s.DraftSource(ctx, name, document)
	if problems, isOfManifest := errors.AsType[blueprint.Problems](err); isOfManifest {
		for i := range problems {
			problems[i].Path = "/manifest" + problems[i].Path
		}
	}
	r := reply{"source": name, "next": "nothing is read until the user grants it in the pane, under Settings > Sources; tell them, and then look at it with graft_data"}
	if link := s.Links().Sources(); link != "" {
		r["review_url"] = link
	}
	return r, err
}
