package owner

import (
	"context"

	"graft/internal/export"
	"graft/internal/service"
)

// The operations on a feature's consent to show outside data in its app's pages. All but OpConsent answer with Overview.
const (
	OpConsent         Op = "consent"          // ID: answers with Consent
	OpGiveConsent     Op = "give_consent"     // ID, and the Digest of the Consent that was shown
	OpWithdrawConsent Op = "withdraw_consent" // ID
)

// Outside is the data of other apps and sources that a feature would show in its own app's pages.
type Outside struct {
	// From names those apps and sources, and App the one whose pages it is.
	From string `json:"from"`
	App  string `json:"app"`
	// Allowed says that the owner has consented to all of it.
	Allowed bool `json:"allowed"`
}

// outsideOf is nil for a feature that needs no consent.
func outsideOf(ctx context.Context, feature *service.Feature) *Outside {
	if !feature.NeedsConsent() {
		return nil
	}
	return &Outside{From: export.Visible(feature.OutsideTitles()), App: feature.Catalog().Title, Allowed: !feature.AwaitsConsent(ctx)}
}

func (h Handler) onConsent(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpConsent:
		if reply.Consent, err = h.Owner.Consent(ctx, r.ID); err == nil {
			reply.Consent, err = export.VisibleCopy(reply.Consent)
		}
		return reply, err
	case OpGiveConsent:
		err = h.Owner.GiveConsent(ctx, r.ID, r.Digest)
	case OpWithdrawConsent:
		err = h.Owner.WithdrawConsent(ctx, r.ID)
	}
	if err == nil {
		reply.Overview, err = h.overview(ctx)
	}
	return reply, err
}
