package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-resty/resty/v2"
)

// pullRequest has the result of each check, by its name.
type pullRequest struct {
	title, branch string
	checks        map[string]string
}

// gitea makes a repository with some pull requests, and gives its address in the API with a token for it.
type gitea func(t *testing.T, pulls []pullRequest) (address, token string)

func TestTheGiteaExample(t *testing.T) { runGiteaExample(t, mockGitea) }

func TestTheGiteaExampleOnARealGitea(t *testing.T) {
	if os.Getenv("GRAFT_TEST_GITEA_URL") == "" {
		t.Skip("set GRAFT_TEST_GITEA_URL, and GRAFT_TEST_GITEA_TOKEN to a token that may create and delete repositories")
	}
	runGiteaExample(t, realGitea)
}

func runGiteaExample(t *testing.T, start gitea) {
	u, k, login := ownerWithTask(t, "Log in")
	project := k.NewProject()
	search, footer := project.AddTask("Search", nil), project.AddTask("Footer", nil)
	many := map[string]string{"last": "failure"} // on the second page, in order of name or of age
	for job := range 50 {
		many[fmt.Sprint("job ", job)] = "success"
	}
	address, token := start(t, []pullRequest{
		{fmt.Sprintf("Fix KB-%d and #%d", login, search), fmt.Sprintf("kb-%d-fix", login), map[string]string{"build": "success"}},
		{"New footer", fmt.Sprintf("kb-%d-footer", footer), nil},
		{fmt.Sprintf("Faster search, #%d", search), "search", many},
		{fmt.Sprintf("Name no card: #%dx", login), "none", map[string]string{"build": "pending"}},
	})
	t.Cleanup(func() { u.keptSecret(token) })
	example, err := os.ReadFile("../../docs/examples/gitea.json")
	manifest := filepath.Join(t.TempDir(), "gitea.json")
	adapted := strings.Replace(string(example), "https://gitea.example.org/api/v1/repos/OWNER/REPOSITORY", address, 1)
	if err := cmp.Or(err, os.WriteFile(manifest, []byte(adapted), 0o600)); err != nil {
		t.Fatal(err)
	}
	u.with("GRAFT_SOURCE_TOKEN="+token).ok("sources", "add", "gitea", manifest)
	u.ok("features", "import", "../../docs/examples/pull-requests.json")

	if app, _ := u.serving("preview", "../../docs/examples/pull-requests.json"); app == "" {
		t.Error("a preview does not have the home's sources")
	}

	var got []string
	for _, row := range u.parse(u.ok("show", "pull-requests", "--json")).Get("widgets").List()[2].Get("rows").List() {
		got = append(got, row.Get("task").Get("name").String()+": "+row.Get("state").String())
	}
	if want := "Log in: passed, Search: passed, Search: failing, Footer: no checks"; strings.Join(got, ", ") != want {
		t.Errorf("the rows are %q, not %s", got, want)
	}

	if piped := u.run("y\n", "features", "consent", "pull-requests"); !piped.failed || !strings.Contains(piped.stderr, "needs a terminal") {
		t.Errorf("a script's consent gives %+v", piped)
	}
	if typed := u.inTerminal("features", "consent", "pull-requests").answer("[y/N]", "y\n").end(); typed.failed || !strings.Contains(typed.stdout, "Branch") {
		t.Errorf("the owner's consent gives %+v", typed)
	}
	u.ok("features", "consent", "pull-requests") // it is given, so nothing is asked
	u.ok("sources", "remove", "gitea")
	u.fails("no app or source of that name", "show", "pull-requests")
}

// mockGitea answers as Gitea 1.25 does: 50 checks to a page with no Link header, and null where there are none.
func mockGitea(t *testing.T, pulls []pullRequest) (address, token string) {
	token = rand.Text()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var rows []string
		var page, number int
		_, _ = fmt.Sscan(r.FormValue("page"), &page)
		_, _ = fmt.Sscanf(path.Base(path.Dir(r.URL.Path)), "sha%d", &number)
		for i, pull := range pulls {
			if number == 0 {
				rows = append(rows, fmt.Sprintf(`{"number": %d, "title": %q, "head": {"ref": %q, "sha": "sha%[1]d"}, "user": {"login": "dana"},
					"updated_at": "2027-03-01T09:00:00Z", "html_url": "https://gitea.example.org/pulls/%[1]d"}`, i+1, pull.title, pull.branch))
			}
			for _, name := range slices.Sorted(maps.Keys(pull.checks)) {
				if number == i+1 {
					rows = append(rows, fmt.Sprintf(`{"context": %q, "status": %q, "target_url": ""}`, name, pull.checks[name]))
				}
			}
		}
		list := "[" + strings.Join(rows[min(50*page-50, len(rows)):min(50*page, len(rows))], ",") + "]"
		switch {
		case r.Header.Get("Authorization") != "token "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case number == 0:
			fmt.Fprint(w, list)
		default:
			fmt.Fprintf(w, `{"statuses": %s}`, strings.Replace(list, "[]", "null", 1))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, token
}

func realGitea(t *testing.T, pulls []pullRequest) (address, token string) {
	api, token := strings.TrimSuffix(os.Getenv("GRAFT_TEST_GITEA_URL"), "/")+"/api/v1", os.Getenv("GRAFT_TEST_GITEA_TOKEN")
	client := resty.New().SetHeader("Authorization", "token "+token)
	post := func(address string, body params) (made value) {
		reply, err := client.R().SetBody(body).Post(address)
		if err != nil || reply.IsError() || json.Unmarshal(reply.Body(), &made.Raw) != nil {
			t.Fatalf("%s: %v %s", address, err, reply)
		}
		return made
	}
	repository := post(api+"/user/repos", params{"name": "graft-" + rand.Text(), "auto_init": true, "private": true, "default_branch": "main"})
	address = api + "/repos/" + repository.Get("full_name").String()
	t.Cleanup(func() { _, _ = client.R().Delete(address) })
	for _, pull := range pulls {
		post(address+"/contents/"+pull.branch, params{"content": "eA==", "new_branch": pull.branch})
		head := post(address+"/pulls", params{"title": pull.title, "head": pull.branch, "base": "main"}).Get("head")
		for _, name := range slices.Sorted(maps.Keys(pull.checks)) {
			post(address+"/statuses/"+head.Get("sha").String(), params{"context": name, "state": pull.checks[name]})
		}
	}
	return address, token
}
