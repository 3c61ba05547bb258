package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

// Grant is whose features a renderer may see. The zero value sees none.
type Grant struct {
	// App is the app whose page is asking. It sees only what is placed in that app's pages.
	App string
	// Everything is for the owner's own board, which no app's script can reach.
	Everything bool
}

// visit is the service as far as one grant reaches.
type visit struct {
	service *service.Service
	grant   Grant
}

// errNoFeature is the same for a feature that does not exist and one beyond the grant.
var errNoFeature = errors.New("there is no such feature here")

// feature is the gate: every request that names a feature, or a review that came from one, gets it here.
func (v visit) feature(ctx context.Context, id string) (feature *service.Feature, err error) {
	if v.grant.Everything {
		feature, err = v.service.Feature(ctx, id)
	} else {
		feature, err = v.service.FeatureInApp(ctx, v.grant.App, id)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, errNoFeature
	}
	return feature, err
}

// open finds the feature of a look. An app's page must name one of the feature's places, or none.
func (v visit) open(ctx context.Context, look ViewRequest) (*service.Feature, service.ViewRequest, error) {
	asked := service.ViewRequest{Place: look.Place, Page: look.Page, Viewer: look.Viewer, Cards: look.Cards, Hidden: look.Hidden}
	if max(len(look.Cards), len(look.Hidden)) > MaxCards {
		return nil, asked, fmt.Errorf("this board has %d cards and the limit is %d; narrow it with the app's own filter", len(look.Cards), MaxCards)
	}
	feature, err := v.feature(ctx, look.Feature)
	if err != nil {
		return nil, asked, err
	}
	if !v.grant.Everything && look.Place != "" && !slices.Contains(feature.Plan.Places(), look.Place) {
		return nil, asked, errNoFeature
	}
	return feature, asked, nil
}

// proposed finds a review that came from a feature within the grant. To a page, no other exists,
// and to an app's page none that was proposed on the own board.
func (v visit) proposed(ctx context.Context, id string) (*review.Review, *service.Feature, error) {
	found, err := v.service.Review(ctx, id)
	if errors.Is(err, review.ErrNotFound) || errors.Is(err, review.ErrOtherAccount) {
		return nil, nil, review.ErrNotFound
	}
	if err != nil {
		return nil, nil, err
	}
	by := found.Proposer
	if by.Kind != review.Page || by.OwnBoard && !v.grant.Everything {
		return nil, nil, review.ErrNotFound
	}
	feature, err := v.feature(ctx, by.Feature)
	if errors.Is(err, errNoFeature) {
		return nil, nil, review.ErrNotFound
	}
	return found, feature, err
}
