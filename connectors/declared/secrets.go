package declared

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// minHidden is the length from which a secret is looked for in rows. A shorter one would be found in ordinary words.
const minHidden = 6

// hider takes a source's secrets out of what it sends back, which may repeat the request.
type hider struct{ *strings.Replacer }

func newHider(secrets []Secret, values map[string]string, shortest int) hider {
	var forms, pairs []string
	for _, secret := range secrets {
		if value := values[secret.Name]; len(value) >= shortest {
			basic := base64.RawStdEncoding.EncodeToString([]byte(secret.User + ":" + value))
			forms = append(forms, value, url.QueryEscape(value), url.PathEscape(value), basic)
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		pairs = append(pairs, form, "[hidden]")
	}
	return hider{strings.NewReplacer(pairs...)}
}

// inValue hides them in a value that a field has read.
func (h hider) inValue(value any) any {
	switch value := value.(type) {
	case string:
		return h.Replace(value)
	case []any:
		for i, item := range value {
			value[i] = h.inValue(item)
		}
	}
	return value
}

// excerpt gives the start of a source's own words, on one line.
func (h hider) excerpt(text string, length int) string {
	letters := []rune(strings.Join(strings.Fields(h.Replace(text)), " "))
	if len(letters) > length {
		return string(letters[:length]) + "…"
	}
	return string(letters)
}
