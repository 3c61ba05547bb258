package mcp

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/internal/service"
	"graft/internal/team"
)

// teamHandler keeps no sessions: each request stands on its own key, so a restart interrupts no client.
type teamHandler struct {
	team *team.Team
	sdk  http.Handler
	// lackingApps has the keys whose client last said that it draws no views, which it says only when it connects.
	lackingApps sync.Map
}

// caller is the HTTP request that a call came in.
type caller struct {
	key  string
	seat team.Seat
	ctx  context.Context
}

type callerKey struct{}

// NewTeamHandler offers the tools over Streamable HTTP, to whoever has a member's agent key. The caller checks Origin.
func NewTeamHandler(t *team.Team, version string) http.Handler {
	h := &teamHandler{team: t}
	server := New(version, t.Server().Apps(), func(ctx context.Context) (service.Workspace, error) {
		return ctx.Value(callerKey{}).(caller).seat.Graft.Workspace, nil
	})
	server.AddReceivingMiddleware(h.withinRequest, h.rememberApps)
	// Behind the team's proxy, every request reaches a loopback port under a public name.
	options := &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true}
	h.sdk = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, options)
	return h
}

func (h *teamHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		key = ""
	}
	key = strings.TrimSpace(key)
	seat, err := h.team.ByAgentKey(r.Context(), key)
	switch {
	case err == nil:
		h.sdk.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller{key, seat, r.Context()})))
	case errors.Is(err, team.ErrSuspended):
		refuseKey(w, "the token of this key's member does not work; they must sign in to Graft again at "+h.team.Server().Links().Pane)
	case errors.Is(err, team.ErrNoMember):
		refuseKey(w, "send a valid agent key as Authorization: Bearer KEY; make one at "+h.team.Server().Links().Pane+"#account")
	default:
		slog.Error("an agent key could not be looked up", "error", err)
		http.Error(w, "Graft cannot check the key just now", http.StatusServiceUnavailable)
	}
}

func refuseKey(w http.ResponseWriter, reason string) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="graft"`)
	http.Error(w, reason, http.StatusUnauthorized)
}

// withinRequest ends a call along with its request, and withholds its result if the key has stopped working meanwhile.
func (h *teamHandler) withinRequest(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		from := ctx.Value(callerKey{}).(caller)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(from.ctx, cancel)()
		result, err := next(ctx, method, request)
		if _, isTool := result.(*sdk.CallToolResult); !isTool {
			return result, err
		}
		if _, err := h.team.ByAgentKey(ctx, from.key); err != nil {
			return nil, errors.New("the agent key stopped working during this call")
		}
		return result, err
	}
}

// rememberApps does for a client's later requests what hideApp does where there is a session.
func (h *teamHandler) rememberApps(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		key := ctx.Value(callerKey{}).(caller).key
		result, err := next(ctx, method, request)
		switch result := result.(type) {
		case *sdk.InitializeResult:
			h.lackingApps.Store(key, lacksApps(request))
		case *sdk.ListToolsResult:
			if lacking, _ := h.lackingApps.Load(key); err == nil && lacking == true && request.(*sdk.ListToolsRequest).ClientCapabilities() == nil {
				result.Tools = slices.DeleteFunc(slices.Clone(result.Tools), func(tool *sdk.Tool) bool { return tool.Name == viewTool })
			}
		}
		return result, err
	}
}
