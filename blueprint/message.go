package blueprint

import (
	"errors"
	"strings"
)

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

// explained is an error worded for an agent, with the sentence that a person reads in its place.
type explained struct {
	error
	sentence Message
}

func (e *explained) Unwrap() error { return e.error }

// Explain adds a sentence for a person to an error. The error's own text stays as it is.
func Explain(err error, sentence Message) error { return &explained{err, sentence} }

// Err is an error that a person and an agent read in the same words.
func (m Message) Err() error { return Explain(errors.New(m.Text), m) }

// SentenceOf gives what a person reads in place of an error, or nil if it has no such sentence.
func SentenceOf(err error) *Message {
	if found, ok := errors.AsType[*explained](err); ok {
		return &found.sentence
	}
	if problems, _ := errors.AsType[Problems](err); len(problems) > 0 {
		return problems[0].Sentence
	}
	return nil
}
