package web_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"regexp"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/page"
	"graft/internal/testkit/pagetest"
)

func TestTheProxyHasOnlyTheAuthorityOfTheAppsPages(t *testing.T) {
	graft := pagetest.New(t, kanboardtest.Standin(t, standin.Options{AutoLogin: true}))
	const blueprint = `{"version": 1, "title": %q, "app": "kanboard", "places": [%[1]q], "widgets": [{"id": "w", "type": "text", "text": "Hello"}]}`
	inApp, private := graft.Save(fmt.Sprintf(blueprint, "dashboard")), graft.Save(fmt.Sprintf(blueprint, "own_board"))
	address := graft.Serve().URL
	jar, _ := cookiejar.New(nil)
	send := func(method, path, credential, body string) string {
		request, _ := http.NewRequestWithContext(t.Context(), method, address+path, strings.NewReader(body))
		request.Header.Set("Graft-Credential", credential)
		response, err := (&http.Client{Jar: jar}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return string(text)
	}
	credential := regexp.MustCompile(`"credential":"([^"]+)"`).FindStringSubmatch(html.UnescapeString(send("GET", "", "", "")))
	if credential == nil {
		t.Fatal("the page was given no credential")
	}

	answer := send("POST", "__graft/call", credential[1], fmt.Sprintf(`{"looks": [{"feature": %q}, {"feature": %q}]}`, inApp, private))
	var reply page.Reply
	if err := json.Unmarshal([]byte(answer), &reply); err != nil || len(reply.Results) != 2 || reply.Results[0].View == nil || reply.Results[1].View != nil {
		t.Errorf("got %s", answer)
	}
	if answer := send("POST", "__graft/call", credential[1], strings.Repeat(" ", page.MaxRequestBytes+1)); !strings.Contains(answer, "at most") {
		t.Errorf("too large a request got %s", answer)
	}
}
