package proxy

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func FuzzACookieComesBackAsTheAppSetIt(f *testing.F) {
	for _, line := range []string{"a=b; Path=/; Secure", "", "=;;", `é "=x=y`, "a=" + strings.Repeat("b", 4000)} {
		f.Add(line)
	}
	cipher := newCookieCipher("a secret", &url.URL{Host: "app.example"})
	f.Fuzz(func(t *testing.T, line string) {
		request := &http.Request{Header: http.Header{}}
		for _, encrypted := range cipher.encrypt(line) {
			pair, _, _ := strings.Cut(encrypted, ";")
			request.Header.Add("Cookie", pair)
		}
		want, _, _ := strings.Cut(line, ";")
		if got := cipher.decrypt(request); len(got) != 1 || got[0] != strings.TrimSpace(want) {
			t.Errorf("%q came back as %q", line, got)
		}
	})
}
