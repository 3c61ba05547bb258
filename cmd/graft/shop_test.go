package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
)

// shopkeeper is a user who has set up the example shop beside Kanboard.
type shopkeeper struct {
	*user
	file string
}

func (u *user) withShop() shopkeeper {
	file := filepath.Join(u.TempDir(), "orders.json")
	s := shopkeeper{u.with("GRAFT_SHOP_FILE=" + file), file}
	s.save(s.read("../../connectors/shop/testdata/orders.json"))
	return s
}

func (s shopkeeper) read(file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		s.Fatal(err)
	}
	return string(data)
}

func (s shopkeeper) save(orders string) {
	if err := os.WriteFile(s.file, []byte(orders), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s shopkeeper) wantStatus(order, want string) {
	s.Helper()
	if got := s.parse(s.read(s.file)).Get(order).Get("status").String(); got != want {
		s.Errorf("%s is %q, want %q", order, got, want)
	}
}

// tool calls a tool in a process of its own, as Hermes does, and wants some words in the answer.
func (s shopkeeper) tool(name, arguments string, words ...string) value {
	s.Helper()
	got := s.run(arguments, "tool", name)
	s.wantIn(got.stdout, words...)
	return s.parse(got.stdout)
}

func (s shopkeeper) wantIn(text string, words ...string) {
	s.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			s.Errorf("no %q in %s", word, text)
		}
	}
}

func (s shopkeeper) proposeStatus(order, status string) string {
	s.Helper()
	change := fmt.Sprintf(`{"app": "shop", "changes": [{"order": %q, "action": "set_status", "status": %q}]}`, order, status)
	return s.tool("graft_propose", change, "pending").Get("review_id").String()
}

func (s shopkeeper) confirm(review string) string {
	s.Helper()
	return s.inTerminal("review", "confirm", review).answer(question, "y\n").end().stdout
}

func TestTheShopIsUnknownUntilItIsSetUp(t *testing.T) {
	u, _, _ := ownerWithTask(t, "Unrelated")
	met := u.ok("features", "templates") + u.run("", "doctor").stdout + u.run(`{"app": "elsewhere"}`, "tool", "graft_capabilities").stdout
	if strings.Contains(strings.ToLower(strings.ReplaceAll(met, u.home, "")), "shop") || !strings.Contains(met, "hermes") {
		t.Error(met)
	}
	s := u.withShop()
	s.wantIn(s.ok("features", "templates"), "orders", "release-room")
	s.tool("graft_capabilities", `{}`, `"shop"`)
	if guide := s.tool("graft_capabilities", `{"app": "shop"}`, "Orders to ship", "set_status").Get("text").String(); strings.Contains(strings.ToLower(guide), "kanboard") {
		t.Errorf("the shop's guide names Kanboard:\n%s", guide)
	}
}

func TestASecondAppHasItsOwnReviews(t *testing.T) {
	u, k, task := ownerWithTask(t, "Count the stock")
	s := u.withShop()
	feature := s.tool("graft_publish", `{"spec": `+s.read("../../connectors/shop/templates/orders.json")+`}`, "Gift wrap").Get("feature_id").String()
	s.wantIn(s.ok("show", feature), "ORD-1", "Leave with the neighbour")

	ofKanboard, ofShop := s.propose(reassign, task, sample.Zoe), s.proposeStatus("ORD-1", "packed")
	s.wantIn(s.ok("review", "list"), fmt.Sprintf(`Reassign: #%d "Count the stock"`, task), `Set status: ORD-1 "Kettle"`)
	if id := s.parse(s.ok("review", "show", ofKanboard, "--json")).Get("items").List()[0].Get("record").Raw; id != float64(task) {
		t.Errorf("the task's id is %#v", id)
	}
	s.wantStatus("ORD-1", "open")
	s.wantIn(s.confirm(ofShop), "Shop at", "applied")
	s.wantStatus("ORD-1", "packed")
	wantWrites(t, k, 0)
	if list := u.ok("review", "list"); strings.Contains(list, ofShop) || s.state(ofKanboard) != "pending" {
		t.Errorf("without the shop, the reviews are:\n%s", list)
	}
	u.fails("another account", "review", "undo", ofShop)

	s.confirm(ofKanboard)
	s.confirm(s.parse(s.ok("review", "undo", ofShop, "--json")).Get("id").String())
	s.wantStatus("ORD-1", "open")
	wantWrites(t, k, 1)
}

func TestAQueryOnAnOnDemandFieldPicksTextIDs(t *testing.T) {
	u, _, _ := ownerWithTask(t, "Unrelated")
	s := u.withShop()
	const gifts = `{"app": "shop", "queries": [{"id": "gifts", "from": "orders", "where": "'Gift wrap' in notes"}],
		"change": {"action": "set_status", "status": "shipped"}}`
	review := s.tool("graft_propose", gifts, `"total":1`, "ORD-1").Get("review_id").String()
	s.save(strings.Replace(s.read(s.file), "Gift wrap", "Plain box", 1))
	s.confirm(review)
	s.wantStatus("ORD-1", "open")

	s.save(strings.Replace(s.read(s.file), "Plain box", "Gift wrap", 1))
	s.confirm(s.tool("graft_propose", gifts).Get("review_id").String())
	s.wantStatus("ORD-1", "shipped")
}

func TestTheShopRefusesWhatItCannotDo(t *testing.T) {
	u, _, _ := ownerWithTask(t, "Unrelated")
	s := u.withShop()
	s.tool("graft_propose", `{"app": "shop", "changes": [{"order": 1, "action": "set_status", "status": "lost", "price": 0}, {"action": "close"}]}`,
		"/changes/0/order", "in quotes", "/changes/0/status", "/changes/0/price", "/changes/1/action")
	s.tool("graft_propose", `{"app": "shop", "changes": [{"order": "ORD-9", "action": "set_status", "status": "open"}]}`, "There is no order ORD-9.")

	review := s.proposeStatus("ORD-2", "shipped")
	s.save(strings.Replace(s.read(s.file), "packed", "open", 1))
	s.wantIn(s.confirm(review), "stale", "Changed meanwhile")
	s.wantStatus("ORD-2", "open")

	s.ok("features", "add", "orders")
	s.ok("show", "orders")
	s.save("{")
	got := s.run("", "show", "orders")
	s.wantIn(got.stdout+got.stderr, "does not hold orders")
}

func TestTheOwnBoardProposesAChangeToTheShop(t *testing.T) {
	u, k, task := ownerWithTask(t, "Count the stock")
	browser, s := browsertest.Open(t), u.withShop()
	s.save(strings.Replace(s.read(s.file), "ORD-2", `A,\"2\"#2`, 1))
	s.ok("features", "add", "orders")
	s.propose(reassign, task, sample.Zoe)
	_, pane := s.serving("serve")
	browser.Go(pane)
	browser.WaitText(".review-items", fmt.Sprint("#", task))
	browser.Exec(`location.hash = "board=orders"`)

	const first, second = "[data-widget=orders] tbody tr:nth-child(1) ", "[data-widget=orders] tbody tr:nth-child(2) "
	browser.WaitText(second, "Gift wrap")
	browser.ClickText(second+"button", "Set status")
	browser.Set(".graft-popup select", "packed")
	browser.ClickText(".graft-popup button", "Add to draft")
	browser.ClickText(first+"button", "Ship")
	browser.Wait(first + "[data-state=draft]")
	browser.Screenshots("shop-draft")
	// An order that leaves the feature is named in the review by the id in its row's key.
	s.save(strings.Replace(s.read(s.file), "packed", "shipped", 1))
	browser.ClickText(".graft-drafts button", "Send for review")
	browser.Wait("[data-widget=orders] [data-state=pending]")

	browser.Exec(`location.hash = "review"`)
	browser.WaitText(".review-list", "Count the stock")
	browser.ClickText(".review-list button", "Kettle")
	browser.WaitText(".review-items", "ORD-1 Kettle")
	shown := browsertest.Eval[string](browser, `deep(".review").textContent`)
	if strings.Contains(shown, "#ORD") || strings.Contains(shown, "#A") || !strings.Contains(shown, `A,"2"#2`) {
		t.Errorf("the review reads: %s", shown)
	}
	browser.Screenshots("shop-review")
	browser.ClickText("[name=confirm]", "Confirm")
	browser.Wait(".review[data-state=applied]")
	s.wantStatus("ORD-1", "packed")
	wantWrites(t, k, 0)
}
