package service

import (
	"context"

	"graft/engine/view"
)

// Enter saves what the owner entered in one of a feature's widgets, and gives the value now kept.
func (s *Service) Enter(ctx context.Context, id string, entry view.Entry) (any, error) {
	feature, err := s.Feature(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := feature.Plan.CheckEntry(entry); err != nil {
		return nil, err
	}
	return s.entries.Enter(ctx, id, entry)
}
