package declared

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/query"
	"graft/internal/xslices"
)

const (
	maxEntities = 20
	maxFields   = 200
	maxSecrets  = 5
)

var manifestShape = sync.OnceValue(func() *blueprint.Shape { return blueprint.NewShape(blueprint.SchemaOf(&Manifest{})) })

// ReadManifest parses and checks a manifest. It reads, calls and starts nothing. Any error is blueprint.Problems.
func ReadManifest(data []byte) (*Manifest, error) {
	document, problems := blueprint.ParseJSON(data)
	if problems != nil {
		return nil, problems
	}
	if problems := manifestShape().Check(document); problems != nil {
		return nil, problems
	}
	c := checker{Manifest: new(Manifest)}
	if err := json.Unmarshal([]byte(encode(document, "")), c.Manifest); err != nil {
		return nil, blueprint.Problems{{Message: err.Error()}}
	}
	c.check()
	return c.Manifest, c.problems.Err()
}

// checker finds the problems of a manifest that has the right shape.
type checker struct {
	*Manifest
	problems blueprint.Problems
}

func (c *checker) require(holds bool, path, message, hint string) {
	if !holds {
		c.problems.Add(path, message, hint)
	}
}

func countTrue(conditions ...bool) int {
	return len(xslices.Filter(conditions, func(holds bool) bool { return holds }))
}

func (c *checker) check() {
	if countTrue(c.File != "", c.URL != "", len(c.Command) > 0) != 1 {
		c.problems.Add("", "a manifest has exactly one of file, url and command", "")
		return
	}
	kind := c.Kind()
	c.require(kind == File || c.Encoding+c.Decimal+c.Dates == "", "", "encoding, decimal and dates are for a file", "give a field its written")
	c.require(c.Decimal == "" || c.Decimal == "." || c.Decimal == ",", "/decimal", `the decimal mark is "." or ","`, "")
	_, unknown := decoderFor(c.Encoding)
	c.require(unknown == nil, "/encoding", fmt.Sprintf("unknown encoding %.40q", c.Encoding), "write a name such as windows-1252 or shift_jis")
	c.require(c.URL != "" || len(c.Headers) == 0, "/headers", "headers go with a url", "")
	c.require(kind == LocalMCP || len(c.Env) == 0, "/env", "env goes with a command", "")
	c.require(kind != LocalMCP || c.Command[0] != "", "/command/0", "the program's name is empty", "")
	c.require(kind == File || len(c.Entities) > 0, "/entities", `"entities" is required`, "add one for each table")
	c.require(len(c.Entities) <= maxEntities, "/entities", fmt.Sprintf("a source has at most %d entities", maxEntities), "")
	if c.URL != "" {
		c.checkURL()
	}
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		c.checkHeader(blueprint.Pointer("headers", name), name, c.Headers[name])
	}
	c.checkNoSecrets("/headers", slices.Sorted(maps.Keys(c.Headers)))
	c.checkNoSecrets("/env", slices.Sorted(maps.Keys(c.Env)))
	c.checkSecrets()
	for i := range c.Entities {
		c.checkEntity(fmt.Sprint("/entities/", i), i)
	}
}

// checkURL repeats no part of the address, which may hold a secret by mistake.
func (c *checker) checkURL() {
	address, err := url.Parse(c.URL)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		c.problems.Add("/url", "this is not a web address", "write it as https://example.org/api")
		return
	}
	c.require(address.User == nil, "/url", "the address holds a user or a password", "declare it under secrets, with user")
	c.require(!hasDotSegment(address.Path), "/url", "the address has . or .. in its path", "")
	c.require(!strings.ContainsFunc(address.Host, func(r rune) bool { return r > 127 }), "/url", "the host's name could be taken for another", "write it in its xn-- form")
	c.require(address.Scheme == "https" || connectors.IsLoopback(address) || len(c.Secrets) == 0,
		"/url", "plain HTTP would show the secret to the network", "use https, or a tunnel to 127.0.0.1")
	c.checkNoSecrets("/url", slices.Sorted(maps.Keys(address.Query())))
}

func hasDotSegment(path string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }), func(segment string) bool {
		return segment == "." || segment == ".."
	})
}

// ownHeaders would send a request elsewhere than the owner saw, or make it more than a read.
var ownHeaders = regexp.MustCompile(`(?i)^(host|connection|upgrade|content-length|transfer-encoding|accept-encoding|.*-method(-override)?)$`)

func (c *checker) checkHeader(path, name, value string) {
	c.require(httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value), path, "this cannot be sent as a header", "")
	c.require(!ownHeaders.MatchString(name), path, "a manifest cannot set this header", "")
}

var secretName = regexp.MustCompile(`(?i)(authorization|cookie|token|secret|password|(api|access)[-_]?key)$`)

// checkNoSecrets keeps what looks like a secret out of the manifest, which is stored and shown as it is.
func (c *checker) checkNoSecrets(path string, names []string) {
	for _, name := range names {
		c.require(!secretName.MatchString(name), path, fmt.Sprintf("%.40q looks like a secret, and a manifest holds none", name), "declare it under secrets; the owner enters its value")
	}
}

func (c *checker) checkSecrets() {
	c.require(len(c.Secrets) <= maxSecrets, "/secrets", fmt.Sprintf("a source has at most %d secrets", maxSecrets), "")
	taken := map[string]bool{}
	for i, secret := range c.Secrets {
		path := fmt.Sprint("/secrets/", i)
		c.checkName(path+"/name", secret.Name, taken)
		c.require(countTrue(secret.Header != "", secret.Query != "", secret.User != "", secret.Env != "") == 1, path, "a secret has exactly one of header, query, user and env", "")
		c.require(secret.Env == "" || len(c.Command) > 0, path+"/env", "env goes with a command", "use header, query or user")
		c.require(secret.Env != "" || c.URL != "", path, "header, query and user go with a url", "a command takes a secret in env")
		c.require(secret.Prefix == "" || secret.Header != "", path+"/prefix", "prefix goes with header", "")
		if secret.Header != "" {
			c.checkHeader(path+"/header", secret.Header, secret.Prefix)
		}
	}
}

func (c *checker) checkName(path, name string, taken map[string]bool) {
	c.require(query.IsFreeName(name), path, fmt.Sprintf("%.40q cannot be a name", name), fmt.Sprintf("write one such as %q", NameFor(name)))
	c.require(!taken[name], path, fmt.Sprintf("the name %.40q is taken", name), "choose another")
	taken[name] = true
}

func (c *checker) checkEntity(path string, index int) {
	e, earlier := &c.Entities[index], xslices.Map(c.Entities[:index], func(e Entity) string { return e.Name })
	c.checkName(path+"/name", e.Name, map[string]bool{e.Name: slices.Contains(earlier, e.Name)})
	c.require(len(e.Fields) > 0 && len(e.Fields) <= maxFields, path+"/fields", fmt.Sprintf("an entity has from 1 to %d fields", maxFields), "")
	taken := map[string]bool{}
	for i, field := range e.Fields {
		c.checkName(fmt.Sprint(path, "/fields/", i, "/name"), field.Name, taken)
		c.checkField(fmt.Sprint(path, "/fields/", i), field)
	}
	for key, name := range map[string]string{"naming": e.Naming, "link": e.Link} {
		at := e.fieldIndex(name)
		c.require(name == "" || at >= 0 && e.Fields[at].Type == typeText, path+"/"+key, "this must name one of the entity's fields of text", "")
	}
	c.checkRequest(path, e)
	if e.Paging != nil {
		c.checkPaging(path+"/paging", e.Paging)
	}
	if e.ForEach == nil {
		c.require(len(placeholder.FindString(e.Path)) == 0, path+"/path", "{FIELD} goes with for_each", "write the value itself; no app's data can go into a request")
		return
	}
	taken["id"] = true
	c.checkName(path+"/for_each/as", e.ForEach.As, taken)
	if !slices.Contains(earlier, e.ForEach.Entity) {
		c.problems.Add(path+"/for_each/entity", "this must name an earlier entity of the same source", blueprint.Suggest(e.ForEach.Entity, earlier))
		return
	}
	c.checkPlaceholders(path, e)
}

func (c *checker) checkField(path string, field Field) {
	ways := map[string][]string{
		typeNumber: {decimalPoint, decimalComma},
		typeDate:   {dayFirst, monthFirst},
		typeTime:   {dayFirst, monthFirst, seconds, milliseconds},
	}[field.Type]
	c.require(field.Written == "" || slices.Contains(ways, field.Written), path+"/written", fmt.Sprintf("a %s is not written so", field.Type), blueprint.Suggest("", ways))
	c.require(field.Unit == "" || field.Type == typeNumber, path+"/unit", "only a number has a unit", "")
	c.require(field.Name != "id" || field.Type == typeText || field.Type == typeNumber, path+"/type", "an id is a number or text", "")
}

func (c *checker) checkRequest(path string, e *Entity) {
	asksHTTP, asksTool := e.Path != "" || len(e.Query) > 0, e.Tool != "" || len(e.Arguments) > 0
	switch c.Kind() {
	case File:
		c.require(!asksHTTP && !asksTool && e.Paging == nil && e.ForEach == nil, path, "a file's entity has no request", "keep only name, rows and fields")
	case HTTP:
		c.require(!asksTool, path, "either every entity has a tool, or none has", "")
		plain, err := url.PathUnescape(e.Path)
		c.require(err == nil && !hasDotSegment(plain) && !strings.ContainsAny(e.Path, "?#") && !strings.Contains(e.Path, "://"),
			path+"/path", "a path lies under the url, and has no ?, # or ..", "put parameters in query")
		c.checkNoSecrets(path+"/query", slices.Sorted(maps.Keys(e.Query)))
	default:
		c.require(e.Tool != "" && !asksHTTP, path, "an entity of an MCP server has a tool, and no path or query", "")
	}
}

func (c *checker) checkPaging(path string, p *Paging) {
	followsAddress := p.Kind == "link" || p.Kind == "next"
	c.require(!followsAddress || !c.HasTools(), path+"/kind", "a tool is paged by page, offset or cursor", "")
	c.require((p.Param == "") == followsAddress, path+"/param", "page, offset and cursor need a param, and no other kind has one", "")
	c.require((p.Next != "") == (p.Kind == "cursor" || p.Kind == "next"), path+"/next", "cursor and next need the path next, and no other kind has one", "")
}

func (c *checker) checkPlaceholders(path string, e *Entity) {
	parent, used := c.parent(e), e.placeholders()
	names := xslices.Map(parent.Fields, func(f Field) string { return f.Name })
	c.require(len(used) > 0, path+"/for_each", "the request is the same for every row", "write {FIELD} in its path, query or arguments")
	for _, name := range used {
		at := parent.fieldIndex(name)
		c.require(at >= 0 && parent.Fields[at].Type != typeList, path, fmt.Sprintf("{%s} is not a single value of %s", name, parent.Name), blueprint.Suggest(name, names))
	}
	isTaken := slices.Contains(names, e.Name) || e.Name == "id" || parent.ForEach != nil && parent.ForEach.As == e.Name
	c.require(!isTaken, path+"/name", fmt.Sprintf("%s gets a list of this name, and has such a field already", parent.Name), "rename one")
}
