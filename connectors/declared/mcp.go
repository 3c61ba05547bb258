package declared

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/blueprint"
	"graft/connectors/cache"
)

// maxTools bounds the list of a server that never ends it.
const maxTools = 5000

// Tool is a tool of an MCP server, as the owner grants it.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the shape of its arguments, as indented JSON Schema.
	Schema string `json:"schema"`
	// ReadOnly is the server's own claim that the tool changes nothing.
	ReadOnly bool `json:"read_only"`
	// Digest differs whenever anything that the server says of the tool does.
	Digest string `json:"digest"`

	// writes is the server's own word that the tool changes something.
	writes bool
}

func toolOf(listed *mcp.Tool) Tool {
	whole := encode([]any{listed.Description, listed.InputSchema, listed.OutputSchema, listed.Annotations}, "")
	hints := listed.Annotations
	return Tool{
		Name: listed.Name, Description: listed.Description, Schema: encode(listed.InputSchema, "  "), Digest: cache.Digest([]byte(whole)),
		ReadOnly: hints != nil && hints.ReadOnlyHint, writes: hints != nil && !hints.ReadOnlyHint && hints.DestructiveHint != nil,
	}
}

// ListTools starts or calls an MCP server, and gives those of its tools that the manifest names, for the owner to grant. It calls none of them.
func (s *Source) ListTools(ctx context.Context) ([]Tool, error) {
	server, err := s.connectMCP(ctx, true)
	if err != nil {
		return nil, err
	}
	defer server.close()
	var tools []Tool
	for _, e := range s.manifest.Entities {
		tool, isThere := server.tools[e.Tool]
		tool.Description, tool.Schema = s.inErrors.Replace(tool.Description), s.inErrors.Replace(tool.Schema)
		switch {
		case !isThere:
			return nil, blueprint.Say("{source} has no tool called {tool}. It has: {tools}.", "source", s.title(), "tool", e.Tool,
				"tools", s.inErrors.excerpt(strings.Join(slices.Sorted(maps.Keys(server.tools)), ", "), 600)).Err()
		case tool.writes:
			return nil, blueprint.Say("{source} says that {tool} changes data, and a source may only read.", "source", s.title(), "tool", e.Tool).Err()
		case !slices.Contains(tools, tool):
			tools = append(tools, tool)
		}
	}
	return tools, nil
}

// mcpServer is one session. It lasts for one read, so the tools are compared with their grants before each.
type mcpServer struct {
	source  *Source
	session *mcp.ClientSession
	tools   map[string]Tool
	// end stops the command, or closes the connections.
	end func()
}

// connectMCP quotes a failed command only for whoever adds it, since its words may give away the machine's paths.
func (s *Source) connectMCP(ctx context.Context, quoteCommand bool) (_ *mcpServer, err error) {
	if err := s.checkSecrets(); err != nil {
		return nil, err
	}
	server := &mcpServer{source: s, tools: map[string]Tool{}}
	var transport mcp.Transport
	var local *command
	if s.manifest.Kind() == LocalMCP {
		if local, err = s.startCommand(); err != nil {
			return nil, err
		}
		transport, server.end = &mcp.IOTransport{Reader: local.stdout, Writer: local.stdin, MaxLineLength: maxBytes}, local.stop
	} else {
		remote := s.newWeb()
		transport, server.end = &mcp.StreamableClientTransport{
			Endpoint: s.manifest.URL, HTTPClient: &http.Client{Transport: remote}, MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: maxBytes,
		}, remote.close
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err = server.open(ctx, transport); err == nil {
		return server, nil
	}
	server.close()
	if quoteCommand && local != nil && local.stderr.text != "" && ctx.Err() == nil {
		err = errors.New(local.stderr.text)
	}
	return nil, server.failure(err)
}

// open offers the server nothing: no folders, no model, and no way to ask the owner.
func (m *mcpServer) open(ctx context.Context, transport mcp.Transport) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "graft", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	if m.session, err = client.Connect(ctx, transport, nil); err != nil {
		return err
	}
	listed := 0
	for tool, err := range m.session.Tools(ctx, nil) {
		listed++
		if err != nil || listed > maxTools {
			return err
		}
		m.tools[tool.Name] = toolOf(tool)
	}
	return nil
}

func (m *mcpServer) close() {
	if m.session != nil {
		_ = m.session.Close() // all that was wanted has been read
	}
	m.end()
}

func (m *mcpServer) failure(err error) error {
	if known, isOutage := errors.AsType[outage](err); isOutage {
		return known
	}
	if sentence := blueprint.SentenceOf(err); sentence != nil {
		return sentence.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return outage{error: blueprint.Say("{host} did not answer in time.", "host", m.source.title()).Err()}
	}
	words := err.Error()
	if address := m.source.manifest.URL; address != "" {
		words = strings.ReplaceAll(words, address, m.source.title())
	}
	return blueprint.Say("{source} failed: {reason}", "source", m.source.title(), "reason", m.source.inErrors.excerpt(words, 300)).Err()
}

// ask is the only place that calls a tool.
func (m *mcpServer) ask(ctx context.Context, e *Entity, r request) (reply, error) {
	title := m.source.title()
	offered, isThere := m.tools[e.Tool]
	if !isThere || offered.writes || m.source.grant.Tools[e.Tool] != offered.Digest {
		return reply{}, outage{error: blueprint.Say("The tool {tool} of {source} has changed since it was granted, so Graft does not call it. Grant the source again.", "tool", e.Tool, "source", title).Err()}
	}
	arguments := r.fillArgument(e.Arguments).(map[string]any)
	if r.Position != nil {
		arguments[e.Paging.Param] = r.Position
	}
	result, err := m.session.CallTool(ctx, &mcp.CallToolParams{Name: e.Tool, Arguments: arguments})
	if err != nil {
		return reply{}, m.failure(err)
	}
	var texts []string
	for _, content := range result.Content {
		if text, isText := content.(*mcp.TextContent); isText {
			texts = append(texts, text.Text)
		}
	}
	text := []byte(strings.Join(texts, "\n"))
	if result.IsError {
		return reply{}, m.failure(errors.New(string(text)))
	}
	// The library rounds long numbers in the structured result, so the text is read where it says the same.
	if result.StructuredContent != nil && !decodesTo(text, result.StructuredContent) {
		return reply{document: result.StructuredContent}, nil
	}
	document, err := parseJSON(text, title)
	return reply{document: document}, err
}

func decodesTo(text []byte, value any) bool {
	var decoded any
	return json.Unmarshal(text, &decoded) == nil && reflect.DeepEqual(decoded, value)
}
