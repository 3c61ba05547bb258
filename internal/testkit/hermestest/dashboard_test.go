package hermestest_test

import (
	"os"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/hermestest"
)

// onlyTheOperatorConfirms has the agent propose a change, which both people then open in the tab.
func onlyTheOperatorConfirms(t *testing.T, k *kanboardtest.Target, profile *hermestest.Profile, operator, guest *browsertest.Page) {
	task := addOverdueTask(k, "Renew the certificate")
	proposed := profile.Tool("graft_propose", object{"changes": []object{{"task": task, "action": "reassign", "owner": sample.Zoe}}})
	for _, page := range []*browsertest.Page{guest, operator} {
		page.Exec(`location.hash = %s`, "review="+proposed.Get("review_id").String())
		page.WaitText(`.review[data-state="pending"]`, "Renew the certificate")
	}
	guest.WaitText(".owner-guest", "second:bo")
	guest.WaitText(".review-bar", "until an operator confirms")
	if buttons := guest.Texts(".review button"); len(buttons) > 0 {
		t.Errorf("a guest is offered %q", buttons)
	}

	operator.Set(".review-wait select", "None")
	operator.Click(`[name="confirm"]`)
	operator.Wait(`.review[data-state="applied"]`)
	if owner := k.Task(task).Get("owner_id").Int(); owner != sample.Zoe {
		t.Errorf("the owner is %d", owner)
	}
}

// theBrowsersPrintHasEveryRow prints a table of which the screen has only a page.
func theBrowsersPrintHasEveryRow(profile *hermestest.Profile, page *browsertest.Page) {
	profile.Tool("graft_publish", object{"spec": object{
		"version": 1, "title": "Paged", "app": "kanboard",
		"queries": []object{{"id": "q", "from": "open_tasks", "limit": 7}},
		"widgets": []object{{"id": "w", "type": "table", "query": "q", "page_size": 5}},
	}})
	page.Exec(`location.hash = "board=paged"`)
	page.WaitText(".graft-pager", "of 7")
	page.Until(`(dispatchEvent(new Event("beforeprint")), deepAll(".graft-printout tbody tr").length === 7)`)
	page.Exec(`dispatchEvent(new Event("afterprint"))`)
}

func TestTheDashboardsTabFollowsItsUserThemeAndLanguage(t *testing.T) {
	t.Parallel()
	s := &scene{t: t, k: kanboardtest.Standin(t, standin.Options{}), profile: hermestest.NewProfile(t)}
	s.connect(s.profile, map[string]string{"operators": "basic:dana"})
	address := hermestest.StandInDashboard(t, s.profile.Serve())
	operator := browsertest.Open(t)
	guest := operator.NewProfile()
	operator.Go(address + "/?user=basic:dana")
	guest.Go(address + "/?user=second:bo")
	onlyTheOperatorConfirms(t, s.k, s.profile, operator, guest)
	theBrowsersPrintHasEveryRow(s.profile, operator)

	const scheme = `getComputedStyle(deep(".owner")).colorScheme === %s`
	operator.Until(scheme, "dark")
	operator.Exec(`document.documentElement.style.setProperty("--background-base", "ivory"); setLocale("de")`)
	operator.WaitText(".owner-header", "Vorlagen")
	operator.Until(scheme, "light")
}

func TestTheTabBehindARealHermesSignIn(t *testing.T) {
	if os.Getenv(hermestest.WebVariable) == "" {
		t.Skipf("set %s to the folder of Hermes' built web dashboard", hermestest.WebVariable)
	}
	hermes, k := hermestest.Real(t), kanboardtest.New(t)
	hermes.Install()
	hermes.Connect(hermestest.Build(t), k.Client, map[string]string{"operators": "basic:dana"})
	address := hermes.Dashboard().String()
	signIn := func(page *browsertest.Page, provider, user string) {
		form := `form[data-provider="` + provider + `"] `
		page.Go(address + "/graft")
		page.Set(form+`[name="username"]`, user)
		page.Set(form+`[name="password"]`, user+"-password")
		page.Click(form + "button")
		page.Wait(".owner-header")
	}
	operator := browsertest.Open(t)
	guest := operator.NewProfile()
	signIn(operator, "basic", "dana")
	signIn(guest, "second", "bo")
	onlyTheOperatorConfirms(t, k, hermes.Profile, operator, guest)
	theBrowsersPrintHasEveryRow(hermes.Profile, operator)
}

func TestARealHermesDraftsAProblemReportWithTheSkill(t *testing.T) {
	hermes, k := hermestest.Real(t), kanboardtest.New(t)
	hermes.Install()
	hermes.Connect(hermestest.Build(t), k.Client, nil)
	call := object{"name": "graft_problem_report", "arguments": object{"description": "No chart for " + k.User}}
	hermes.Model.Script(
		hermestest.Call("skill_view", object{"name": "graft:graft-problem-report"}),
		after(t, "Reporting a problem with Graft", hermestest.Call("tool_call", call)),
		after(t, "No chart for [removed]", hermestest.Say("Here is the report.")),
	)
	hermes.Run("-z", "Report a problem with Graft")
}
