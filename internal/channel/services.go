package channel

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// request is one call to a service, whose body goes as JSON.
type request struct {
	method  string // POST if empty
	address *url.URL
	bearer  string
	body    any
	// anyReply says that the receiver is no known service, so only the status of its reply means anything.
	anyReply bool
}

type object = map[string]any

// chatRows is as many as anyone reads in a chat. It also keeps within Telegram's 100 links and marks to a message.
const chatRows = 40

// ntfy turns more than 4,096 bytes into an attachment, and reads only twice that of JSON, in which a quote takes two.
var ntfyMarkup = plainText(breakLinks, 3000, chatRows)

// ntfyRequest publishes as JSON, so that no text is put in a header.
func ntfyRequest(s Settings, m Message) request {
	address := parsed(s["url"])
	rows := m.rows(ntfyMarkup)
	// The title and the click already stand for the first heading.
	if len(rows) > 1 && rows[0].Text == m.title() {
		rows = rows[1:]
	}
	body := object{"topic": path.Base(address.Path), "title": breakLinks(m.title()), "message": m.write(ntfyMarkup, rows...)}
	if link := safeLink(m.Notices[0].Link); link != "" {
		body["click"] = link
	}
	return request{address: address.JoinPath("../"), bearer: s["token"], body: body}
}

var slackMarkup = plainText(breakLinksAndMentions, 3000, chatRows)

// slackRequest sends rich text, in which marks are data. Slack's own markup has no way to escape * or _.
func slackRequest(s Settings, m Message) request {
	var elements []object
	for i, row := range m.rows(slackMarkup) {
		link := row.Link
		row.Link = ""
		text := m.write(slackMarkup, row) + " "
		if i > 0 {
			text = "\n" + text
		}
		elements = append(elements, object{"type": "text", "text": text, "style": object{"bold": row.style == headingLine}})
		if link != "" {
			elements = append(elements, object{"type": "link", "url": link, "text": m.linkLabel()})
		}
	}
	return request{address: parsed(s["url"]), body: object{
		"text": escapeHTML(m.title()), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
		"blocks": []object{{"type": "rich_text", "elements": []object{{"type": "rich_text_section", "elements": elements}}}},
	}}
}

// Mattermost rewrites Slack's <address|label> before it reads Markdown, so a backslash does not stop that.
// It splits a post at 16,383 characters, or at 4,000 on an old database.
var mattermostMarkup = markup{
	escape: func(text string) string {
		return strings.NewReplacer(`\&`, "&amp;", `\<`, "&lt;", `\>`, "&gt;").Replace(escapeMarkdown(text))
	},
	bold: boldMarkdown, link: func(label, address string) string { return "[" + label + "](" + address + ")" },
	newline: "\n", limit: 4000, maxRows: chatRows, length: utf16Length,
}

func mattermostRequest(s Settings, m Message) request {
	return request{address: parsed(s["url"]), body: object{"text": m.text(mattermostMarkup)}}
}

// A Matrix event holds 65,536 bytes, and this one has the message twice.
var matrixMarkup = markup{escape: escapeHTML, bold: boldHTML, link: linkHTML, newline: "<br>", limit: 12_000, maxRows: chatRows, length: bytesOf}

// matrixRequest names its transaction for the message, so the server drops a repeat.
// The empty m.mentions stops it from looking for names in the text.
func matrixRequest(s Settings, m Message) request {
	rows := m.rows(matrixMarkup)
	return request{
		method: http.MethodPut, bearer: s["token"],
		address: parsed(s["server"]).JoinPath("_matrix/client/v3/rooms", url.PathEscape(s["room"]), "send/m.room.message", m.ID),
		body: object{
			"msgtype": "m.text", "m.mentions": object{}, "body": m.write(plainText(breakLinksAndMentions, 0, 0), rows...),
			"format": "org.matrix.custom.html", "formatted_body": m.write(matrixMarkup, rows...),
		},
	}
}

var discordMarkup = markup{
	escape: escapeMarkdown, bold: boldMarkdown, link: func(label, address string) string { return "[" + label + "](<" + address + ">)" },
	newline: "\n", limit: 2000, maxRows: chatRows, length: utf16Length,
}

const discordSuppressEmbeds = 1 << 2

// discordRequest asks Discord to wait, since it otherwise answers before it knows that the message is saved.
func discordRequest(s Settings, m Message) request {
	address := parsed(s["url"])
	query := address.Query()
	query.Set("wait", "true")
	address.RawQuery = query.Encode()
	return request{address: address, body: object{
		"content": m.text(discordMarkup), "allowed_mentions": object{"parse": []string{}}, "flags": discordSuppressEmbeds,
	}}
}

const telegramServer = "https://api.telegram.org"

var telegramMarkup = markup{escape: escapeHTML, bold: boldHTML, link: linkHTML, newline: "\n", limit: 4096, maxRows: chatRows, length: utf16Length}

func telegramRequest(s Settings, m Message) request {
	return request{
		address: parsed(cmp.Or(s["server"], telegramServer)).JoinPath("bot"+url.PathEscape(s["token"]), "sendMessage"),
		body:    object{"chat_id": s["chat"], "text": m.text(telegramMarkup), "parse_mode": "HTML", "link_preview_options": object{"is_disabled": true}},
	}
}

var webhookMarkup = plainText(breakLinksAndMentions, 16_000, 200)

// webhookRequest sends the notices as data. Its text is safe to pass on to a chat that shows plain text.
func webhookRequest(s Settings, m Message) request {
	return request{address: parsed(s["url"]), bearer: s["token"], anyReply: true, body: object{
		"id": m.ID, "title": breakLinksAndMentions(m.title()), "text": m.text(webhookMarkup), "notices": m.Notices, "omitted": m.Omitted,
	}}
}
