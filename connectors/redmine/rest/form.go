package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/html"
)

// Form has the fields of an issue's edit form, by name, such as issue[due_date]. It has only those that the user may change.
type Form map[string]Field

// Field is one field of a Form. Only a list has Options.
type Field struct {
	Value   string
	Options []Option
}

// Option is one item of a list, which is a drop-down or a group of boxes to tick.
type Option struct{ Value, Label string }

// LockVersion is the field that makes a write conditional: Redmine refuses the write if the issue was saved in between.
const LockVersion = "issue[lock_version]"

// page is a result that takes an answer as it is.
type page []byte

// IssueForm reads the edit form in an issue's own page, which Redmine also gives for an API key. The API proper tells
// neither lock_version nor which fields are read-only. The form is nil if the user has none, or the page is not served to a key.
func (c *Client) IssueForm(ctx context.Context, id int64) (Form, error) {
	body, err := c.recordPage(ctx, "issues", id)
	if err != nil {
		return nil, err
	}
	return parseForm(body), nil
}

// recordPage is empty if it is not served to a key.
func (c *Client) recordPage(ctx context.Context, kind string, id int64) (page, error) {
	var body page
	err := c.Get(ctx, fmt.Sprintf("%s/%d", kind, id), nil, &body)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status >= 300 && failure.Status < http.StatusRequestTimeout {
		return nil, nil
	}
	return body, err
}

func parseForm(body []byte) Form {
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil
	}
	form := Form{}
	for node := range root.Descendants() {
		if isElement(node, "form") && attribute(node, "id") == "issue-form" {
			form.addFields(node)
		}
	}
	if form[LockVersion].Value == "" {
		return nil
	}
	return form
}

func (f Form) addFields(form *html.Node) {
	for node := range form.Descendants() {
		// A list of several values has a name that ends in [], and a hidden field of that name after it.
		name := strings.TrimSuffix(attribute(node, "name"), "[]")
		if value := attribute(node, "value"); isElement(node, "input") && isElement(node.Parent, "label") && strings.HasPrefix(name, "issue[custom_field_values]") && value != "" {
			f[name] = Field{Options: append(f[name].Options, Option{value, textIn(node.Parent)})}
		}
		if _, known := f[name]; known || name == "" {
			continue
		}
		field := Field{Value: attribute(node, "value")}
		for option := range node.Descendants() {
			if isElement(option, "option") && option.FirstChild != nil && attribute(option, "value") != "" {
				field.Options = append(field.Options, Option{attribute(option, "value"), option.FirstChild.Data})
			}
		}
		f[name] = field
	}
}

func isElement(node *html.Node, name string) bool {
	return node.Type == html.ElementNode && node.Data == name
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
