package hermestest_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"graft/fixtures/blueprints"
	"graft/fixtures/kanboardtest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/hermestest"
	"graft/internal/transport/bridge"
)

// show calls graft_show once the plugin has told Graft that it can draw, and gives the turn in which the agent passes its line on.
func (s *scene) show(arguments object) (turn object) {
	s.t.Helper()
	s.Pane.Until(`desktop.calls.some(({path}) => path === "/chat-document") && desktop.open === 0`)
	result := s.agent("graft_show", arguments)
	encoded, _ := json.Marshal(result.Raw)
	return object{"tool": "graft_show", "result": string(encoded), "reply": "Here it is.\n" + result.Get("desktop_line").String()}
}

// converse puts a chat on the screen, and gives its last view.
func (s *scene) converse(session string, turns ...object) *browsertest.Page {
	s.t.Helper()
	s.Pane.Exec(`desktop.converse(%s, %s)`, session, append([]object{}, turns...))
	return s.Pane.Frame(".chat-frame")
}

func TestInDesktopsChatAFeatureIsEditedAndACardAnsweredAndOnlyThePaneConfirms(t *testing.T) {
	s := newScene(t)
	addOverdueTask(s.k, "Renew the certificate")
	s.askForAChangeFromThePage()
	setUp := len(s.k.Standin.WritesSent())
	const row = `[data-widget="overdue"] tbody tr:only-child `
	feature := s.show(object{"spec": releaseRoom(t)})
	view := s.converse("one", feature)
	view.Type(`[data-widget="overdue"] input[type="search"]`, "Renew the certificate")
	view.ClickText(row+"button", "Reassign")
	view.Set(".graft-popup select", "Zoë Müller-Ødegård")
	view.ClickText(".graft-popup button", "Add to draft")
	view.Wait(".graft-drafts button")
	s.Pane.Screenshot("hermes-chat")
	s.Pane.Exec(`desktop.setMode("dark")`)
	view.Until(`getComputedStyle(document.body).backgroundColor === "rgb(29, 30, 35)"`)
	s.Pane.Screenshot("hermes-chat-dark")

	// The edit outlasts a visit to another chat.
	s.converse("two")
	s.Pane.WaitGone(".chat-frame")
	s.converse("one", feature)
	view.ClickText(".graft-drafts button", "Send for review")
	s.Pane.WaitText(`aside .review[data-state="pending"]`, "Renew the certificate")
	s.Pane.ClickText("button", "Back")

	id := s.agent("graft_reviews", object{}).Get("reviews").List()[0].Get("review_id").String()
	s.converse("one", s.show(object{"review_id": id}))
	view.WaitText(".review ins", "Zoë")
	view.ClickText("a", "Open the review")
	s.Pane.Until(`desktop.revealed.join() === "graft:pane,graft:pane"`) // the first was for the page's request
	s.wantWrites(setUp)
	s.Pane.Click(`[name="confirm"]`)
	view.Wait(`.review[data-state="applied"]`)
	s.wantWrites(setUp + 1)

	s.answerACard()

	// Another profile may have a feature of the same id, so its Graft is not asked.
	s.connect(s.profile.Named("work"), nil)
	s.Pane.Exec(`desktop.host.state.profile.set("work")`)
	s.Pane.Until(`desktop.calls.some(({path, profile}) => path === "/chat-document" && profile === "work") && desktop.open === 0`)
	s.Pane.WaitText(".chat-text", "1. On Monday")
}

func exampleCard(t *testing.T, kind string) (spec object) {
	document, err := blueprints.Cards.ReadFile("cards/" + kind + ".json")
	if err != nil || json.Unmarshal(document, &spec) != nil {
		t.Fatalf("%s: %v", kind, err)
	}
	return spec
}

func (s *scene) answerACard() {
	t := s.t
	card := s.show(object{"spec": exampleCard(t, "choice")})
	view := s.converse("one", card)
	view.ClickText("label", "In a week")

	// While another chat has the composer, the answer is stored, and goes to neither.
	s.Pane.Exec(`desktop.host.state.focusedSessionId.set("two")`)
	view.Click("[data-submit]")
	view.WaitText(".graft-receipt[data-delivery=unsent]", "the chat has not got it")
	s.Pane.Exec(`desktop.host.state.focusedSessionId.set("one")`)
	view.ClickText("button", "Send to the chat")
	view.Wait(".graft-receipt[data-delivery=sent]")
	s.Pane.Screenshot("hermes-card")

	s.converse("two")
	s.Pane.WaitGone(".chat-frame")
	s.converse("one", card)
	view.WaitText(".graft-receipt[data-delivery=sent]", "In a week")
	sent := browsertest.Eval[[]string](s.Pane, `desktop.chat`)
	if len(sent) != 1 || !strings.Contains(sent[0], `"day":"In a week"`) {
		t.Errorf("the chat got %q", sent)
	}
}

func TestTheMediaLineComesOnlyAfterADesktopThatDrawsAndItsFileHoldsTheText(t *testing.T) {
	t.Parallel()
	profile, card := hermestest.NewProfile(t), object{"spec": exampleCard(t, "choice")}
	profile.Configure(nil)
	if plain := profile.Tool("graft_show", card); plain.Get("desktop_line").Raw != nil || !strings.Contains(plain.Get("text").String(), profile.Home) {
		t.Errorf("with no Desktop, or an older one, the agent got %v", plain.Raw)
	}
	request, _ := json.Marshal(bridge.Request{Version: bridge.Version, Profile: profile.Home, ChatDocument: true})
	if err := bridge.Serve(t.Context(), bytes.NewReader(request), io.Discard); err != nil {
		t.Fatal(err)
	}
	drawn := profile.Tool("graft_show", card)
	file, err := os.ReadFile(strings.Trim(strings.TrimPrefix(drawn.Get("desktop_line").String(), "MEDIA:"), `"`))
	if err != nil || string(file) != drawn.Get("text").String()+"\n" {
		t.Errorf("%v: %s", err, file)
	}
}

func TestARealHermesGetsTheTextForm(t *testing.T) {
	hermes, k, binary := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t)
	addOverdueTask(k, "Late in plain text")
	hermes.Install()
	hermes.Connect(binary, k.Client, nil)
	passOn := func(chat hermestest.Chat) hermestest.Answer {
		var result struct{ Text string }
		if err := json.Unmarshal([]byte(chat.Last()), &result); err != nil || strings.Contains(chat.Last(), "MEDIA") {
			t.Errorf("%v: %s", err, chat.Last())
		}
		return hermestest.Say(result.Text)(chat)
	}
	for _, c := range []struct {
		spec object
		want []string
	}{
		{releaseRoom(t), []string{"Overdue by owner", "Late in plain text", "graft serve --open"}},
		{exampleCard(t, "choice"), []string{"When do we launch?", "1. On Monday", "2. In a week"}},
	} {
		hermes.Model.Script(hermestest.Call("tool_call", object{"name": "graft_show", "arguments": object{"spec": c.spec}}), passOn)
		said := hermes.Run("-z", "Show me")
		for _, words := range c.want {
			if !strings.Contains(said, words) {
				t.Errorf("no %q in:\n%s", words, said)
			}
		}
	}
}
