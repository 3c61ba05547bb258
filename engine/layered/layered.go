// Package layered lays out a directed graph in columns, so that arrows point forward except where they close a cycle.
// It uses whole numbers only: equal graphs give equal drawings on every machine.
package layered

import "slices"

// The room between things, in pixels.
const (
	margin      = 4
	columnGap   = 56
	nodeGap     = 12
	partGap     = 24
	passingSize = 2 // of an arrow on its way through a column
)

// Edge runs between two nodes, which are numbered from 0.
type Edge struct{ From, To int }

// Size is in pixels.
type Size struct{ Width, Height int }

// Point is in pixels, from the top of the first column.
type Point struct{ X, Y int }

// Arrow is a drawn edge.
type Arrow struct {
	// Path is SVG path data, with the head. It is empty for an edge from a node to itself.
	Path string
	// Cyclic says that its end leads back to its start.
	Cyclic bool
}

// Drawing holds the corner of each node and an arrow for each edge.
type Drawing struct {
	Size
	Nodes  []Point
	Arrows []Arrow
}

// Draw lays out count nodes of one size. Parts that no edge joins stand one under another, the longest first.
func Draw(count int, edges []Edge, node Size) Drawing {
	g := newGraph(count, edges)
	l := newLayout(g, node)
	drawing := Drawing{Nodes: make([]Point, count), Arrows: make([]Arrow, len(edges))}
	top := margin
	for _, columns := range l.parts() {
		l.order(columns)
		bottom := l.place(columns, top)
		drawing.Width = max(drawing.Width, l.left(len(columns)-1)+node.Width+margin)
		drawing.Height, top = bottom+margin, bottom+partGap
	}
	for i := range drawing.Nodes {
		drawing.Nodes[i] = Point{l.left(l.boxes[i].column), l.boxes[i].top}
	}
	for i, edge := range edges {
		drawing.Arrows[i] = Arrow{Path: l.path(l.routes[i], g.backward[i]), Cyclic: g.reaches(edge.To, edge.From)}
	}
	return drawing
}

// graph is the edges with what a depth-first walk learns of them.
type graph struct {
	edges    []Edge
	leaving  [][]int // edges, by node
	backward []bool  // by edge: turning these round leaves no cycle
	sorted   []int   // nodes, each before those that it leads to
}

func newGraph(count int, edges []Edge) *graph {
	g := &graph{edges: edges, leaving: make([][]int, count), backward: make([]bool, len(edges))}
	for i, edge := range edges {
		g.leaving[edge.From] = append(g.leaving[edge.From], i)
	}
	seen, open := make([]bool, count), make([]bool, count)
	var visit func(node int)
	visit = func(node int) {
		if seen[node] {
			return
		}
		seen[node], open[node] = true, true
		for _, i := range g.leaving[node] {
			g.backward[i] = open[edges[i].To]
			visit(edges[i].To)
		}
		open[node], g.sorted = false, append(g.sorted, node)
	}
	for node := range count {
		visit(node)
	}
	slices.Reverse(g.sorted)
	return g
}

// columns puts each node after all that lead to it, and then as close as can be to those that it leads to.
func (g *graph) columns() []int {
	columns := make([]int, len(g.sorted))
	for _, node := range g.sorted {
		for _, next := range g.following(node) {
			columns[next] = max(columns[next], columns[node]+1)
		}
	}
	for _, node := range slices.Backward(g.sorted) {
		if following := g.following(node); len(following) > 0 {
			columns[node] = columns[slices.MinFunc(following, func(a, b int) int { return columns[a] - columns[b] })] - 1
		}
	}
	return columns
}

func (g *graph) following(node int) []int {
	var nodes []int
	for _, i := range g.leaving[node] {
		if !g.backward[i] {
			nodes = append(nodes, g.edges[i].To)
		}
	}
	return nodes
}

func (g *graph) reaches(from, to int) bool {
	seen := make([]bool, len(g.leaving))
	seen[from] = true
	for queue := []int{from}; len(queue) > 0 && !seen[to]; queue = queue[1:] {
		for _, i := range g.leaving[queue[0]] {
			if next := g.edges[i].To; !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen[to]
}
