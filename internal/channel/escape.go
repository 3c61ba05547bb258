package channel

import (
	"html"
	"regexp"
	"strings"

	"graft/internal/export"
)

// Programs that show messages find links and mentions in plain text, and few let a sender turn that off.
// A zero-width space after the sign that starts one stops them, and leaves the text looking the same.
const zeroWidthSpace = "\u200b"

var (
	// linkSign matches up to the sign in a scheme, a host name or an IP address. It also matches that of an encoded
	// word, =?…?=, which a mail program or ntfy would decode into any text at all.
	linkSign = regexp.MustCompile(`(?i)(:)//|\b(?:mailto|tel|sms|xmpp|matrix|tg|geo|magnet)(:)\S|[\pL\pN]([.。．｡])\pL|\d\.\d+(\.)\d+\.\d|(=)\?`)
	// mentionSign matches up to the sign in a mention of people or of a room, a hashtag, a cashtag, an emoji's name or a bot's command.
	mentionSign = regexp.MustCompile(`(@)\S|(<)[!#]|([#~$])\pL|(:)[\w+-]*[a-zA-Z+][\w+-]*:|(?:^|\W)(/)\w`)
)

func breakLinks(text string) string { return breakAfter(linkSign, text) }

func breakLinksAndMentions(text string) string { return breakAfter(mentionSign, breakLinks(text)) }

// breakAfter puts a zero-width space after whichever group of each match took part.
func breakAfter(sign *regexp.Regexp, text string) string {
	var out strings.Builder
	for {
		groups := sign.FindStringSubmatchIndex(text)
		if groups == nil {
			return out.String() + text
		}
		end := 0
		for i := 3; i < len(groups); i += 2 {
			end = max(end, groups[i])
		}
		out.WriteString(text[:end] + zeroWidthSpace)
		text = text[end:]
	}
}

func oneLine(text string) string {
	return strings.TrimSpace(export.Inert(strings.ToValidUTF8(text, "\ufffd")))
}

// linkEscaper encodes what would end an address early in some markup.
var linkEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", `"`, "%22", `\`, "%5C", "`", "%60", "@", "%40")

// safeLink is empty unless the link is a web address that every markup can hold.
func safeLink(link string) string {
	link = linkEscaper.Replace(link)
	isWeb := strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
	if !isWeb || len(link) > maxLinkBytes || link != oneLine(link) {
		return ""
	}
	return link
}

var (
	markdownSign = regexp.MustCompile("[\\\\`*_~|\\[\\]()<>#$&]")
	// listStart matches the opening of a list, a rule or a heading's underline, up to its sign.
	listStart = regexp.MustCompile(`^(?:([-+=])|\d+(\.) )`)
)

func escapeMarkdown(text string) string {
	return markdownSign.ReplaceAllString(breakAfter(listStart, breakLinksAndMentions(text)), `\$0`)
}

func escapeHTML(text string) string { return angleEscaper.Replace(breakLinksAndMentions(text)) }

var angleEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func boldHTML(text string) string { return "<b>" + text + "</b>" }

func linkHTML(label, address string) string {
	return `<a href="` + html.EscapeString(address) + `">` + label + "</a>"
}

func boldMarkdown(text string) string { return "**" + text + "**" }

// plainText is the markup of a service that has none.
func plainText(escape func(string) string, limit, maxRows int) markup {
	return markup{
		escape: escape, bold: func(text string) string { return text }, link: func(_, address string) string { return address },
		newline: "\n", limit: limit, maxRows: maxRows, length: bytesOf,
	}
}
