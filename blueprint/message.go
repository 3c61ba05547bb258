package blueprint

import "strings"

// Message is a sentence that a pane can translate: Template is the English, with a {name} for each of Args.
type Message struct {
	Text     string            `json:"text"`
	Template string            `json:"template"`
	Args     map[string]string `json:"args,omitempty"`
}

// Say fills a template from pairs of name and value.
func Say(template string, pairs ...string) Message {
	args := map[string]string{}
	var replacements []string
	for i := 0; i+1 < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
		replacements = append(replacements, "{"+pairs[i]+"}", pairs[i+1])
	}
	return Message{Text: strings.NewReplacer(replacements...).Replace(template), Template: template, Args: args}
}
