package rest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"graft/internal/xslices"
)

// Text joins the values as Redmine shows them.
func (v Values) Text() string { return strings.Join(v, ", ") }

// ItemNames has the names of a custom field's items by id. Items that a page showed only together are under the Text of their ids.
type ItemNames map[string]string

func (n ItemNames) hasEach(items Values) bool {
	return !slices.ContainsFunc(items, func(item string) bool { _, named := n[item]; return !named })
}

// Has says that no page need be read for some items.
func (n ItemNames) Has(items Values) bool {
	_, named := n[items.Text()]
	return named || n.hasEach(items)
}

// Text gives the names of some items, with the id of any that has none.
func (n ItemNames) Text(items Values) string {
	if together := n[items.Text()]; together != "" && !n.hasEach(items) {
		return together
	}
	return Values(xslices.Map(items, func(item string) string { return cmp.Or(n[item], item) })).Text()
}

// ListItems reads the names of a field's users, versions or key/value items from the page of a record that holds some. kind is "issues" or "projects".
// The API gives only ids, which look like any other number. The result is nil for a field of another format, or if the page is not served to a key.
func (c *Client) ListItems(ctx context.Context, kind string, id, field int64, held Values) (ItemNames, error) {
	body, err := c.recordPage(ctx, kind, id)
	if err != nil {
		return nil, err
	}
	return parseItems(body, field, held), nil
}

var itemLink = regexp.MustCompile(`^/(?:[^?]*/)?(user|version)s/(\d+)$`)

func parseItems(body []byte, field int64, held Values) ItemNames {
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	for node := range root.Descendants() {
		shown := shownValue(node, field)
		if shown == nil {
			continue
		}
		names := ItemNames{held.Text(): textIn(shown)}
		for link := range shown.Descendants() {
			if item := itemLink.FindStringSubmatch(attribute(link, "href")); item != nil && hasClass(node, item[1]+"_cf") {
				names[item[2]] = textIn(link)
				if !slices.Contains(held, item[2]) { // the record has just changed, and shows another's name
					names[held.Text()] = ""
				}
			}
		}
		// Only someone who may edit the field has its other items, in the form. Those outrank what is shown, which may have just changed.
		for _, option := range parseForm(body)[fmt.Sprintf("issue[custom_field_values][%d]", field)].Options {
			names[option.Value] = option.Label
		}
		return names
	}
	return nil
}

// shownValue gives what holds the value, if the node is the row of a field that holds ids.
func shownValue(row *html.Node, field int64) *html.Node {
	holdsIDs := hasClass(row, "enumeration_cf") || hasClass(row, "user_cf") || hasClass(row, "version_cf")
	if !holdsIDs || !hasClass(row, fmt.Sprint("cf_", field)) {
		return nil
	}
	if isElement(row, "li") { // in a project's page
		return row
	}
	for cell := range row.ChildNodes() {
		if hasClass(row, "attribute") && hasClass(cell, "value") {
			return cell
		}
	}
	return nil
}

func hasClass(node *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(node, "class")), class)
}

// textIn leaves out a field's label.
func textIn(parent *html.Node) string {
	var text strings.Builder
	for node := range parent.Descendants() {
		if node.Type == html.TextNode && !hasClass(node.Parent, "label") {
			text.WriteString(node.Data)
		}
	}
	return strings.TrimSpace(text.String())
}
