package channel

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
)

func liveAddress(t *testing.T, variable string) string {
	address := os.Getenv(variable)
	if address == "" {
		t.Skip("set " + variable)
	}
	return address
}

func getJSON(t *testing.T, address string, into any) {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(into); err != nil {
		t.Fatal(err)
	}
}

// liveTexts are the hostile ones, and one that JSON doubles.
var liveTexts = append([]string{strings.Repeat(`"\`, 500)}, hostile...)

func TestRealNtfy(t *testing.T) {
	server := liveAddress(t, "GRAFT_TEST_NTFY_URL")
	for _, text := range liveTexts {
		topic := server + "/" + rand.Text()
		message := burst(text, slices.Repeat([]string{text}, 200)...)
		if failure := send(t, Sender{}, "ntfy", Settings{"url": topic}, message); failure != nil {
			t.Fatal(failure)
		}
		var got struct {
			Title, Message string
			Attachment     any
		}
		getJSON(t, topic+"/json?poll=1", &got)
		if got.Title != breakLinks(message.title()) || got.Attachment != nil || !strings.HasPrefix(got.Message, "• ") || !strings.Contains(got.Message, "Left out") {
			t.Errorf("%q arrived as %+v", text, got)
		}
	}
}

func TestRealMailpit(t *testing.T) {
	api, server := liveAddress(t, "GRAFT_TEST_MAILPIT_URL"), liveAddress(t, "GRAFT_TEST_MAILPIT_SMTP")
	for _, text := range liveTexts {
		settings, message := mailSettings(server), burst(text, text)
		settings["to"] = rand.Text() + "@example.org"
		if failure := send(t, Sender{}, "email", settings, message); failure != nil {
			t.Fatal(failure)
		}
		var found struct {
			Messages []struct {
				Subject string
				Cc, Bcc []any
			}
		}
		getJSON(t, api+"/api/v1/search?query="+url.QueryEscape("to:"+settings["to"]), &found)
		if len(found.Messages) != 1 || found.Messages[0].Subject != breakLinks(message.title()) || len(found.Messages[0].Cc)+len(found.Messages[0].Bcc) > 0 {
			t.Errorf("%q arrived as %+v", text, found)
		}
	}
}
