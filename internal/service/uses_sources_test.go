package service_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"graft/connectors/declared"
	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/service"
)

func (r *usesRig) addSource(name string, manifest declared.Manifest) {
	r.Helper()
	_, err := r.AddSource(r.Context(), service.NewSource{Name: name, Manifest: manifest, Replace: true})
	r.must(err)
}

// usingSource is usingShop for a source of one table, whose field ref has a task's reference.
func usingSource(name, columns string, more ...string) []byte {
	query := `{"id": "q", "from": "open_tasks", "join": [{"from": "` + name + `", "as": "row", "on": {"reference": "ref"}, "required": true}]}`
	return []byte(strings.Replace(string(usingShop(query, columns, more...)), `["shop"]`, `["`+name+`"]`, 1))
}

func TestAPlanFollowsItsSourceWhoseNameWinsOverAnEntity(t *testing.T) {
	r := newUsesRig(t)
	file := filepath.Join(t.TempDir(), "projects.csv")
	add := func(text string) {
		r.must(os.WriteFile(file, []byte(text), 0o600))
		r.addSource("projects", declared.Manifest{File: file})
	}
	add("ref,size\nORD-1,3\n")
	r.publish(usingSource("projects", "title row.size project.id"))
	r.consent()
	add("ref,size\nORD-1,large\n")
	if got, want := cells(r.show().Widgets[0]), fmt.Sprintf(`[["Pack one","large",%d]]`, r.web.ID); got != want {
		t.Errorf("the rows are %s, not %s", got, want)
	}
	add("ref,sizeSECRET\nORD-1,3\n")
	if _, text := r.fromKanboard(page.Request{Views: []page.ViewRequest{onDashboard}}); !strings.Contains(text, "no longer fits") || strings.Contains(text, "SECRET") {
		t.Errorf("the page is told %s", text)
	}
}

func TestAGapInASourceIsShownAndIsNeitherNewsNorAReasonToChange(t *testing.T) {
	r := newUsesRig(t)
	var failing atomic.Value
	failing.Store("")
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch number := request.FormValue("page"); number {
		case failing.Load():
			w.WriteHeader(http.StatusNotFound)
		case "1", "2":
			fmt.Fprintf(w, `[{"id": %s, "ref": "ORD-%[1]s"}]`, number)
		default:
			fmt.Fprint(w, "[]")
		}
	}))
	t.Cleanup(api.Close)
	r.addSource("deals", declared.Manifest{URL: api.URL, Entities: []declared.Entity{{
		Name: "all", Path: "/", Paging: &declared.Paging{Kind: "page", Param: "page"},
		Fields: []declared.Field{{Name: "id", Type: "number"}, {Name: "ref", Type: "text"}},
	}}})
	r.publish(usingSource("deals", "title", `, "watches": [`+tellOfRows+`]`))
	r.consent()

	failing.Store("2")
	if result := r.show(); len(result.Gaps) == 0 && result.Trouble == "" {
		t.Errorf("%d rows pass for all of them", result.Widgets[0].Total)
	}
	reply, text := r.fromKanboard(page.Request{Propose: &page.ProposeRequest{ViewRequest: onDashboard, Revision: 1, Intents: []view.Intent{exclaimAll}}})
	if reply.Proposal != nil || !strings.Contains(reply.Error, "could not be read") {
		t.Errorf("a proposal gives %s", text)
	}
	r.tick("failure")
	failing.Store("")
	r.tick()
}
