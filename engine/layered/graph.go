package layered

import "slices"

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
