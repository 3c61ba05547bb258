package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"graft/internal/api/agent"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/setup"
)

const (
	// MaxRequestBytes holds the largest draft of changes, or an imported feature, several times over. The owner's upload does not count.
	MaxRequestBytes = 4 << 20
	// deadline leaves a write that is in flight time to end before the plugin gives the process up.
	deadline = 90 * time.Second
)

// Serve answers one request. A refusal is an ordinary reply; the error is only that of writing it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	reply, err := answer(ctx, in)
	if err != nil {
		reply = Reply{Error: err.Error()}
	}
	reply.Version = Version
	return json.NewEncoder(out).Encode(reply)
}

func answer(ctx context.Context, in io.Reader) (Reply, error) {
	request, err := readRequest(in)
	if err != nil {
		return Reply{}, err
	}
	options, err := setup.FromPlugin(request.Profile, request.Settings, request.tokens())
	if err != nil {
		return Reply{}, err
	}
	graft, err := setup.Open(ctx, options)
	if err != nil {
		return Reply{}, err
	}
	defer graft.Close()
	if err := setup.SaveHermesReading(options); err != nil {
		return Reply{}, err
	}
	return session{graft, graft.Scope(options), options, request.guest()}.answer(ctx, request)
}

func readRequest(in io.Reader) (request Request, err error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxRequestBytes+owner.MaxUploadBytes+1))
	if err != nil {
		return request, err
	}
	if len(data) > MaxRequestBytes && len(data)-uploadSize(data) > MaxRequestBytes {
		return request, fmt.Errorf("the request is larger than %d bytes", MaxRequestBytes)
	}
	if err := checkVersion(data); err != nil {
		return request, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the request is malformed: %w", err)
	}
	if !filepath.IsAbs(request.Profile) {
		return request, errors.New("profile must be the absolute path of a Hermes profile's folder")
	}
	asks := []bool{request.Tool != nil, request.Page != nil, request.Chat != nil, request.Owner != nil, request.Check, request.Tick,
		request.Tab, request.Renderer, request.Board, request.ChatDocument}
	if !slices.Contains(asks, true) {
		return request, errors.New("the request asks for nothing; give tool, page, chat, owner, check, tick, tab, renderer, board or chat_document")
	}
	return request, nil
}

// uploadSize is 0 for a request that has none, or that cannot be read.
func uploadSize(data []byte) int {
	var request struct{ Owner struct{ Upload string } }
	_ = json.Unmarshal(data, &request)
	return len(request.Owner.Upload)
}

// checkVersion comes first, so that another version's fields are not reported as mistakes.
func checkVersion(data []byte) error {
	var head struct{ Version int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return fmt.Errorf("the request is not one JSON object: %w", err)
	case head.Version > Version:
		return fmt.Errorf("the plugin speaks version %d and this graft program version %d; update the program", head.Version, Version)
	case head.Version < Version:
		return fmt.Errorf("the plugin speaks version %d and this graft program version %d; install the plugin again", head.Version, Version)
	}
	return nil
}

// session is one profile, open for one request.
type session struct {
	graft   *setup.Graft
	scope   string
	options setup.Options
	// guest is empty for the owner.
	guest string
}

// answer takes the owner's part last, so that an overview shows what the other parts did.
func (s session) answer(ctx context.Context, request Request) (reply Reply, err error) {
	reply.Scope = s.scope
	if s.guest != "" && (request.Check || request.Tick) {
		return reply, owner.OperatorsOnly.Err()
	}
	if request.Tick {
		if err := s.graft.RunPass(ctx); err != nil {
			return reply, err
		}
	}
	if request.Tab {
		reply.Tab = page.DashboardTab()
	}
	if request.Check {
		if err := s.graft.Reconnect(ctx); err != nil {
			return reply, err
		}
	}
	if request.Renderer {
		if reply.Renderer, err = s.renderer(ctx, request.App); err != nil {
			return reply, err
		}
	}
	if request.Board {
		reply.Board = page.BoardDocument()
	}
	if request.ChatDocument {
		if reply.ChatDocument, err = s.chatDocument(); err != nil {
			return reply, err
		}
	}
	if request.Tool != nil {
		reply.Result = s.call(ctx, *request.Tool)
	}
	if request.Chat != nil {
		reply.Chat = s.page(ctx, s.graft.Workspace.Chat(), request.Chat)
	}
	if request.Page != nil {
		reply.Page = s.page(ctx, s.graft.Workspace.Page(cmp.Or(request.App, s.graft.Main().Catalog().App)), request.Page)
	}
	if request.Owner != nil {
		reply.Owner = new(s.owner(ctx, *request.Owner))
	}
	return reply, nil
}

func (s session) call(ctx context.Context, call ToolCall) json.RawMessage {
	if call.Name == reportTool {
		return s.problemReport(ctx, call.Arguments)
	}
	result := agent.Call(ctx, s.graft.Workspace.Agent(), call.Name, call.Arguments)
	if call.Name == agent.ShowTool {
		return s.forHermes(result)
	}
	return json.RawMessage(result.JSON)
}

func (s session) owner(ctx context.Context, request owner.Request) owner.Reply {
	handler := owner.Handler{Owner: s.graft.Owner}
	if s.guest != "" {
		return owner.Guest{Handler: handler, Name: s.guest}.Handle(ctx, request)
	}
	if request.Writes() {
		if err := s.authorize(ctx, request); err != nil {
			return owner.Reply{Error: "nothing was confirmed or sent: " + err.Error()}
		}
	}
	return handler.Handle(ctx, request)
}

// authorize lets only a holder of the account's token confirm. The app is the judge of that, since a review
// queued with any other token could later be applied by a process that has the right one.
func (s session) authorize(ctx context.Context, request owner.Request) error {
	if request.Op == owner.OpConfirm {
		return s.graft.Authenticate(ctx, request.ID)
	}
	return s.graft.Main().Unavailable
}

func (s session) renderer(ctx context.Context, name string) (*Renderer, error) {
	app, err := s.graft.PagesOf(name)
	if err != nil {
		return nil, err
	}
	user, err := app.Pages.User(ctx)
	if err != nil {
		return nil, err
	}
	address := app.Pages.Base
	boot := page.Boot{App: app.Catalog().App, Address: address.String(), User: user, Account: s.scope, Slots: app.Pages.Slots}
	return &Renderer{Origin: (&url.URL{Scheme: address.Scheme, Host: address.Host}).String(), Script: page.Injection(boot)}, nil
}
