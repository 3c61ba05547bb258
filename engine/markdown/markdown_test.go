package markdown_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"graft/engine/markdown"
	"graft/engine/view"
)

func outline(nodes []view.Node) (text string) {
	for _, node := range nodes {
		switch {
		case node.Kind == view.NodeText:
			text += node.Text
		case node.Href != "":
			text += fmt.Sprintf("[%s](%s)", outline(node.Children), node.Href)
		default:
			text += fmt.Sprintf("%s(%s%s)", node.Kind, node.Text, outline(node.Children))
		}
	}
	return text
}

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		"**a** _b_ ~~c~~ `*d*`\r\ne":            "paragraph(strong(a) emphasis(b) strike(c) code(*d*)break()e)",
		"> 3. a\n\n---\n```go\n<b>\n```":        "quote(numbers(item(a)))rule()code_block(<b>\n)",
		`\*a\* &amp; &#65; \&amp; &amp;lt; {x}`: "paragraph(*a* & A &amp; &lt; {x})",
		"a <img src=x onerror=y> b":             "paragraph(a <img src=x onerror=y> b)",
		"<script>\nx\n</script>":                "paragraph(<script>\nx\n</script>)",
		"![a *cat*](https://a.example/c.png)":   "paragraph(a emphasis(cat))",
		"[a](https://a.example/?b=1&c=2)":       "paragraph([a](https://a.example/?b=1&c=2))",
		"www.a.example or bo@a.example":         "paragraph([www.a.example](http://www.a.example) or [bo@a.example](mailto:bo@a.example))",
		"[a](javascript:x) [b](JaVaScRiPt&#58;x) [c](data:text/html,x) [d](/logout) [e](//a.example) <ftp://a.example>": "paragraph(a b c d e ftp://a.example)",
	} {
		if got := outline(markdown.Parse(source, markdown.Options{Links: true})); got != want {
			t.Errorf("%q:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestWhatIsTooLongOrDeepStaysText(t *testing.T) {
	for _, costly := range []string{
		"*a*" + strings.Repeat("b", markdown.MaxBytes),
		"*a*" + strings.Repeat("[a](", markdown.MaxMarks),
		strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\na", 100),
	} {
		if got := outline(markdown.Parse(costly, markdown.Options{})); got != "paragraph("+costly+")" {
			t.Errorf("got %.40q", got)
		}
	}
	if got := outline(markdown.Parse(strings.Repeat(">", 500)+" deep", markdown.Options{})); !strings.Contains(got, "deep") || len(got) > 200 {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[a]: <java\tscript:x>\n\n[a] | b\n-|-\n{c|d} <a@b.c>")
	safe := regexp.MustCompile(`^(https?|mailto):`)
	var check func(t *testing.T, nodes []view.Node, depth int)
	check = func(t *testing.T, nodes []view.Node, depth int) {
		for _, node := range nodes {
			if node.Kind == "" || depth > markdown.MaxDepth+2 || node.Href != "" && !safe.MatchString(node.Href) {
				t.Fatalf("at depth %d: %+v", depth, node)
			}
			check(t, node.Children, depth+1)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		check(t, markdown.Parse(source, markdown.Options{Links: true, Placeholders: true}), 0)
	})
}
