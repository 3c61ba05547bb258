package channel

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	xhtml "golang.org/x/net/html"

	"graft/internal/xslices"
)

const (
	secret   = "s3cr3t-T0ken_value"
	taskLink = "https://board.test/task/7?a=1&b=2"
)

// hostile is what a task's title may try.
var hostile = []string{
	"@channel @here @all @everyone @room @dana @dana:example.org",
	"<!channel> <!subteam^S1> <@U123> <@&42> <#C1> <https://evil.test|click> </ban:1>",
	"[click](https://evil.test) ![x](//evil.test/a.png) www.evil.test dana@evil.test mailto:dana tg://resolve 10.1.2.3",
	`**bold** _it_ ~~gone~~ ||spoiler|| ` + "`code` ```" + ` \* $x$ &lt; &#64;all`,
	`<b>bold</b> <a href="https://evil.test">x</a> <script>x</script> <tg-spoiler>`,
	"one\r\nBcc: evil\n# heading\n> quote\n- item",
	"# heading", "1. item", "- item", "=?utf-8?b?QGFsbA==?=", "~town-square #hashtag /start :smile: $USD", `ends with \`,
}

// shown is a message as a service's reader gets it.
type shown struct {
	text  string
	links []string
	// marks lists the formatting, such as "b".
	marks []string
}

// service imitates one service's documented API: it refuses what that would, and says what it would show.
type service struct {
	settings func(address string) Settings
	call     string
	// mentions says that the service can call people.
	mentions bool
	read     func(t *testing.T, r *http.Request, body object, size int) shown
}

func hook(path string) func(string) Settings {
	return func(address string) Settings { return Settings{"url": address + path + secret} }
}

var services = map[string]service{
	"ntfy": {hook("/sub/"), "POST /sub/", false, func(t *testing.T, _ *http.Request, body object, size int) shown {
		require(t, body["topic"] == secret && body["markdown"] == nil && len(body["message"].(string)) <= 4096 && size <= 8192, body)
		return shown{text: fmt.Sprint(body["title"], "\n", body["message"])}
	}},
	"slack": {hook("/services/T1/B1/"), "POST /services/T1/B1/" + secret, true, func(t *testing.T, _ *http.Request, body object, _ int) (s shown) {
		require(t, !strings.ContainsAny(body["text"].(string), "<>") && body["mrkdwn"] == false && body["unfurl_links"] == false, body)
		inner := func(node any, key string) any { return node.(object)[key].([]any)[0] }
		for _, element := range inner(inner(body, "blocks"), "elements").(object)["elements"].([]any) {
			s.text += element.(object)["text"].(string)
			if link, isLink := element.(object)["url"].(string); isLink {
				s.links = append(s.links, link)
			}
		}
		require(t, len(s.text) <= 3000, len(s.text))
		return s
	}},
	"mattermost": {hook("/hooks/"), "POST /hooks/" + secret, true, func(t *testing.T, _ *http.Request, body object, _ int) shown {
		// The server rewrites Slack's <…> before anything reads Markdown.
		require(t, !strings.Contains(body["text"].(string), "<") && len([]rune(body["text"].(string))) <= 4000, body)
		return readMarkdown(body["text"].(string))
	}},
	"discord": {hook("/api/webhooks/1/"), "POST /api/webhooks/1/" + secret, true, func(t *testing.T, r *http.Request, body object, _ int) shown {
		content := body["content"].(string)
		require(t, fmt.Sprint(body["allowed_mentions"]) == "map[parse:[]]" && r.FormValue("wait") == "true" && utf16Length(content) <= 2000, body)
		require(t, !strings.Contains(content, "||"), content)
		return readMarkdown(content)
	}},
	"matrix": {
		func(address string) Settings {
			return Settings{"server": address, "room": "!r:example.org", "token": secret}
		},
		"PUT /_matrix/client/v3/rooms/!r:example.org/send/m.room.message/id1", true,
		func(t *testing.T, r *http.Request, body object, size int) shown {
			require(t, r.Header.Get("Authorization") == "Bearer "+secret && fmt.Sprint(body["m.mentions"]) == "map[]" && size < 60_000, body)
			require(t, !strings.Contains(body["body"].(string), "@room"), body)
			return readHTML(body["formatted_body"].(string))
		},
	},
	"telegram": {
		func(address string) Settings {
			return Settings{"server": address, "chat": "-100", "token": "12:" + secret}
		},
		"POST /bot12:" + secret + "/sendMessage", true,
		func(t *testing.T, _ *http.Request, body object, _ int) shown {
			s := readHTML(body["text"].(string))
			require(t, body["chat_id"] == "-100" && body["parse_mode"] == "HTML" && utf16Length(s.text) <= 4096 && len(s.links)+len(s.marks) <= 100, body)
			return s
		},
	},
	"webhook": {hook("/in/"), "POST /in/" + secret, true, func(t *testing.T, _ *http.Request, body object, _ int) shown {
		require(t, body["id"] == "id1" && len(body["notices"].([]any)) > 0, body)
		return shown{text: body["text"].(string)}
	}},
}

func require(t *testing.T, holds bool, context any) {
	t.Helper()
	if !holds {
		t.Errorf("the service would not take %v", context)
	}
}

func readMarkdown(source string) shown {
	var page strings.Builder
	_ = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(source), &page)
	return readHTML(page.String())
}

func readHTML(page string) (s shown) {
	for tokens := xhtml.NewTokenizer(strings.NewReader(page)); tokens.Next() != xhtml.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == xhtml.TextToken:
			s.text += token.Data
		case token.Type != xhtml.StartTagToken || token.Data == "p" || token.Data == "div":
		case token.Data == "br":
			s.text += "\n"
		case token.Data == "a" && len(token.Attr) > 0:
			s.links = append(s.links, token.Attr[0].Val)
		default:
			s.marks = append(s.marks, token.Data)
		}
	}
	return s
}

// deliver sends a message to the imitation of a service.
func deliver(t *testing.T, name string, message Message) (result shown) {
	t.Helper()
	if name == "email" {
		return deliverMail(t, message)
	}
	imitated := services[name]
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body object
		require(t, r.Method+" "+r.URL.Path == imitated.call && json.Unmarshal(raw, &body) == nil && len(r.Header) <= 6, r)
		result = imitated.read(t, r, body, len(raw))
	}))
	failure := send(t, Sender{}, name, imitated.settings(server.URL), message)
	server.Close()
	if failure != nil {
		t.Fatal(failure)
	}
	return result
}

func send(t *testing.T, sender Sender, name string, given Settings, message Message) *Failure {
	t.Helper()
	kind, _ := FindKind(name)
	settings, err := kind.Check(given)
	if err != nil {
		t.Fatal(err)
	}
	message.ID = "id1"
	return sender.Send(t.Context(), kind, settings, message)
}

func eachKind(t *testing.T, test func(t *testing.T, name string)) {
	for _, kind := range Kinds {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind.Name) })
	}
}

func burst(title string, texts ...string) (message Message) {
	for _, text := range texts {
		message.Notices = append(message.Notices, Notice{Title: title, Lines: []Line{{Text: text, Link: taskLink}}})
	}
	return message
}

var (
	// autoLink and autoMention are what clients find in text that has no markup.
	autoLink    = regexp.MustCompile(`\w://|\w\.[a-z]{2}|mailto:\w|\d+\.\d+\.\d+\.\d+|=\?\w`)
	autoMention = regexp.MustCompile(`@[\w&]|<[!#]|[~#$][a-zA-Z]|(^|\s)/\w|:\w+:`)
)

func TestTaskTextStaysText(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		for _, text := range hostile {
			got := deliver(t, name, burst(text, text))
			visible := strings.ReplaceAll(got.text, zeroWidthSpace, "")
			if strings.Count(visible, oneLine(text)) < 2 {
				t.Errorf("%q is shown as %q", text, visible)
			}
			foreign := strings.ReplaceAll(got.text, taskLink, "")
			if found := autoLink.FindString(foreign); found != "" || slices.ContainsFunc(got.links, func(link string) bool { return link != taskLink }) {
				t.Errorf("%q makes a link: %q %q", text, found, got.links)
			}
			if found := autoMention.FindString(foreign); found != "" && services[name].mentions {
				t.Errorf("%q makes the mention %q", text, found)
			}
			if len(got.marks) > 1 {
				t.Errorf("%q has marks beside the heading's: %q", text, got.marks)
			}
			if len(got.links) != 1 && !strings.Contains(got.text, taskLink) {
				t.Errorf("%q loses its task's link", text)
			}
		}
	})
}

func TestABurstFitsAndCountsWhatItLeavesOut(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		for _, filler := range []string{"", strings.Repeat("👩‍🚀計", 30), strings.Repeat(`<"&*@a`, 400)} {
			message := burst("Late "+filler, slices.Repeat([]string{"Task " + filler}, 60)...)
			message.Omitted = 940
			text := deliver(t, name, message).text
			left := regexp.MustCompile(`Left out of this message: (\d+)`).FindStringSubmatch(text)
			if left == nil {
				t.Fatalf("it does not say what it left out: %q", text)
			}
			count, _ := strconv.Atoi(left[1])
			if lines := strings.Count(text, "• Task"); lines == 0 || lines+count != 1000 {
				t.Errorf("%d shown and %d left out, of 1000", lines, count)
			}
		}
		if text := deliver(t, name, burst("Late", "a", "b")).text; strings.Contains(text, "Left out") || strings.Count(text, "Late") != 1 {
			t.Errorf("two notices of one watch read %q", text)
		}
	})
}

func TestADigestKeepsOnlyTrustedLinks(t *testing.T) {
	markdown := "# Status\n\n## Late\n\n| Task | Owner |\n| --- | --- |\n| [Fix \\*it\\* \\&amp;](" + taskLink + ") | Zoë |\n| b | c |\n\n| Open |\n| - |\n| 3 |\n\nSee [this](https://board.test.evil.test/).\n"
	page := `<style>a.b>c{}</style><a href="https://board.test/task/7?a=1&amp;b=2">Fix *it* &amp;amp;</a> Zoë <a href="https://board.test.evil.test/">evil.test</a>`
	notice := Notice{Title: "Monday", Link: "http://127.0.0.1:1/feature"}.WithDigest(page, markdown, "https://board.test")
	if !strings.HasPrefix(notice.HTML, "<style>a.b>c{}</style>") {
		t.Errorf("the style has changed: %s", notice.HTML)
	}
	if got := fmt.Sprint(xslices.Map(notice.Lines, func(l Line) string { return l.Text + ";" })); got != "[Late; Task · Owner; Fix *it* &amp; · Zoë; b · c; Open: 3; See this.;]" {
		t.Errorf("its lines are %s", got)
	}
	eachKind(t, func(t *testing.T, name string) {
		got := deliver(t, name, Message{Notices: []Notice{notice}})
		all := got.text + strings.Join(got.links, " ")
		if !strings.Contains(got.text, "Fix *it* &amp;") || !strings.Contains(all, taskLink) || strings.Contains(all, "evil.test") || strings.Contains(got.text, "|") {
			t.Errorf("got %+v", got)
		}
	})
}

// dialing sends every connection to one test server, whatever its host is called.
func dialing(server net.Listener) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Addr().String())
	}
}

func TestEveryKindConnectsThroughTheDialer(t *testing.T) {
	eachKind(t, func(t *testing.T, name string) {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it went round the dialer") }))
		defer server.Close()
		settings := mailSettings(server.Listener.Addr().String())
		if name != "email" {
			settings = services[name].settings(server.URL)
		}
		forbid := func(context.Context, string, string) (net.Conn, error) { return nil, fmt.Errorf("forbidden") }
		if failure := send(t, Sender{Dial: forbid}, name, settings, burst("a", "b")); failure == nil || !strings.Contains(failure.Detail, "forbidden") {
			t.Errorf("got %+v", failure)
		}
	})
}

func TestNoRedirectIsFollowedAndNoFailureHoldsTheSecret(t *testing.T) {
	for name, imitated := range services {
		for _, status := range []int{301, 302, 307, 308, 400, 401, 404, 429, 500} {
			calls := 0
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				calls++
				body, _ := io.ReadAll(r.Body)
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(status)
				_ = json.NewEncoder(w).Encode(object{"error": fmt.Sprint("no ", r.URL, r.Header["Authorization"], strings.ToUpper(secret), string(body))})
			}))
			failure := send(t, Sender{}, name, imitated.settings(server.URL), burst("a", "b"))
			server.Close()
			if failure == nil || calls != 1 || strings.Contains(strings.ToLower(fmt.Sprint(*failure)), "s3cr3t") || !strings.Contains(failure.Detail, strconv.Itoa(status)) {
				t.Errorf("%s, %d: %d calls, %+v", name, status, calls, failure)
			}
		}
	}
}

func TestRepliesAreUnderstood(t *testing.T) {
	for _, c := range []struct {
		status       int
		header, body string
		want         string
		wait         time.Duration
	}{
		{200, "Content-Type: text/html", "ok", "", 0},
		{200, "Content-Type: text/html", "<html>Log in</html>", "answered with a web page", 0},
		{404, "", "channel_not_found", "HTTP 404 channel_not_found", 0},
		{429, "Retry-After: 30", "rate_limited", "less often", 30 * time.Second},
		{429, "Retry-After: Fri, 31 Dec 9999 23:59:59 GMT", "rate_limited", "less often", maxRetryAfter},
		{429, "", `{"message": "slow", "retry_after": 1.5}`, "slow", 1500 * time.Millisecond},
		{429, "", `{"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 2000}`, "429", 2 * time.Second},
		{429, "", `{"description": "Too Many", "parameters": {"retry_after": 1e99}}`, "Too Many", maxRetryAfter},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if name, value, given := strings.Cut(c.header, ": "); given {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		failure := send(t, Sender{}, "slack", hook("/")(server.URL), burst("a", "b"))
		server.Close()
		if (failure == nil) != (c.want == "") || failure != nil && (!strings.Contains(failure.Sentence.Text+failure.Detail, c.want) || failure.RetryAfter != c.wait) {
			t.Errorf("%s: got %+v", c.body, failure)
		}
	}
}

func TestAnUntrustedCertificateGetsNothing(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was sent") }))
	server.Config.ErrorLog = quiet
	server.StartTLS()
	defer server.Close()
	failure := send(t, Sender{}, "slack", hook("/")(server.URL), burst("a", "b"))
	if failure == nil || !strings.Contains(failure.Sentence.Text, "not trusted") {
		t.Errorf("got %+v", failure)
	}
}

func TestBadSettingsAreRefusedWithoutBeingRepeated(t *testing.T) {
	for _, c := range []struct{ kind, field, value, want string }{
		{"slack", "url", "", "needed"},
		{"slack", "url", "http://chat.test/" + secret, "Plain HTTP"},
		{"slack", "url", "http://localhost.chat.test/" + secret, "Plain HTTP"},
		{"slack", "url", "chat.test/" + secret, "whole address"},
		{"slack", "url", "https://chat.test/%zz" + secret, "whole address"},
		{"ntfy", "url", "https://ntfy.test/", "end with the topic"},
		{"ntfy", "token", secret + "\nX-Email: a", "one short line"},
		{"matrix", "server", "https://dana:" + secret + "@matrix.test", "only the server"},
		{"matrix", "room", "#general:matrix.test", "begins with !"},
		{"telegram", "server", "https://telegram.test/bot1:" + secret, "only the server"},
		{"email", "server", "smtp://dana:" + secret + "@mail.test", "only the server"},
		{"email", "server", "mail.test:99999", "name and port"},
		{"email", "to", "dana", "e-mail addresses"},
		{"email", "user", "dana", "or neither"},
	} {
		settings := mailSettings("mail.test")
		if c.kind != "email" {
			settings = services[c.kind].settings("https://service.test")
		}
		settings[c.field] = c.value
		kind, _ := FindKind(c.kind)
		if _, err := kind.Check(settings); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secret) {
			t.Errorf("%s %s: got %v", c.kind, c.value, err)
		}
	}
}

func FuzzMarkdownStaysText(f *testing.F) {
	for _, text := range hostile {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, style := range []markup{mattermostMarkup, discordMarkup} {
			for _, line := range []lineStyle{plainLine, bulletLine} {
				got := readMarkdown(Message{}.write(style, Line{Text: oneLine(text), style: line}))
				if len(got.links)+len(got.marks) > 0 {
					t.Errorf("%q gives %+v", text, got)
				}
			}
		}
	})
}
