package layered

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// sweeps is how often the columns are reordered, each way, to untangle the arrows.
const sweeps = 3

// box is a node, or the room that an arrow takes in a column that it passes.
type box struct {
	column, rank  int
	top, height   int
	before, after []int // the boxes joined to it in the neighbouring columns
}

// layout holds the nodes' boxes first, in their order.
type layout struct {
	node   Size
	boxes  []box
	routes [][]int // by edge: its boxes, from the earlier column to the later
}

func newLayout(g *graph, node Size) *layout {
	l := &layout{node: node, routes: make([][]int, len(g.edges))}
	for _, column := range g.columns() {
		l.boxes = append(l.boxes, box{column: column, height: node.Height})
	}
	for i, edge := range g.edges {
		switch {
		case edge.From == edge.To:
		case g.backward[i]:
			l.routes[i] = l.route(edge.To, edge.From)
		default:
			l.routes[i] = l.route(edge.From, edge.To)
		}
	}
	return l
}

func (l *layout) route(from, to int) []int {
	route := []int{from}
	for column := l.boxes[from].column + 1; column < l.boxes[to].column; column++ {
		route, l.boxes = append(route, len(l.boxes)), append(l.boxes, box{column: column, height: passingSize})
	}
	route = append(route, to)
	for i, next := range route[1:] {
		l.boxes[route[i]].after = append(l.boxes[route[i]].after, next)
		l.boxes[next].before = append(l.boxes[next].before, route[i])
	}
	return route
}

// parts gives the boxes of each connected part, by column.
func (l *layout) parts() (parts [][][]int) {
	seen := make([]bool, len(l.boxes))
	for start := range l.boxes {
		if seen[start] {
			continue
		}
		var columns [][]int
		seen[start] = true
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			b := &l.boxes[queue[0]]
			columns = append(columns, make([][]int, max(b.column+1-len(columns), 0))...)
			b.rank, columns[b.column] = len(columns[b.column]), append(columns[b.column], queue[0])
			for _, next := range slices.Concat(b.before, b.after) {
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		parts = append(parts, columns)
	}
	slices.SortStableFunc(parts, func(a, b [][]int) int { return cmp.Compare(len(b), len(a)) })
	return parts
}

// order sorts each column by where its boxes' neighbours stand.
func (l *layout) order(columns [][]int) {
	for range sweeps {
		for _, column := range slices.Backward(columns) {
			l.sort(column, func(b box) []int { return b.after })
		}
		for _, column := range columns {
			l.sort(column, func(b box) []int { return b.before })
		}
	}
}

func (l *layout) sort(column []int, neighbours func(box) []int) {
	const precision = 1000
	weights := make([]int, len(column))
	for rank, i := range column {
		weights[rank] = l.mean(neighbours(l.boxes[i]), func(b box) int { return b.rank * precision }, rank*precision)
	}
	slices.SortStableFunc(column, func(a, b int) int { return cmp.Compare(weights[l.boxes[a].rank], weights[l.boxes[b].rank]) })
	for rank, i := range column {
		l.boxes[i].rank = rank
	}
}

// place sets each box level with those that lead to it, or as little below as there is room. It gives the part's bottom.
func (l *layout) place(columns [][]int, top int) (bottom int) {
	for _, column := range columns {
		free := top
		for _, i := range column {
			b := &l.boxes[i]
			b.top = max(free, l.mean(b.before, box.middle, 0)-b.height/2)
			free, bottom = b.top+b.height+nodeGap, max(bottom, b.top+b.height)
		}
	}
	return bottom
}

func (l *layout) mean(boxes []int, of func(box) int, ofNone int) int {
	if len(boxes) == 0 {
		return ofNone
	}
	sum := 0
	for _, i := range boxes {
		sum += of(l.boxes[i])
	}
	return sum / len(boxes)
}

func (b box) middle() int { return b.top + b.height/2 }

func (l *layout) left(column int) int { return margin + column*(l.node.Width+columnGap) }

const (
	headLength, headSpread = 6, 4
	// backwardDrop keeps an arrow that closes a cycle clear of the one that it answers.
	backwardDrop = 12
)

// path draws a route: curves between the columns, and straight through them.
func (l *layout) path(route []int, backward bool) string {
	if len(route) == 0 {
		return ""
	}
	points, forward := l.waypoints(route), 1
	if backward {
		points[0].Y += backwardDrop
		points[len(points)-1].Y += backwardDrop
		slices.Reverse(points)
		forward = -1
	}
	var path strings.Builder
	fmt.Fprintf(&path, "M%d %d", points[0].X, points[0].Y)
	for i := 0; i < len(points); i += 2 {
		from, to := points[i], points[i+1]
		if i > 0 {
			fmt.Fprintf(&path, "H%d", from.X)
		}
		end := to.X - forward*headLength
		bend := (from.X + end) / 2
		fmt.Fprintf(&path, "C%d %d %d %d %d %d", bend, from.Y, bend, to.Y, end, to.Y)
	}
	tip := points[len(points)-1]
	back := tip.X - forward*headLength
	fmt.Fprintf(&path, "H%dM%d %dL%d %dL%d %d", tip.X, back, tip.Y-headSpread, tip.X, tip.Y, back, tip.Y+headSpread)
	return path.String()
}

// waypoints lists, for each gap between columns, where the route enters it and where it leaves.
func (l *layout) waypoints(route []int) []Point {
	var points []Point
	for i, next := range route[1:] {
		from, to := l.boxes[route[i]], l.boxes[next]
		points = append(points, Point{l.left(from.column) + l.node.Width, from.middle()}, Point{l.left(to.column), to.middle()})
	}
	return points
}
