package layered

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

var node = Size{Width: 100, Height: 40}

func TestAChainIsOneStraightLine(t *testing.T) {
	got := Draw(2, []Edge{{1, 0}}, node)
	want := Drawing{
		Size:   Size{264, 48},
		Nodes:  []Point{{160, 4}, {4, 4}},
		Arrows: []Arrow{{Path: "M104 24C129 24 129 24 154 24H160M154 20L160 24L154 28"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestATreeHasNoCrossings(t *testing.T) {
	edges := []Edge{{0, 1}, {0, 2}, {2, 3}, {1, 4}, {2, 5}, {1, 6}}
	at := Draw(7, edges, node).Nodes
	for _, a := range edges {
		for _, b := range edges {
			if at[a.From].X == at[b.From].X && at[a.From].Y < at[b.From].Y && at[a.To].Y > at[b.To].Y {
				t.Errorf("%v crosses %v", a, b)
			}
		}
	}
}

func TestAnyGraphIsDrawnWithoutOverlapAndPointsForward(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		count := 1 + random.IntN(14)
		edges := make([]Edge, random.IntN(2*count))
		for i := range edges {
			edges[i] = Edge{random.IntN(count), random.IntN(count)}
		}
		drawing := Draw(count, edges, node)
		checkNodes(t, edges, drawing)
		leads := closure(count, edges)
		for i, edge := range edges {
			forward := drawing.Nodes[edge.From].X < drawing.Nodes[edge.To].X
			if cyclic := leads[edge.To][edge.From]; drawing.Arrows[i].Cyclic != cyclic || !cyclic && !forward {
				t.Fatalf("%v in %v: %+v", edge, edges, drawing)
			}
		}
	}
}

func checkNodes(t *testing.T, edges []Edge, drawing Drawing) {
	t.Helper()
	for i, a := range drawing.Nodes {
		if a.X < 0 || a.Y < 0 || a.X+node.Width > drawing.Width || a.Y+node.Height > drawing.Height {
			t.Fatalf("node %d of %v lies outside: %+v", i, edges, drawing)
		}
		for _, b := range drawing.Nodes[:i] {
			if a.X == b.X && max(a.Y-b.Y, b.Y-a.Y) < node.Height {
				t.Fatalf("node %d of %v overlaps: %+v", i, edges, drawing)
			}
		}
	}
}

// closure says which nodes lead to which, by Warshall's algorithm.
func closure(count int, edges []Edge) [][]bool {
	leads := make([][]bool, count)
	for i := range leads {
		leads[i] = make([]bool, count)
	}
	for _, edge := range edges {
		leads[edge.From][edge.To] = true
	}
	for via := range count {
		for from := range count {
			for to := range count {
				leads[from][to] = leads[from][to] || leads[from][via] && leads[via][to]
			}
		}
	}
	return leads
}
