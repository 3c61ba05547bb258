package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// client calls Kanboard's API, one call to a request. It shares no code with Graft's own.
type client struct{ url, name, token string }

type params = map[string]any

var withoutRedirects = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// call decodes the result into result, unless that is nil.
func (c client) call(ctx context.Context, method string, given params, result any) error {
	if given == nil {
		given = params{}
	}
	body, err := json.Marshal(params{"jsonrpc": "2.0", "id": 1, "method": method, "params": given})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/jsonrpc.php", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.SetBasicAuth(c.name, c.token)
	response, err := withoutRedirects.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply := struct{ Result, Error any }{Result: result}
	err = json.NewDecoder(response.Body).Decode(&reply)
	if err != nil || reply.Error != nil || reply.Result == false {
		return errors.Join(fmt.Errorf("%s: HTTP %d, result %v, error %v", method, response.StatusCode, reply.Result, reply.Error), err)
	}
	return nil
}
