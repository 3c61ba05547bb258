package setup

import (
	"context"

	"graft/connectors"
	"graft/internal/store"
)

// CheckDatabase fails while the database cannot be written, as when it is locked or its disk is full. It is cheap enough to poll.
func (s *Server) CheckDatabase(ctx context.Context) error { return store.CheckWritable(ctx, s.Home.DB) }

// DiagnoseHome checks the whole database, and that its disk has room.
func (s *Server) DiagnoseHome(ctx context.Context) connectors.Finding {
	return diagnoseHome(ctx, s.Home)
}
