package proxy_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"graft/connectors/kanboard"
	"graft/internal/transport/web/proxy"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTheConnectorHearsOfARequestBeforeAndAfterTheAppDoes(t *testing.T) {
	for _, appFails := range []bool{false, true} {
		var heard []string
		handler := proxy.New(proxy.Options{
			Upstream: &url.URL{Scheme: "http", Host: "127.0.0.1:1", Path: "/kb/"}, Slots: kanboard.Slots,
			Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				heard = append(heard, "sent")
				if appFails {
					return nil, http.ErrHandlerTimeout
				}
				return &http.Response{StatusCode: http.StatusNoContent, Header: http.Header{}, Body: http.NoBody, Request: r}, nil
			}),
			Forwarding: func(method string, address *url.URL) func() {
				heard = append(heard, method+" "+address.RequestURI())
				return func() { heard = append(heard, "done") }
			},
		})
		for _, path := range []string{"/kb/task/7/update?a=b", "/kb/__graft/call"} {
			handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "http://127.0.0.1"+path, strings.NewReader("title=x")))
		}
		if want := []string{"POST /kb/task/7/update?a=b", "sent", "done"}; !slices.Equal(heard, want) {
			t.Errorf("heard %q", heard)
		}
	}
}
