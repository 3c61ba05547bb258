package table

import (
	"runtime"
	"sync"
)

// minShare is the fewest rows worth waking another core for.
const minShare = 40_000

// Split runs work over consecutive ranges that cover n rows, side by side when they are many.
// The ranges depend on the number of cores, so work must give each row a result of its own.
func Split(n int, work func(from, to int)) {
	SplitCostly(n, 1, work)
}

// SplitCostly is Split for rows that each take about cost times as long as copying a value.
func SplitCostly(n, cost int, work func(from, to int)) {
	shares := n * cost / minShare
	if shares < 2 {
		work(0, n)
		return
	}
	shares = min(shares, runtime.GOMAXPROCS(0))
	var others sync.WaitGroup
	for share := 1; share < shares; share++ {
		others.Go(func() { work(n*share/shares, n*(share+1)/shares) })
	}
	work(0, n/shares)
	others.Wait()
}
