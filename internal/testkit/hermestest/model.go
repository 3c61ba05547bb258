package hermestest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Chat is what the model is sent for one step.
type Chat struct {
	Messages []Message
	Tools    []struct{ Function struct{ Name string } }
	Stream   bool
}

// Message is one entry of a chat.
type Message struct {
	Role    string
	Content string
}

// Last is the text the model has to answer: the user's, or a tool's result.
func (c Chat) Last() string { return c.Messages[len(c.Messages)-1].Content }

// Answer is a reply in words, or a call of Tool.
type Answer struct {
	Text      string
	Tool      string
	Arguments any
	// Withheld leaves the request open until Hermes goes away.
	Withheld bool
}

// Step gives the model's next answer.
type Step func(Chat) Answer

// Say is a step that ends the turn with text.
func Say(text string) Step { return func(Chat) Answer { return Answer{Text: text} } }

// Call is a step that calls a tool.
func Call(tool string, arguments any) Step {
	return func(Chat) Answer { return Answer{Tool: tool, Arguments: arguments} }
}

// Model is an OpenAI-compatible server that follows a script.
type Model struct {
	URL string

	t     testing.TB
	mu    sync.Mutex
	steps []Step
	calls int
	title string
}

func newModel(t testing.TB) *Model {
	model := &Model{t: t, title: "A scripted chat"}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", model.complete)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	model.URL = server.URL
	return model
}

// Script adds steps to those the model has yet to take.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = append(m.steps, steps...)
}

// Title sets what the model calls the chats that follow.
func (m *Model) Title(title string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.title = title
}

func (m *Model) name(w http.ResponseWriter) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	message := object{"role": "assistant", "content": mustJSON(object{"title": m.title})}
	fmt.Fprint(w, mustJSON(object{"choices": []object{{"message": message, "finish_reason": "stop"}}}))
}

func (m *Model) next() (Step, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	if len(m.steps) == 0 {
		m.t.Error("Hermes asked the model for more than the script holds")
		return Say("The script is over."), m.calls
	}
	step := m.steps[0]
	m.steps = m.steps[1:]
	return step, m.calls
}

type object = map[string]any

func (m *Model) complete(w http.ResponseWriter, r *http.Request) {
	var chat Chat
	if err := json.NewDecoder(r.Body).Decode(&chat); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if !chat.Stream { // only requests for a title are not streamed
		m.name(w)
		return
	}
	step, call := m.next()
	answer := step(chat)
	if answer.Withheld {
		<-r.Context().Done()
		return
	}
	delta, reason := answer.delta(call)
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", mustJSON(object{
		"model":   "scripted",
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
	}))
}

func (a Answer) delta(call int) (delta object, finishReason string) {
	if a.Tool == "" {
		return object{"role": "assistant", "content": a.Text}, "stop"
	}
	function := object{"name": a.Tool, "arguments": mustJSON(a.Arguments)}
	calls := []object{{"index": 0, "id": fmt.Sprint("call_", call), "type": "function", "function": function}}
	return object{"role": "assistant", "tool_calls": calls}, "tool_calls"
}

func mustJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
