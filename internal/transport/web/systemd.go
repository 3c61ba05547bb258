package web

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"graft/internal/transport/web/proxy"
)

// NotifySystemd tells systemd that the server is ready, and then that it still answers on its port, so that one
// that hangs is restarted. Outside systemd it does nothing.
func (s *TeamServer) NotifySystemd(ctx context.Context) {
	s.notify(daemon.SdNotifyReady)
	defer s.notify(daemon.SdNotifyStopping)
	limit, _ := daemon.SdWatchdogEnabled(false) // it is 0 on an error too
	var ticks <-chan time.Time
	if limit > 0 {
		ticks = time.Tick(limit / 4)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if s.answers(ctx, limit/4) {
				s.notify(daemon.SdNotifyWatchdog)
			}
		}
	}
}

// answers takes any status, since a restart would not bring the app back.
func (s *TeamServer) answers(ctx context.Context, within time.Duration) bool {
	main := s.team.Server().Apps()[0].Name
	address, _ := url.Parse(s.Links().Apps[main] + proxy.HealthPath) // it was checked
	address.Scheme, address.Host = "http", s.Listeners.Apps[main].Addr().String()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := (&http.Client{Timeout: within}).Do(request)
	return err == nil && response.Body.Close() == nil
}

func (s *TeamServer) notify(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		s.Log.Warn("cannot reach systemd", "error", err)
	}
}
