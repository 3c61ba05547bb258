package layered

import (
	"fmt"
	"slices"
	"strings"
)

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
