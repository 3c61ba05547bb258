// Package layered lays out a directed graph in columns, so that arrows point forward except where they close a cycle.
// It uses whole numbers only: equal graphs give equal drawings on every machine.
package layered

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
