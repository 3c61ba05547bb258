package main

import (
	"context"

	"graft/bench/site"
)

// client calls Kanboard's API, one call to a request.
type client struct{ url, name, token string }

type params = site.Params

func (c client) call(ctx context.Context, method string, given params, result any) error {
	return site.Client{URL: c.url, Name: c.name, Token: c.token}.Call(ctx, method, given, result)
}
