package declared

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
)

// connection reaches one source. Several goroutines may ask at once.
type connection interface {
	ask(ctx context.Context, e *Entity, r request) (reply, error)
	close()
}

// request is all that varies between the requests of one entity. It comes only from the source's own replies.
type request struct {
	// Parent has the value of each placeholder.
	Parent map[string]any `json:",omitempty"`
	// Position is the page's number, its offset or its cursor.
	Position any `json:",omitempty"`
	// Address is the next page's, where a reply gave one.
	Address string `json:",omitempty"`
}

func (r request) key() string { return encode(r, "") }

// reply is a sheet or JSON, with what its headers say of the other pages.
type reply struct {
	document any
	// link is the next page's address.
	link  string
	total int
	// resolve gives the full form of an address in the reply, or an error if it is not a granted one.
	resolve func(address string) (string, error)
}

// outage is a failure after which no other request is worth sending, for some time if wait is set.
type outage struct {
	error
	wait time.Duration
}

func (o outage) Unwrap() error { return o.error }

var placeholder = regexp.MustCompile(`\{[A-Za-z_]\w*\}`)

func placeholderName(written string) string { return strings.Trim(written, "{}") }

// placeholders lists the parent's fields that an entity's request holds.
func (e *Entity) placeholders() (names []string) {
	written := encode([]any{e.Path, e.Query, e.Arguments}, "")
	for _, found := range placeholder.FindAllString(written, -1) {
		names = append(names, placeholderName(found))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fill puts the parent's values into a text.
func (r request) fill(text string, escape func(string) string) string {
	if r.Parent == nil {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		value, _ := textOf(r.Parent[placeholderName(written)])
		return escape(value)
	})
}

func unescaped(text string) string { return text }

// fillArgument copies a tool's argument. One that is only a placeholder takes the value with its type.
func (r request) fillArgument(argument any) any {
	switch argument := argument.(type) {
	case string:
		if r.Parent != nil && argument != "" && placeholder.FindString(argument) == argument {
			return r.Parent[placeholderName(argument)]
		}
		return r.fill(argument, unescaped)
	case []any:
		filled := make([]any, len(argument))
		for i, item := range argument {
			filled[i] = r.fillArgument(item)
		}
		return filled
	case map[string]any:
		filled := map[string]any{}
		for key, item := range argument {
			filled[key] = r.fillArgument(item)
		}
		return filled
	default:
		return argument
	}
}
