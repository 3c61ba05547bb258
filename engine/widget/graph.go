package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/engine/layered"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

var graphKind = Kind{
	Name: "graph",
	Doc:  "Arrows to each row from those in its after field, and to those in before. One outside the rows shows with its project.",
	Keys: []Key{
		queryKey,
		{Name: "after", Doc: "The field that lists the rows which this one depends on. Rows that no arrow touches are counted, not drawn.", Required: true},
		{Name: "before", Doc: "The field that lists what depends on this row. It adds those that lie outside the rows, as in other projects."},
		labelKey, detailsKey, tonesKey, actionsKey, emptyKey,
	},
	Example: `{"id": "order", "type": "graph", "query": "open_tasks", "after": "depends_on", "before": "dependents", "columns": [{"field": "owner"}]}`,
	Compile: compileGraph,
}

// The size of a node in pixels: two lines for its name, and one for details.
const nodeWidth, nodeHeight, detailsHeight = 190, 48, 20

// GraphBody is the body of a dependency graph, laid out in pixels from its top and its leading side.
type GraphBody struct {
	Face       Face        `json:"face"`
	After      string      `json:"after"`
	Width      int         `json:"width"`
	Height     int         `json:"height"`
	NodeWidth  int         `json:"node_width"`
	NodeHeight int         `json:"node_height"`
	Nodes      []GraphNode `json:"nodes"`
	Edges      []GraphEdge `json:"edges"`
	// Unlinked counts the rows that are not drawn, because no dependency touches them.
	Unlinked int `json:"unlinked"`
}

// GraphNode is a row, or something outside the rows that a dependency joins to one of them.
type GraphNode struct {
	X int `json:"x"`
	Y int `json:"y"`
	// Row is a position among the widget's rows. Without one, Name, Link, Place and Done stand for the node.
	Row    *int   `json:"row,omitempty"`
	Name   string `json:"name,omitempty"`
	Link   string `json:"link,omitempty"`
	Place  string `json:"place,omitempty"`
	Done   bool   `json:"done,omitempty"`
	Cyclic bool   `json:"cyclic,omitempty"`
}

// GraphEdge is an arrow from a node to one that depends on it.
type GraphEdge struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Path is SVG path data, with the arrow's head.
	Path   string `json:"path"`
	Cyclic bool   `json:"cyclic,omitempty"`
}

type graph struct {
	face  Face
	id    *Field
	sides []*neighbours // after, and perhaps before
	sheet *Sheet
}

// network is the rows that dependencies touch, and their neighbours outside the rows.
type network struct {
	nodes  []networkNode
	edges  []layered.Edge
	nodeOf map[string]int
}

// networkNode stands for a row. One outside the rows is known only as a neighbour of that row.
type networkNode struct {
	row     int
	outside *neighbour
}

func compileGraph(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	g := &graph{sides: []*neighbours{b.neighbours("after", b.Spec.After)}}
	if b.Spec.Before != "" {
		g.sides = append(g.sides, b.neighbours("before", b.Spec.Before))
	}
	if slices.Contains(g.sides, nil) {
		return nil
	}
	face, fields := b.face(xslices.Map(g.sides, func(side *neighbours) *Field { return side.field })...)
	g.face, g.id, g.sheet = face, b.Field("after", "id"), b.Sheet(fields...)
	return g.evaluate
}

func (g *graph) evaluate(c *Context, out *view.Widget) error {
	net, linked, err := g.network(c)
	if err != nil {
		return err
	}
	if c.Limit > 0 {
		return g.sheet.FillPage(c, c.Rows, 0, out)
	}
	sent := linked
	if c.Limit < 0 {
		sent = table.Sequence(c.Rows.Len())
	}
	if err := g.sheet.Fill(c, c.Rows.Take(sent), out); err != nil {
		return err
	}
	body := g.layOut(net, sent, out)
	body.Unlinked = c.Rows.Len() - len(linked)
	out.Body, out.Total = body, c.Rows.Len()
	return nil
}

// network also gives the positions of the rows that are in it.
func (g *graph) network(c *Context) (*network, []int32, error) {
	ids, err := c.Eval(c.Rows, g.id.Expr)
	if err != nil {
		return nil, nil, err
	}
	net, rowOf := &network{nodeOf: map[string]int{}}, firstPositions(ids)
	for _, side := range g.sides {
		all, err := side.of(c)
		if err != nil {
			return nil, nil, err
		}
		for _, other := range all {
			node := networkNode{other.row, &other}
			if own, inside := rowOf[value.Key(other.id)]; inside {
				node = networkNode{row: own}
			}
			from, to := net.node(other.id, node), net.node(ids[other.row], networkNode{row: other.row})
			if side != g.sides[0] {
				from, to = to, from
			}
			net.join(from, to)
			if len(net.nodes) > MaxNodes || len(net.edges) > MaxEdges {
				return nil, nil, fmt.Errorf("a graph draws at most %d rows and %d dependencies, and these are more; narrow the rows", MaxNodes, MaxEdges)
			}
		}
	}
	return net, slices.DeleteFunc(table.Sequence(len(ids)), func(row int32) bool {
		_, linked := net.nodeOf[value.Key(ids[row])]
		return !linked
	}), nil
}

func (net *network) node(id any, node networkNode) int {
	key := value.Key(id)
	if _, known := net.nodeOf[key]; !known {
		net.nodeOf[key], net.nodes = len(net.nodes), append(net.nodes, node)
	}
	return net.nodeOf[key]
}

func (net *network) join(from, to int) {
	if edge := (layered.Edge{From: from, To: to}); !slices.Contains(net.edges, edge) {
		net.edges = append(net.edges, edge)
	}
}

func (g *graph) layOut(net *network, sent []int32, out *view.Widget) GraphBody {
	size := layered.Size{Width: nodeWidth, Height: nodeHeight}
	isPlaced := func(node networkNode) bool { return node.outside != nil && node.outside.place != "" }
	if len(g.face.Details) > 0 || slices.ContainsFunc(net.nodes, isPlaced) {
		size.Height += detailsHeight
	}
	drawn := layered.Draw(len(net.nodes), net.edges, size)
	body := GraphBody{
		Face: g.face, After: g.sides[0].field.Name, Width: drawn.Width, Height: drawn.Height, NodeWidth: size.Width, NodeHeight: size.Height,
		Nodes: make([]GraphNode, len(net.nodes)), Edges: make([]GraphEdge, len(net.edges)),
	}
	for i, node := range net.nodes {
		row, _ := slices.BinarySearch(sent, int32(node.row))
		body.Nodes[i] = GraphNode{X: drawn.Nodes[i].X, Y: drawn.Nodes[i].Y, Row: &row}
		if other := node.outside; other != nil {
			links := out.Marks[row].Links
			body.Nodes[i] = GraphNode{
				X: drawn.Nodes[i].X, Y: drawn.Nodes[i].Y, Name: other.name, Place: other.place, Done: other.done,
				Link: cmp.Or(links[fmt.Sprintf("%s/%d", other.field, other.item)], links[other.field]),
			}
		}
	}
	for i, edge := range net.edges {
		body.Edges[i] = GraphEdge{From: edge.From, To: edge.To, Path: drawn.Arrows[i].Path, Cyclic: drawn.Arrows[i].Cyclic}
		body.Nodes[edge.To].Cyclic = body.Nodes[edge.To].Cyclic || drawn.Arrows[i].Cyclic
	}
	return body
}
