package rest

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// ListItems reads the names of a key/value list's items, by id, from the page of an issue whose field holds the item with the id held.
// The API gives only the id, which looks like any other number. The result is nil for a field of another format, or if the page is not served to a key.
func (c *Client) ListItems(ctx context.Context, issue, field int64, held string) (map[string]string, error) {
	body, err := c.issuePage(ctx, issue)
	if err != nil {
		return nil, err
	}
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil, nil
	}
	for node := range root.Descendants() {
		if !hasClasses(node, "attribute", "enumeration_cf", fmt.Sprint("cf_", field)) {
			continue
		}
		// Only someone who may edit the field has its other items, in the form. Those outrank what is shown, which may have just changed.
		names := map[string]string{held: shownValue(node)}
		for _, option := range parseForm(body)[fmt.Sprintf("issue[custom_field_values][%d]", field)].Options {
			names[option.Value] = option.Label
		}
		return names, nil
	}
	return nil, nil
}

func hasClasses(node *html.Node, wanted ...string) bool {
	classes := strings.Fields(attribute(node, "class"))
	return !slices.ContainsFunc(wanted, func(class string) bool { return !slices.Contains(classes, class) })
}

func shownValue(row *html.Node) (text string) {
	for cell := range row.ChildNodes() {
		for node := range cell.Descendants() {
			if node.Type == html.TextNode && hasClasses(cell, "value") {
				text += node.Data
			}
		}
	}
	return text
}
