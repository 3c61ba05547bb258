package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/blueprint"
	"graft/fixtures/blueprints"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
)

var axeAll = flag.Bool("axe-all", false, "run axe-core in the dark theme too, on every tab of the gallery, and on its parts in a board and a task's page")

const (
	submitButton = "[data-submit]"
	receipt      = ".graft-receipt"
)

// exampleIDs gives the ids under which the preview saves the blueprints of a folder, by file.
func exampleIDs(t *testing.T, folder fs.FS) map[string]string {
	ids := map[string]string{}
	files, _ := fs.Glob(folder, "*/*.json")
	for _, file := range files {
		document, _ := fs.ReadFile(folder, file)
		spec, err := blueprint.Read(document)
		if err != nil {
			t.Fatal(err)
		}
		ids[file] = service.FeatureID(spec.Title)
	}
	return ids
}

func checkAccessible(p *browsertest.Page, selector string) {
	p.Wait(selector + " >>> :is([data-state=ready], graft-card)")
	p.WaitGone("[data-state=loading]")
	p.Axe(selector)
	if *axeAll {
		p.Prefer("dark")
		p.Axe(selector)
		p.Prefer("light")
	}
}

// The parts share one Chromium.
func TestCardsInChromium(t *testing.T) {
	t.Parallel()
	browser := browsertest.Open(t)
	t.Run("axe", func(t *testing.T) { thePreviewsCardsAndGalleryPassAxe(t, browser.ProfileFor(t)) })
	t.Run("chat", func(t *testing.T) { aCardIsDraftedByKeyboardAndTwoWindowsGiveOneMessage(t, browser.ProfileFor(t)) })
}

func thePreviewsCardsAndGalleryPassAxe(t *testing.T, p *browsertest.Page) {
	app, pane := newUser(t, nil).serving("preview")
	p.Go(pane + "&board")
	p.Wait(".board-feature")
	onBoard := func(id string) {
		p.Exec(`{ window.last = deep(".board-feature"); location.hash = "board=" + %s; }`, id)
		p.Until(`deep(".board-feature") !== last`)
	}
	for _, id := range exampleIDs(t, blueprints.Cards) {
		onBoard(id)
		p.Wait(".graft-card-foot")
		checkAccessible(p, ".board-feature")
		p.Screenshots("card-" + id)
	}

	site, _, _ := strings.Cut(app, "#")
	inPages := map[string]string{
		"gallery/cards.json": "?controller=BoardViewController&action=show&project_id=1",
		"gallery/task.json":  "?controller=TaskViewController&action=show&task_id=1",
	}
	for file, id := range exampleIDs(t, blueprints.Gallery) {
		if inPages[file] != "" {
			continue
		}
		onBoard(id)
		checkAccessible(p, ".board-feature")
		for i := 1; *axeAll && i < len(p.Texts("[role=tab]")); i++ {
			p.Exec(`shownAll("[role=tab]")[%s].click()`, i)
			p.Until(`shownAll("[role=tab]")[%s].ariaSelected === "true"`, i)
			checkAccessible(p, "[role=tabpanel]")
		}
	}
	if !*axeAll {
		return
	}
	for _, query := range inPages {
		p.Go(site + query)
		p.Wait("graft-slot >>> :is([data-state=ready], [type=checkbox])")
		p.WaitGone("[data-state=loading]")
		p.Axe("graft-slot, graft-figures, .board-column-expanded:first-child graft-card")
	}
}

func cardSpec(t *testing.T, kind string) params {
	document, err := blueprints.Cards.ReadFile("cards/" + kind + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return params{"spec": json.RawMessage(document)}
}

func focus(p *browsertest.Page, selector string) {
	p.Wait(selector)
	p.Exec(`shownAll(%s)[0].focus()`, selector)
}

func aCardIsDraftedByKeyboardAndTwoWindowsGiveOneMessage(t *testing.T, tab *browsertest.Page) {
	u := newUser(t, nil)
	u.ok("review", "wait", "0")
	chat, other := u.chat(tab, &sharedBuffer{}), u.chat(tab.NewProfile(), &sharedBuffer{})
	shown := chat.Show(cardSpec(t, "plan"))
	view := chat.View

	// The first step goes down two places, is switched off and gets a note.
	focus(view, "[data-grip]")
	view.Press(kb.ArrowDown)
	view.WaitText("[role=status]", "Back up the database is now number 2 of 4.")
	view.Press(kb.ArrowDown)
	view.WaitText("[role=status]", "number 3 of 4")
	view.Press("\t \t\r")
	view.Wait("textarea:focus")
	view.Press("Done last night")
	view.Wait(".graft-kept-text[data-saved=true]")

	other.Draw(shown)
	other.View.Until(`deep("li:nth-child(3) textarea")?.value === "Done last night" && !deep("li:nth-child(3) input").checked`)
	for _, window := range []*browsertest.Page{view, other.View} { // on a slow machine the second is locked by then
		window.Exec(`{ const button = deep(%s); button?.click(); button?.click(); }`, submitButton)
	}
	for _, window := range []*browsertest.Page{view, other.View} {
		window.WaitText(receipt, "Sent to the chat")
		window.Until(`deepAll("input, textarea").every(input => input.matches(":disabled")) && !deep(%s)`, submitButton)
	}
	view.Axe("main")
	messages := append(chat.Messages(), other.Messages()...)
	const third = `{"included":false,"item":"Back up the database","note":"Done last night","order":3}`
	if len(messages) != 1 || !strings.HasPrefix(messages[0], "My answer to “Plan for the migration”: Order: 1. Announce the downtime") || !strings.Contains(messages[0], third) {
		t.Errorf("the chat got %q", messages)
	}
	id := u.parse(shown).Get("feature_id").String()
	if read := u.run(fmt.Sprintf(`{"feature_id": %q}`, id), "tool", "graft_data").stdout; !strings.Contains(read, third) {
		t.Errorf("the agent reads %s", read)
	}

	// A missing answer holds up its step, and a refused message waits for its button.
	chat.Exec(`{ host.clear(); host.refusing = true; }`)
	chat.Show(cardSpec(t, "steps"))
	view.ClickText("button", "Next")
	view.Wait("[aria-invalid=true]:focus")
	view.Axe("main")
	view.Press("Atlas\t\r")
	view.WaitText("[aria-current=step]", "Method")
	view.Press("\t \t\r")
	view.WaitText("[aria-current=step]", "Remarks")
	view.Click(submitButton)
	view.WaitText(receipt, "the chat has not got it")
	chat.Exec(`host.refusing = false`)
	view.ClickText("button", "Send to the chat")
	view.WaitText(receipt, "Sent to the chat")
	if last := chat.Messages(); !strings.Contains(last[len(last)-1], `{"method":"Kanban","name":"Atlas","remarks":null}`) {
		t.Errorf("the chat got %q", last)
	}
}
