package proxy

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"graft/connectors"
)

// maxHeaderBytes bounds the start of a page that is held back while its header is read.
// A header may list every project.
const maxHeaderBytes = 4 << 20

// headerReader finds whom a page shows as logged in.
type headerReader struct {
	element   string
	selector  cascadia.Selector
	attribute string
	pattern   *regexp.Regexp
	login     cascadia.Selector
	name      string
}

func newHeaderReader(slots connectors.Slots) headerReader {
	return headerReader{
		element:   slots.Session.Header,
		selector:  cascadia.MustCompile(slots.User.Selector),
		attribute: slots.User.Attribute,
		pattern:   regexp.MustCompile(slots.User.Pattern),
		login:     cascadia.MustCompile(slots.Session.Login),
		name:      slots.Session.UserName,
	}
}

// opening is the start of a response.
type opening struct {
	// bytes is all that was read, which may run past the header.
	bytes []byte
	// headEnd is the offset of </head>.
	headEnd int
	// user is 0 unless this is a full page whose header shows someone.
	user int64
	// login says that this is a full page that shows nobody, and asks for a login or offers one.
	login bool
}

// read takes a body as far as its header's end. What follows the header is never looked at, since users write it.
func (h headerReader) read(body io.Reader) opening {
	var taken bytes.Buffer
	tokens := html.NewTokenizer(io.TeeReader(io.LimitReader(body, maxHeaderBytes), &taken))
	isDocument, offset, headEnd := false, 0, 0
	header, depth := "", 0 // the header's tag name once it has begun, and how many elements of that name are open
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := offset
		offset += len(tokens.Raw())
		token := tokens.Token()
		switch {
		case kind == html.DoctypeToken:
			isDocument = true
		case kind == html.StartTagToken && !isDocument:
			return opening{bytes: taken.Bytes()}
		case kind == html.EndTagToken && token.Data == "head" && headEnd == 0:
			headEnd = start
		case kind == html.StartTagToken && headEnd > 0 && (token.Data == header || header == "" && h.isHeader(token)):
			header, depth = token.Data, depth+1
		case kind == html.EndTagToken && token.Data == header && depth > 1:
			depth--
		case kind == html.EndTagToken && token.Data == header:
			markup := taken.Bytes()[:offset]
			user := h.userIn(markup)
			return opening{bytes: taken.Bytes(), headEnd: headEnd, user: user, login: user == 0 && h.asksForLogin(markup)}
		}
	}
	return opening{bytes: taken.Bytes(), headEnd: headEnd, login: headEnd > 0 && h.asksForLogin(taken.Bytes())}
}

func (h headerReader) isHeader(tag html.Token) bool {
	return tag.Data == h.element || slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "id" && "#"+a.Val == h.element })
}

// bodyStartBytes is how far into its body a page has begun its header, or its login form.
const bodyStartBytes = 16 << 10

// glance is a much quicker read, for where it does not matter whom the header shows. It finds the header only by its tag name.
// It searches for the tags as text, which no user's text holds, since the app escapes that.
func (h headerReader) glance(body io.Reader) (start opening, hasHeader bool) {
	start.bytes = make([]byte, 0, 2*bodyStartBytes)
	for len(start.bytes) < maxHeaderBytes {
		start.bytes = slices.Grow(start.bytes, bodyStartBytes)
		n, err := body.Read(start.bytes[len(start.bytes):cap(start.bytes)])
		start.bytes = start.bytes[:len(start.bytes)+n]
		head, rest, hasHead := bytes.Cut(start.bytes, []byte("</head>"))
		start.headEnd, rest = len(head), rest[:min(len(rest), bodyStartBytes)]
		switch {
		case hasHead && bytes.Contains(rest, []byte("<"+h.element)):
			return start, true
		case err != nil || len(rest) == bodyStartBytes:
			start.login = hasHead && h.asksForLogin(rest)
			return start, false
		}
	}
	return start, false
}

func (h headerReader) asksForLogin(markup []byte) bool {
	document, err := html.Parse(bytes.NewReader(markup))
	return err == nil && h.login.MatchFirst(document) != nil
}

func (h headerReader) userIn(markup []byte) int64 {
	document, err := html.Parse(bytes.NewReader(markup))
	if err != nil {
		return 0
	}
	for _, node := range h.selector.MatchAll(document) {
		for _, attribute := range node.Attr {
			if match := h.pattern.FindStringSubmatch(attribute.Val); match != nil && attribute.Key == h.attribute {
				id, _ := strconv.ParseInt(match[1], 10, 64) // too large an id is nobody's
				return id
			}
		}
	}
	return 0
}

// nameIn reads the visitor's user name from the page about them.
func (h headerReader) nameIn(markup []byte) string {
	document, err := html.Parse(bytes.NewReader(markup))
	if err != nil {
		return ""
	}
	element := cascadia.MustCompile(h.name).MatchFirst(document)
	if element == nil || element.FirstChild == nil {
		return ""
	}
	return element.FirstChild.Data
}
