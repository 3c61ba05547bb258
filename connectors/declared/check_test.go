package declared

import (
	"strings"
	"testing"
)

func TestAFaultyManifestIsRefusedWithThePlaceOfItsFault(t *testing.T) {
	const good = `{"url": "https://example.org/api", "secrets": [{"name": "token", "header": "Authorization"}], "entities": [
		{"name": "pulls", "path": "/pulls", "paging": {"kind": "page", "param": "p"}, "fields": [{"name": "sha", "type": "text"}]},
		{"name": "checks", "for_each": {"entity": "pulls", "as": "pull"}, "path": "/c/{sha}", "fields": [{"name": "state", "type": "text"}]}]}`
	if _, err := ReadManifest([]byte(good)); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"https:", "http:", "/url: plain HTTP"},
		{"https://", "file://", "/url: this is not"},
		{"https://", "https://me:hunter2@", "/url: the address holds"},
		{"/api", "/api?access_token=hunter2", "looks like a secret"},
		{"example", "еxample", "xn--"},
		{`"secrets"`, `"headers": {"X-Api-Key": "hunter2"}, "secrets"`, "/headers"},
		{`"secrets"`, `"headers": {"Host": "other"}, "secrets"`, "/headers/Host"},
		{`"secrets"`, `"command": ["x"], "secrets"`, "exactly one of file"},
		{`"header": "Authorization"`, `"env": "TOKEN"`, "/secrets/0/env"},
		{`"/pulls"`, `"/%2e%2e/pulls"`, "/entities/0/path"},
		{`"/pulls"`, `"https://other.example/"`, "/entities/0/path"},
		{`"/pulls"`, `"/pulls/{project}"`, "/entities/0/path"},
		{`, "param": "p"`, ``, "/entities/0/paging/param"},
		{`"secrets"`, `"url": "", "secrets"`, "given twice"},
		{`"paging"`, `"pageing"`, `did you mean "paging"`},
		{`"name": "state"`, `"name": "pull"`, "/entities/1/for_each/as"},
		{`"name": "state"`, `"name": "in"`, `"in_"`},
		{`"entity": "pulls"`, `"entity": "checks"`, "/entities/1/for_each/entity"},
		{`{sha}`, `{title}`, "{title} is not"},
		{`"path": "/c/{sha}"`, `"tool": "x"`, "every entity has a tool"},
	} {
		faulty := strings.Replace(good, c[0], c[1], 1)
		_, err := ReadManifest([]byte(faulty))
		if err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v, want %q", c[1], err, c[2])
		}
		if !isManifest([]byte(faulty)) {
			t.Errorf("%s makes it a table", c[1])
		}
	}
}
