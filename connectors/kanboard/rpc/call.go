package rpc

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/go-resty/resty/v2"
	"github.com/segmentio/encoding/json"

	"graft/engine/decimal"
)

// Call is one procedure call. Each costs Kanboard a password hash, batched or not.
type Call struct {
	Method string
	Params Params
	// Result points to where the result is decoded; nil discards it. A null result is
	// an error, so that it is not taken for an empty one, unless Result is a *json.RawMessage.
	Result any
}

// Params are a procedure's parameters, by name.
type Params map[string]any

type request struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  Params `json:"params,omitempty"`
}

type reply struct {
	Version string          `json:"jsonrpc"`
	ID      Int             `json:"id"`
	Result  json.RawMessage `json:"result"`
	Error   *struct {
		Code    Int  `json:"code"`
		Message Text `json:"message"`
	} `json:"error"`
}

// encode writes one call as an object and several as a batch. Ids count from 1.
func encode(calls []Call) ([]byte, error) {
	requests := make([]request, len(calls))
	for i, call := range calls {
		requests[i] = request{Version: "2.0", ID: i + 1, Method: call.Method, Params: call.Params}
	}
	if len(requests) == 1 {
		return json.Marshal(requests[0])
	}
	return json.Marshal(requests)
}

// replyStart matches where Kanboard's JSON begins.
var replyStart = regexp.MustCompile(`(\[\s*)?\{\s*"jsonrpc"`)

// parse returns no replies unless body holds JSON-RPC. The results point into body. stray is what
// surrounds the JSON: PHP puts a notice there, or the byte-order mark of a config.php, and then carries on.
func parse(body []byte) (replies []reply, stray []byte) {
	replies, stray = parseFrom(body)
	if replies != nil {
		return replies, stray
	}
	start := replyStart.FindIndex(body)
	if start == nil {
		return nil, nil
	}
	replies, stray = parseFrom(body[start[0]:])
	return replies, slices.Concat(body[:start[0]], stray)
}

func parseFrom(body []byte) (replies []reply, rest []byte) {
	replies = make([]reply, 1)
	var target any = &replies[0]
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) {
		target = &replies
	}
	rest, err := json.Parse(body, target, json.DontCopyRawMessage)
	if err != nil || len(replies) == 0 || replies[0].Version != "2.0" {
		return nil, nil
	}
	return replies, rest
}

// decode fills in every result that came and returns the first failure. proven says that some result came.
func (c *Client) decode(response *resty.Response, replies []reply, calls []Call) (proven bool, err error) {
	if response.StatusCode() != http.StatusOK {
		return false, c.statusError(response, replies != nil)
	}
	if replies == nil {
		return false, c.notJSON(response.Body())
	}
	byID := map[Int]reply{}
	for _, reply := range replies {
		byID[reply.ID] = reply
		proven = proven || reply.Result != nil
	}
	for i, call := range calls {
		reply, answered := byID[Int(i+1)]
		if !answered {
			reply = byID[0] // an error about the whole request has no id
		}
		err = cmp.Or(err, c.deliver(reply, call))
	}
	return proven, err
}

func (c *Client) deliver(reply reply, call Call) error {
	switch {
	// After stray output PHP can no longer set the HTTP status, so these come with 200.
	case reply.Error != nil && reply.Error.Code == http.StatusUnauthorized:
		return c.refused()
	case reply.Error != nil && reply.Error.Code == http.StatusForbidden:
		return c.forbidden()
	case reply.Error != nil:
		return c.fail(ErrServer, "Kanboard failed on %s: %s", call.Method, c.quote(string(reply.Error.Message)))
	case reply.Result == nil:
		return c.notKanboard("no result for " + call.Method)
	case string(reply.Result) == "null" && !takesNull(call.Result):
		return c.fail(ErrServer, "Kanboard gave no data for %s, only null; its PHP error log may say why", call.Method)
	// The decoder's own message quotes the reply, which may hold the token.
	case call.Result != nil && json.Unmarshal(reply.Result, call.Result) != nil:
		return c.fail(ErrServer, "the result of %s at %s is not shaped as Kanboard's is", call.Method, c.base)
	default:
		return nil
	}
}

func takesNull(result any) bool {
	_, raw := result.(*json.RawMessage)
	return raw || result == nil
}

// Kanboard's JSON types follow its PHP version and database, so each type here
// decodes from a number, a string, a boolean or null.
type (
	// Int is an id, a count or a Unix time. Null and "" are 0.
	Int int64
	// Float is a number of hours. Null and "" are 0.
	Float float64
	// Flag is a boolean.
	Flag bool
	// Text is a string. Null is "".
	Text string
)

// Map is a PHP array with keys, which older releases send as a list when it is empty or numbered from 0.
type Map map[string]Text

var errNotNumber = errors.New("expected a number")

// UnmarshalJSON implements json.Unmarshaler.
func (v *Int) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = Int(n)
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Float) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = Float(decimal.Clean(n)) // Kanboard adds up the hours of subtasks in binary
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Flag) UnmarshalJSON(data []byte) error {
	n, err := number(data)
	*v = n != 0
	return err
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n', '[', '{':
		return json.Unmarshal(data, (*string)(v))
	default:
		*v = Text(data)
		return nil
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Map) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*map[string]Text)(v))
	}
	var items []Text
	err := json.Unmarshal(data, &items)
	*v = Map{}
	for i, item := range items {
		(*v)[strconv.Itoa(i)] = item
	}
	return err
}

func number(data []byte) (float64, error) {
	data = bytes.Trim(data, `"`)
	switch string(data) {
	case "", "0", "null", "false":
		return 0, nil
	case "1", "true":
		return 1, nil
	}
	n, err := strconv.ParseFloat(string(data), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, errNotNumber
	}
	return n, nil
}
