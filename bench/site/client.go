// Package site lets a benchmark use a real Kanboard: by its API, as a browser, and through a meter. It shares no code with Graft's own.
package site

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"graft/internal/xslices"
)

// Client calls Kanboard's API. The URL has no slash at its end.
type Client struct{ URL, Name, Token string }

// Params are a procedure's, by name.
type Params = map[string]any

var withoutRedirects = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Call makes one call in a request of its own. It decodes the result into result, unless that is nil.
func (c Client) Call(ctx context.Context, method string, given Params, result any) error {
	if given == nil {
		given = Params{}
	}
	got := reply{Result: result}
	err := c.post(ctx, requestOf(method, given), &got)
	return got.check(method, err)
}

// CallEach calls one procedure many times, in few requests.
func (c Client) CallEach(ctx context.Context, method string, each []Params) error {
	for batch := range slices.Chunk(each, 100) {
		var replies []reply
		if err := c.post(ctx, xslices.Map(batch, func(given Params) Params { return requestOf(method, given) }), &replies); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		if err := errors.Join(xslices.Map(replies, func(got reply) error { return got.check(method, nil) })...); err != nil {
			return err
		}
	}
	return nil
}

func requestOf(method string, given Params) Params {
	return Params{"jsonrpc": "2.0", "id": 1, "method": method, "params": given}
}

type reply struct{ Result, Error any }

func (r reply) check(method string, err error) error {
	if err != nil || r.Error != nil || r.Result == false {
		return errors.Join(fmt.Errorf("%s: result %v, error %v", method, r.Result, r.Error), err)
	}
	return nil
}

func (c Client) post(ctx context.Context, sent, replies any) error {
	body, err := json.Marshal(sent)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/jsonrpc.php", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(c.Name, c.Token)
	response, err := withoutRedirects.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(replies); err != nil {
		return fmt.Errorf("HTTP %d: %w", response.StatusCode, err)
	}
	return nil
}
