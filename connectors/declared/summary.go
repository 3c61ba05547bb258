package declared

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Summary is all that a manifest would have Graft read, send or run, for the owner to judge.
type Summary struct {
	Kind string `json:"kind"`
	// Target is the file, the address or the command.
	Target string `json:"target"`
	// Requests has a line for each entity, such as "GET /pulls?state=open".
	Requests []string `json:"requests"`
	// Settings are the headers that are sent, or the variables that are set.
	Settings []string       `json:"settings"`
	Secrets  []WantedSecret `json:"secrets"`
}

// WantedSecret is a value that the owner is asked for.
type WantedSecret struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// Place shows where it goes, such as "Authorization: Bearer …".
	Place string `json:"place"`
}

// Target is the file, the address or the command. Each word of a command that could be taken for several is in quotes.
func (m *Manifest) Target() string {
	words := slices.Clone(m.Command)
	for i, word := range words {
		if quoted := strconv.Quote(word); word == "" || len(quoted) > len(word)+2 || strings.ContainsAny(word, " '") {
			words[i] = quoted
		}
	}
	return cmp.Or(m.File, m.URL, strings.Join(words, " "))
}

// Summary describes a manifest that has been checked.
func (m *Manifest) Summary() Summary {
	summary := Summary{Kind: string(m.Kind()), Target: m.Target(), Requests: []string{}, Secrets: []WantedSecret{}}
	summary.Settings = append(pairs(m.Headers, ": "), pairs(m.Env, "=")...)
	for _, e := range m.Entities {
		switch m.Kind() {
		case HTTP:
			line := "GET " + cmp.Or(e.Path, "/") + "?" + strings.Join(pairs(e.Query, "="), "&")
			summary.Requests = append(summary.Requests, strings.TrimSuffix(line, "?"))
		case LocalMCP, RemoteMCP:
			summary.Requests = append(summary.Requests, e.Tool+" "+encode(request{}.fillArgument(e.Arguments), ""))
		}
	}
	for _, secret := range m.Secrets {
		summary.Secrets = append(summary.Secrets, WantedSecret{secret.Name, cmp.Or(secret.Label, labelFor(secret.Name)), secret.place()})
	}
	return summary
}

func (s Secret) place() string {
	switch {
	case s.Header != "":
		return s.Header + ": " + s.Prefix + "…"
	case s.Query != "":
		return "?" + url.QueryEscape(s.Query) + "=…"
	case s.User != "":
		return "Authorization: Basic " + s.User + ":…"
	default:
		return s.Env + "=…"
	}
}

func pairs(values map[string]string, between string) []string {
	lines := []string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+between+values[name])
	}
	return lines
}

// Indented writes the manifest for people to read.
func (m *Manifest) Indented() string { return encode(m, "  ") }

// encode leaves <, > and & alone.
func encode(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // what came from JSON goes back to it
	return strings.TrimSpace(out.String())
}
