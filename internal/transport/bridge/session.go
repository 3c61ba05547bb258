package bridge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
	"graft/internal/api/agent"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/setup"
	"graft/renderer"
)

// session is one profile, open for one request.
type session struct {
	graft   *setup.Graft
	options setup.Options
}

// answer takes the owner's part last, so that an overview shows what the other parts did.
func (s session) answer(ctx context.Context, request Request) (reply Reply, err error) {
	reply.Scope = s.scope()
	if request.Check {
		if err := s.check(ctx); err != nil {
			return reply, err
		}
	}
	if request.Renderer {
		if reply.Renderer, err = s.renderer(ctx); err != nil {
			return reply, err
		}
	}
	if request.Board {
		if reply.Board, err = boardDocument(); err != nil {
			return reply, err
		}
	}
	if call := request.Tool; call != nil {
		reply.Result = json.RawMessage(agent.Call(ctx, s.graft.Service, call.Name, call.Arguments).JSON)
	}
	if request.Page != nil {
		reply.Page = new(page.New(s.graft.Service).Handle(ctx, page.Grant{App: kanboard.Catalog().App}, request.Page))
	}
	if request.Owner != nil {
		reply.Owner = new(s.owner(ctx, *request.Owner))
	}
	return reply, nil
}

func (s session) scope() string {
	account := s.options.Account
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.options.Home, account.URL, account.User})))
}

func (s session) owner(ctx context.Context, request owner.Request) owner.Reply {
	if request.Writes() {
		if err := s.authorize(ctx, request.Op); err != nil {
			return owner.Reply{Error: "nothing was confirmed or sent: " + err.Error()}
		}
	}
	return owner.NewHandler(s.graft.Service, owner.Options{}).Handle(ctx, request)
}

// authorize lets only a holder of the account's token confirm. Kanboard is the judge of that, since a review
// queued with any other token could later be applied by a process that has the right one.
func (s session) authorize(ctx context.Context, op owner.Op) error {
	connector, err := s.connector(ctx)
	if err != nil || op != owner.OpConfirm {
		return err
	}
	return connector.Client().Read(ctx, rpc.Call{Method: "getMe"})
}

func (s session) connector(ctx context.Context) (*kanboard.Connector, error) {
	if s.graft.Kanboard == nil {
		return nil, errors.New(s.graft.Status(ctx).Trouble)
	}
	return s.graft.Kanboard, nil
}

// check also reads, which clears the trouble that the last read left.
func (s session) check(ctx context.Context) error {
	connector, err := s.connector(ctx)
	if err != nil {
		return err
	}
	if _, err := connector.Check(ctx); err != nil {
		return err
	}
	return connector.Sync(ctx, connectors.Need{}, connectors.Anew)
}

func (s session) renderer(ctx context.Context) (*Renderer, error) {
	connector, err := s.connector(ctx)
	if err != nil {
		return nil, err
	}
	identity, err := connector.Identity(ctx)
	if err != nil {
		return nil, err
	}
	address := connector.Base()
	boot := page.Boot{App: connector.Catalog().App, Address: address.String(), User: identity.ID, Account: s.scope(), Slots: kanboard.Slots}
	return &Renderer{Origin: (&url.URL{Scheme: address.Scheme, Host: address.Host}).String(), Script: page.Injection(boot)}, nil
}

// The frame may run its own script, and load or send nothing.
const boardTemplate = `<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; form-action 'none'">
<style>:root { color-scheme: light dark; background: light-dark(#f5f6f7, #19191a) } body { margin: 0 }</style>
<body><script>SCRIPT</script>`

func boardDocument() (string, error) {
	script, err := renderer.Bundles.ReadFile("dist/framed.js")
	return strings.Replace(boardTemplate, "SCRIPT", string(script), 1), err
}
