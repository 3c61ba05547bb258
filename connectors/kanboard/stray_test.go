package kanboard_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

// noisy puts text before every reply.
type noisy struct {
	http.RoundTripper
	text string
}

func (n noisy) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := n.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = io.NopCloser(io.MultiReader(strings.NewReader(n.text), response.Body))
	}
	return response, err
}

func TestDoctorNamesStrayOutputAndStillReads(t *testing.T) {
	for text, says := range map[string]string{"\ufeff": "byte-order mark", "Notice: x in /app/config.php on line 3\n": "config.php on line 3"} {
		k := kanboardtest.Standin(t, standin.Options{})
		findings := newReader(t, k, func(o *kanboard.Options) { o.Transport = noisy{k.Standin, text} }).Diagnose(t.Context())
		named := slices.ContainsFunc(findings, func(f connectors.Finding) bool { return strings.Contains(f.Message, says) && f.Advice != "" })
		if !named || slices.ContainsFunc(findings, func(f connectors.Finding) bool { return f.Level == connectors.Failure }) {
			t.Errorf("%q: %+v", text, findings)
		}
	}
}
