package page_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"graft/connectors"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/internal/api/page"
)

func TestACSVsNameSaysHowOldAndHowWholeItIs(t *testing.T) {
	for suffix, fails := range map[string]func(broken int64, call api.Call) bool{
		"":          func(int64, api.Call) bool { return false },
		"-outdated": func(int64, api.Call) bool { return true },
		"-incomplete": func(broken int64, call api.Call) bool {
			return kanboardtest.Value{Raw: call.Params["project_id"]}.Int() == broken
		},
	} {
		d := standinFixture(t)
		broken := d.App.NewProject()
		d.App.NewProject().AddTask("Ship it", nil)
		wanted := page.ViewRequest{Feature: d.Save(example(t, "work"))}
		if suffix == "-outdated" {
			d.Refresh(wanted.Feature)
		}
		d.App.Standin.SetFaults(func(r api.Request) standin.Fault {
			if slices.ContainsFunc(r.Calls(), func(call api.Call) bool { return fails(broken.ID, call) }) {
				return standin.Fault{Kind: standin.StatusBeforeCommit, Status: http.StatusInternalServerError}
			}
			return standin.Fault{}
		})
		_ = d.Main().Sync(t.Context(), connectors.Need{}, connectors.Anew) // an outage is noticed here

		reply := d.Ask(inKanboard, page.Request{CSV: &page.CSVRequest{ViewRequest: wanted, Widget: "tasks"}})
		if reply.File == nil {
			t.Fatalf("%q: %s", suffix, reply.Error)
		}
		name := regexp.MustCompile(fmt.Sprintf(`^work-tasks-\d{4}-\d\d-\d\d-\d{4}%s\.csv$`, suffix))
		if file := reply.File; !name.MatchString(file.Name) || !strings.HasPrefix(file.Text, "\uFEFFTitle,Owner\n") || !strings.HasSuffix(file.Text, "Ship it,\n") {
			t.Errorf("%q: %s holds %q", suffix, file.Name, file.Text)
		}
	}
}
