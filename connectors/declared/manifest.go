// Package declared reads sources that an owner describes without writing Go: a file, a JSON HTTP API, or tools of an MCP server.
package declared

import (
	"cmp"
	"maps"
	"slices"
)

// Manifest describes a source. It has exactly one of File, URL and Command, and it never holds a secret.
type Manifest struct {
	// Title is what people call the source. Without it, they see its name.
	Title string `json:"title,omitempty" jsonschema:"maxLength=60"`
	// Doc tells an agent what the source holds.
	Doc string `json:"doc,omitempty"`

	// File is the path of a CSV or JSON file.
	File string `json:"file,omitempty"`
	// URL is the address that an HTTP API's paths lie under, or the address of a remote MCP server.
	URL string `json:"url,omitempty"`
	// Command starts a local MCP server: the program, and then its arguments. No shell reads it.
	Command []string `json:"command,omitempty"`

	// Encoding is that of a file which is not in UTF-8, such as windows-1252.
	Encoding string `json:"encoding,omitempty"`
	// Decimal is a file's decimal mark, and Dates is the order of its dates' parts. They settle what its values leave open.
	Decimal string `json:"decimal,omitempty"`
	Dates   string `json:"dates,omitempty" jsonschema:"enum=dmy,enum=mdy"`

	// Headers are sent with each request to URL.
	Headers map[string]string `json:"headers,omitempty"`
	// Env is added to the environment of Command.
	Env map[string]string `json:"env,omitempty"`
	// Secrets are the values that the owner is asked for.
	Secrets []Secret `json:"secrets,omitempty"`
	// RefreshSeconds is how old the rows of an open view may get. It is 60 by default.
	RefreshSeconds int `json:"refresh_seconds,omitempty" jsonschema:"minimum=10,maximum=86400"`

	// Entities are the source's tables. A blueprint reads an only one as NAME, and one of several as NAME.ENTITY.
	// For a file they may be left out, and are then inferred.
	Entities []Entity `json:"entities,omitempty"`
}

// Secret says where a value that the owner enters is sent. It has exactly one of Header, Query, User and Env.
type Secret struct {
	// Name identifies the secret, such as token.
	Name string `json:"name"`
	// Label is what the owner is asked for.
	Label string `json:"label,omitempty"`
	// Header takes the secret, after Prefix, such as "Bearer ".
	Header string `json:"header,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	// Query is the parameter that takes the secret.
	Query string `json:"query,omitempty"`
	// User makes the secret that user's password, in HTTP Basic authentication.
	User string `json:"user,omitempty"`
	// Env is the variable that takes the secret, in the environment of Command.
	Env string `json:"env,omitempty"`
}

// Entity is one table, and the request that reads it: a Path of an HTTP API, or a Tool of an MCP server.
type Entity struct {
	Name string `json:"name"`
	// Doc tells an agent what a row is.
	Doc string `json:"doc,omitempty"`

	// Path is added to the manifest's URL, and read with GET.
	Path string `json:"path,omitempty"`
	// Query has the request's parameters.
	Query map[string]string `json:"query,omitempty"`
	// Tool is called with Arguments.
	Tool      string         `json:"tool,omitempty"`
	Arguments map[string]any `json:"arguments,omitempty"`
	// ForEach repeats the request for each row of another entity.
	ForEach *ForEach `json:"for_each,omitempty"`
	// Paging is left out if one reply holds every row, or if a Link header names the next page.
	Paging *Paging `json:"paging,omitempty"`

	// Rows is the path to the list of rows in a reply, such as data.items. It is left out if the reply is that list.
	Rows string `json:"rows,omitempty"`
	// Fields are the table's columns. One called id must differ in every row. Without one, the rows are numbered.
	Fields []Field `json:"fields"`
	// Naming is the field by which a row is shown, and Link is the field that holds its web address.
	Naming string `json:"naming,omitempty"`
	Link   string `json:"link,omitempty"`
}

// ForEach ties each row to the row of an earlier entity that it was read for.
// In Path, Query and Arguments, {FIELD} then stands for a field of that row.
type ForEach struct {
	Entity string `json:"entity"`
	// As is the field that refers to that row. That row in turn gets a list of these, named after this entity.
	As string `json:"as"`
}

// Paging says how to ask for the next page.
type Paging struct {
	// Kind is page (a number), offset (a count of rows), cursor, link (the Link header) or next (an address in the reply).
	Kind string `json:"kind" jsonschema:"enum=page,enum=offset,enum=cursor,enum=link,enum=next"`
	// Param is the parameter or argument that takes the page's number, the offset or the cursor.
	Param string `json:"param,omitempty"`
	// Start is the first page's number, 1 by default, or the first offset, 0 by default.
	Start *int `json:"start,omitempty" jsonschema:"minimum=0"`
	// Next is the path to the next cursor or address in a reply.
	Next string `json:"next,omitempty"`
	// More is the path to a flag in a reply that is false on the last page.
	More string `json:"more,omitempty"`
	// Total is the path to the count of all rows in a reply.
	Total string `json:"total,omitempty"`
}

// Field is one column.
type Field struct {
	Name string `json:"name"`
	// Label is the column's heading.
	Label string `json:"label,omitempty"`
	Doc   string `json:"doc,omitempty"`
	// Path leads to the value within a row, such as head.sha or labels.*.name. It is Name by default. In a CSV file, it is the heading.
	Path string `json:"path,omitempty"`
	// Type is text, number, bool, date, time or list, which is a list of text.
	Type string `json:"type" jsonschema:"enum=text,enum=number,enum=bool,enum=date,enum=time,enum=list"`
	// Written says how the value is written, where that is not JSON's own way or ISO 8601.
	Written string `json:"written,omitempty" jsonschema:"enum=decimal_point,enum=decimal_comma,enum=dmy,enum=mdy,enum=seconds,enum=milliseconds"`
	// Unit is the currency or the percent sign that stands beside each number. 25% is read as 0.25.
	Unit string `json:"unit,omitempty"`
	// Optional says that every row may lack the path. Otherwise that is a sign that the source has changed.
	Optional bool `json:"optional,omitempty"`
}

// The types of a field.
const (
	typeText   = "text"
	typeNumber = "number"
	typeBool   = "bool"
	typeDate   = "date"
	typeTime   = "time"
	typeList   = "list"
)

// The ways in which a value is written.
const (
	decimalPoint = "decimal_point"
	decimalComma = "decimal_comma"
	dayFirst     = "dmy"
	monthFirst   = "mdy"
	seconds      = "seconds"
	milliseconds = "milliseconds"
)

// Kind is how a source is reached.
type Kind string

// The kinds.
const (
	File      Kind = "file"
	HTTP      Kind = "http"
	RemoteMCP Kind = "remote_mcp"
	LocalMCP  Kind = "local_mcp"
)

// Kind follows from the manifest's keys.
func (m *Manifest) Kind() Kind {
	switch {
	case m.File != "":
		return File
	case len(m.Command) > 0:
		return LocalMCP
	case len(m.Entities) > 0 && m.Entities[0].Tool != "":
		return RemoteMCP
	default:
		return HTTP
	}
}

// HasTools says whether the source is an MCP server.
func (m *Manifest) HasTools() bool { return m.Kind() == LocalMCP || m.Kind() == RemoteMCP }

// SendsSecretsLike says whether two manifests give the same secrets to the same receiver.
func (m *Manifest) SendsSecretsLike(other *Manifest) bool {
	return m.URL == other.URL && slices.Equal(m.Command, other.Command) && slices.Equal(m.Secrets, other.Secrets) &&
		maps.Equal(m.Env, other.Env) && maps.Equal(m.Headers, other.Headers)
}

// entity is nil if there is none of that name.
func (m *Manifest) entity(name string) *Entity {
	for i := range m.Entities {
		if m.Entities[i].Name == name {
			return &m.Entities[i]
		}
	}
	return nil
}

// parent is the entity for whose rows e is read, if there is one.
func (m *Manifest) parent(e *Entity) *Entity {
	if e.ForEach == nil {
		return nil
	}
	return m.entity(e.ForEach.Entity)
}

// fieldIndex is negative if there is no field of that name.
func (e *Entity) fieldIndex(name string) int {
	return slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == name })
}

func (f Field) path() string { return cmp.Or(f.Path, f.Name) }
