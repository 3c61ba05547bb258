package owner_test

import (
	"strings"
	"testing"

	"graft/fixtures/blueprints"
	"graft/internal/api/owner"
	"graft/internal/api/page"
)

func TestEachMemberGivesTheirOwnAnswerToASharedCard(t *testing.T) {
	_, join := startTeam(t)
	dana, zoe := join("dana"), join("zoe")
	document, _ := blueprints.Cards.ReadFile("cards/confirm.json")
	id := dana.Publish(string(document))
	dana.share(id, only(zoe))
	zoe.own(owner.Request{Op: owner.OpSetWait, Seconds: 0})

	answer := func(m teammate, button string) (secondsLeft int) {
		features := m.own(owner.Request{Op: owner.OpOverview}).Overview.Features
		onBoard := func(request page.Request) page.Reply {
			return page.Handle(t.Context(), m.Seat().Graft.OwnBoardPage(), []byte(jsonOf(request)))
		}
		look := page.ViewRequest{Feature: features[0].ID, Revision: 1}
		card := onBoard(page.Request{Views: []page.ViewRequest{look}}).Results[0].View.Card
		if card.Receipt != nil {
			t.Fatalf("%s sees another's answer", m.Login)
		}
		request := page.AnswerRequest{Step: page.Submit, ViewRequest: look, ID: m.Login, Button: button, Fingerprint: card.Fingerprint}
		return onBoard(page.Request{Answer: &request}).Answer.Receipt.SecondsLeft
	}
	if answer(zoe, "Not yet") != 0 || !strings.Contains(dana.tool("data", `{"feature_id": %q}`, id), `"answer":null`) {
		t.Error("Zoë waits though she has turned that off, or Dana's agent reads her answer")
	}
	answer(dana, "Send it")
}
