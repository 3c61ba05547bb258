package kanboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/xslices"
)

// showInProject evaluates one widget on a project's page, reading again whatever it uses.
func (r reader) showInProject(project int64, query, shown string) view.Widget {
	r.t.Helper()
	doc, err := blueprint.Read(fmt.Appendf(nil, `{"version": 1, "title": "T", "app": "kanboard", "places": ["project_tab"],
		"queries": [{"id": "q", %s}], "widgets": [{"id": "w", "query": "q", %s}]}`, query, shown))
	if err != nil {
		r.t.Fatal(err)
	}
	plan, err := engine.Compile(doc, kanboard.Catalog())
	if err != nil {
		r.t.Fatal(err)
	}
	need := inProject(connectors.Need{Fields: plan.Fields()}, project)
	out, err := plan.Evaluate(r.t.Context(), engine.Input{Snapshot: r.load(need, connectors.Anew).Snapshot, Now: time.Now(), Page: need.Page})
	if err != nil || out.View.Widgets[0].State != view.Ready {
		r.t.Fatalf("%v: %+v", err, out)
	}
	return out.View.Widgets[0]
}

func newTask(k *kanboardtest.Target, project int64, title string) int64 {
	return k.Call("createTask", params{"project_id": project, "title": title}).Int()
}

func TestExternalLinksProjectFilesAndMentionsAreRead(t *testing.T) {
	t.Parallel()
	k := kanboardtest.New(t)
	r, task := newReader(t, k), newTask(k, sample.Billing, "With a link")
	link := k.Call("createExternalTaskLink", params{"task_id": task, "url": "https://example.org/spec?a=1", "dependency": "related", "type": "weblink", "title": "Spec"}).Int()
	k.Call("createComment", params{"task_id": task, "user_id": k.Call("getMe", nil).Get("id").Int(), "content": "Over to @dana, cc @bo."})
	file := k.Call("createProjectFile", params{"project_id": sample.Billing, "filename": "charter.txt", "blob": "aGk="}).Int()
	columns := func(fields ...string) string {
		return `"type": "table", "columns": [{"field": "` + strings.Join(fields, `"}, {"field": "`) + `"}]`
	}
	ofTask := fmt.Sprintf(`"where": "task.id == %d`, task)

	links := r.showInProject(sample.Billing, `"from": "external_links", `+ofTask+`"`, columns("title", "kind", "creator.username"))
	enginetest.Equal(t, []any{links.Rows[0]["title"], links.Rows[0]["kind"], links.Rows[0]["creator.username"], links.Marks[0].Links["title"]},
		`["Spec", "weblink", "dana", "https://example.org/spec?a=1"]`)
	k.Call("updateExternalTaskLink", params{"task_id": task, "link_id": link, "title": "Final spec"})
	enginetest.Equal(t, enginetest.Column(r.showInProject(sample.Billing, `"from": "external_links", `+ofTask+`"`, columns("title")).Rows, "title"), `["Final spec"]`)

	comments := r.showInProject(sample.Billing, `"from": "comments", `+ofTask+` && me.username in mentions"`, columns("mentions"))
	enginetest.Equal(t, enginetest.Column(comments.Rows, "mentions"), `[["dana", "bo"]]`)

	ofFile := fmt.Sprintf(`"from": "project_files", "where": "id == %d"`, file)
	files := r.showInProject(sample.Billing, ofFile, columns("name", "size", "creator.username"))
	enginetest.Equal(t, []any{files.Rows[0]["name"], files.Rows[0]["size"], files.Rows[0]["creator.username"]}, `["charter.txt", 2, "dana"]`)
	if address := files.Marks[0].Links["name"]; !strings.HasSuffix(address, fmt.Sprintf("project_id=%d&file_id=%d", sample.Billing, file)) {
		t.Errorf("the file's address is %s", address)
	}
	if elsewhere := r.showInProject(sample.Website, ofFile, columns("name")); elsewhere.Total != 0 {
		t.Errorf("another project lists %v", elsewhere.Rows)
	}
	k.Call("removeProjectFile", params{"project_id": sample.Billing, "file_id": file})
	if after := r.showInProject(sample.Billing, ofFile, columns("name")); after.Total != 0 {
		t.Errorf("a removed file is still listed: %v", after.Rows)
	}
}

func TestAGraphDrawsDependenciesInOtherProjectsOnBothSides(t *testing.T) {
	t.Parallel()
	k := kanboardtest.New(t)
	own, earlier, later := newTask(k, sample.Billing, "Own"), newTask(k, sample.Website, "Earlier"), newTask(k, sample.MobileApp, "Later")
	k.Call("createTaskLink", params{"task_id": own, "opposite_task_id": earlier, "link_id": linkType(k, "is blocked by")})
	k.Call("createTaskLink", params{"task_id": own, "opposite_task_id": later, "link_id": linkType(k, "blocks")})
	k.Call("closeTask", params{"task_id": earlier})
	nameOf := func(project int64) string {
		return k.Call("getProjectById", params{"project_id": project}).Get("name").String()
	}
	for _, after := range []string{"depends_on", "links.filter(l, l.label == 'is blocked by')"} {
		graph := newReader(t, k).showInProject(sample.Billing, fmt.Sprintf(`"from": "open_tasks", "where": "id == %d"`, own),
			`"type": "graph", "after": "`+after+`", "before": "dependents"`).Body.(widget.GraphBody)
		enginetest.Equal(t, xslices.Map(graph.Nodes, func(n widget.GraphNode) []any { return []any{n.Name, n.Place, n.Done, n.Link != ""} }),
			fmt.Sprintf(`[["Earlier", %q, true, true], ["", "", false, false], ["Later", %q, false, true]]`, nameOf(sample.Website), nameOf(sample.MobileApp)))
		enginetest.Equal(t, xslices.Map(graph.Edges, func(e widget.GraphEdge) []int { return []int{e.From, e.To} }), `[[0, 1], [1, 2]]`)
	}
}
