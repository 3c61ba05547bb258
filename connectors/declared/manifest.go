// Package declared reads sources that an owner describes without writing Go: a file, a JSON HTTP API, or tools of an MCP server.
package declared

// Manifest describes a source. It has exactly one of File, URL and Command, and it never holds a secret.
type Manifest struct {
	// Title is what people call the source. Without it, they see its name.
	Title string `json:"title,omitempty"`
	// Doc tells an agent what the source holds.
	Doc string `json:"doc,omitempty"`

	// File is the path of a CSV or JSON file.
	File string `json:"file,omitempty"`
	// URL is the address that an HTTP API's paths lie under, or the address of a remote MCP server.
	URL string `json:"url,omitempty"`
	// Command starts a local MCP server: the program, and then its arguments. No shell reads it.
	Command []string `json:"command,omitempty"`

	// Headers are sent with each request to URL.
	Headers map[string]string `json:"headers,omitempty"`
	// Env is added to the environment of Command.
	Env map[string]string `json:"env,omitempty"`
	// Secrets are the values that the owner is asked for.
	Secrets []Secret `json:"secrets,omitempty"`
	// RefreshSeconds is how old the rows of an open view may get. It is 60 by default.
	RefreshSeconds int `json:"refresh_seconds,omitempty"`

	// Entities are the source's tables. A blueprint reads an only one as NAME, and one of several as NAME.ENTITY.
	Entities []Entity `json:"entities"`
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
	// Paging is left out if one reply holds every row.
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
	Start *int `json:"start,omitempty"`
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
	// Written says how the value is written, where that is not JSON's own way or ISO 8601:
	// 1,234.5 or 1.234,5 for a number; day/month/year or month/day/year for a date or a time; seconds or milliseconds since 1970 for a time.
	Written string `json:"written,omitempty" jsonschema:"-"`
}
