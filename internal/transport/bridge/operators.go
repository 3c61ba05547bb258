package bridge

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
)

// guest names whoever Hermes signed in, unless the setting operators lists them. A Hermes with no sign-in has only its owner.
// An id counts only with its provider, since two providers can give the same id to different people.
func (r Request) guest() string {
	operators := strings.Split(r.Settings["operators"], ",")
	isListed := slices.ContainsFunc(operators, func(listed string) bool { return strings.TrimSpace(listed) == r.User })
	if isListed && strings.Contains(r.User, ":") {
		return ""
	}
	return r.User
}

// page answers a request of the page protocol, of which a guest has only a part.
func (s session) page(ctx context.Context, asked service.Page, body json.RawMessage) *page.Reply {
	if s.guest != "" && !page.IsForGuests(body) {
		return &page.Reply{Error: owner.OperatorsOnly.Text, Sentence: &owner.OperatorsOnly}
	}
	return new(page.Handle(ctx, asked, body))
}
