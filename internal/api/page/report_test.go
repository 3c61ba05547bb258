package page_test

import (
	"regexp"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/service"
)

func TestAReportHasEveryRowThatTheControlsLeave(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	for _, title := range []string{"First", "Second", "Third"} {
		project.AddTask(title, nil)
	}
	id := d.Save(strings.Replace(example(t, "work"), `"type": "table",`, `"type": "table", "page_size": 1,`, 1))
	viewer := view.Viewer{Controls: map[string]any{"word": "Second"}, Widgets: map[string]view.WidgetState{"tasks": {Offset: 1}}}
	ask := func(format string) page.Reply {
		return d.Ask(inKanboard, page.Request{Report: &page.ReportRequest{ViewRequest: page.ViewRequest{Feature: id, Viewer: viewer}, Format: format, Language: "de"}})
	}
	for format, want := range map[string]string{
		"markdown": `(?s)^work-[\d-]+\.md .*Without: Second.*\| Titel \|.*\[First\]\(http.*task_id=\d+\).*\[Third\]`,
		"html":     `(?s)^work-[\d-]+\.html .*lang="de".*Without: Second.*>First</a>.*>Third</a>`,
	} {
		file := ask(format).File
		if file == nil || !regexp.MustCompile(want).MatchString(file.Name+" "+file.Text) || strings.Count(file.Text, "Second") != 1 {
			t.Errorf("%s: %v", format, file)
		}
	}
	if reply := ask("pdf"); !strings.Contains(reply.Error, "html or markdown") {
		t.Errorf("another format gave %+v", reply)
	}
	if _, err := d.Manage(t.Context(), service.Command{Action: service.Hide, ID: id}); err != nil || ask("html").File != nil {
		t.Errorf("a page got the report of a hidden feature (%v)", err)
	}
}

func TestAnAddressCarriesTheControls(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	const odd = `1 & "2";?#`
	for _, title := range []string{"First", odd, "7"} {
		project.AddTask(title, nil)
	}
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	feature, err := d.Feature(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	link := func(word string) string {
		return service.Links{Apps: map[string]string{"kanboard": app.URL}}.Feature(feature, view.Page{"project": project.ID}, map[string]any{"word": word})
	}

	browser.Go(link(odd))
	until(browser, titles, []string{"First", "7"})
	browser.Type(word, "First")
	until(browser, `location.href`, link("First"))

	// A link wins over what the browser remembers, and Back undoes it.
	browser.Exec(`location.href = %s`, link("7"))
	until(browser, titles, []string{"First", odd})
	browser.Reload()
	until(browser, titles, []string{"First", odd})
	browser.Exec(`history.back()`)
	until(browser, titles, []string{odd, "7"})

	// A record may be given by its name.
	named := d.Save(`{"version": 1, "title": "Named", "app": "kanboard", "controls": [{"id": "who", "type": "select", "label": "Who", "from": "users"}],
		"widgets": [{"id": "w", "type": "text", "text": "Hello"}]}`)
	browser.Go(app.Feature(named) + "?who=Dana+Whitfield")
	until(browser, `[location.hash, deep("[data-control=who] select")?.selectedOptions[0]?.text]`, []string{"#graft=named?who=2", "Dana Whitfield"})
	browser.Go(link("First"))

	// Where the browser allows no copying, the text is offered.
	browser.Exec(`navigator.clipboard.write = () => Promise.reject(new Error("denied"))`)
	browser.Click(`[aria-label="Copy as Markdown"]`)
	browser.Until(`deep("dialog textarea")?.value.includes("Without: First") && focused() === deep("dialog textarea")`)
}
