package service

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"strings"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store"
)

// IsRemote says that the person is on another machine, so that none of this one's files are theirs.
func (s Agent) IsRemote() bool { return s.config.Remote }

// checkAdministrator fails unless the person may change what a whole team shares, as the administrators of its main app may.
func (s *workspace) checkAdministrator(ctx context.Context) error {
	if s.config.Member == "" {
		return s.main().Unavailable
	}
	app, err := s.findApp(s.config.Expected[0])
	if err != nil {
		return err
	}
	return s.checkAdministratorOf(ctx, app.App)
}

// checkAdministratorOf fails unless the person administers an app, or has the server's terminal.
func (s *workspace) checkAdministratorOf(ctx context.Context, app connectors.App) error {
	if !s.config.Remote || app.Unavailable != nil {
		return app.Unavailable
	}
	isAdministrator, err := app.Access.IsAdministrator(ctx)
	if err == nil && !isAdministrator {
		return blueprint.Say("This affects the whole team, so only an administrator of {app} can do it.", "app", app.Catalog().Title).Err()
	}
	return err
}

// Explain names the cause and the remedy where an error is the home's, such as a full disk.
// Someone on another machine is told only that, and none of the server's paths.
func (s *workspace) Explain(err error) error {
	err = store.Explain(err, s.home.Dir)
	if err == nil || !s.config.Remote {
		return err
	}
	if _, isOfFile := errors.AsType[*fs.PathError](err); isOfFile || strings.Contains(err.Error(), s.home.Dir) {
		slog.Error("a member's request failed on the server's files", "error", err)
		return serverTrouble().Err()
	}
	return err
}

// withoutPaths is Explain for trouble that is kept as text.
func (s *workspace) withoutPaths(trouble string) string {
	if s.config.Remote && strings.Contains(trouble, s.home.Dir) {
		return serverTrouble().Text
	}
	return trouble
}

func serverTrouble() blueprint.Message {
	return blueprint.Say("Graft's server cannot use its files. Ask whoever runs it to run graft doctor.")
}
