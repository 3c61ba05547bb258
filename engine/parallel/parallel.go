// Package parallel splits the work on many rows between the cores.
package parallel

import (
	"runtime"
	"sync"
)

const sharesPerCore = 4

// The thresholds. Only Eagerly changes them.
var (
	// ChunkRows is the length of the ranges of Chunks: a multiple of 64, so that each begins a word of a bitmap.
	ChunkRows = 1 << 15
	minShare  = 40_000 // the fewest rows worth waking another core for
	minCores  = 1
)

// Eagerly runs work with the thresholds so low that a few rows are split as many would be, even on one core.
// It is for tests, and no other evaluation may run beside it.
func Eagerly(work func()) {
	chunkRows, share, cores := ChunkRows, minShare, minCores
	defer func() { ChunkRows, minShare, minCores = chunkRows, share, cores }()
	ChunkRows, minShare, minCores = 64, 2, 2
	work()
}

// Split runs work over consecutive ranges that cover n rows, side by side when they are many.
// The ranges depend on the number of cores, so work must give each row a result of its own.
func Split(n int, work func(from, to int)) {
	SplitCostly(n, 1, work)
}

// SplitCostly is Split for rows that each take about cost times as long as copying a value.
func SplitCostly(n, cost int, work func(from, to int)) {
	cores := max(runtime.GOMAXPROCS(0), minCores)
	shares := min(n*cost/minShare, n, sharesPerCore*cores)
	if shares < 2 || cores == 1 {
		work(0, n)
		return
	}
	runAll(shares, func(share int) { work(n*share/shares, n*(share+1)/shares) })
}

// runAll runs each share in a goroutine, and waits for all. A panic is raised again in the caller,
// where it fails one widget; in another goroutine it would end the process.
func runAll(shares int, work func(share int)) {
	panics := make([]any, shares)
	var running sync.WaitGroup
	for share := range shares {
		running.Go(func() {
			defer func() { panics[share] = recover() }()
			work(share)
		})
	}
	running.Wait()
	for _, cause := range panics {
		if cause != nil {
			panic(cause)
		}
	}
}

// Chunks gives a result for each of the consecutive ranges that cover n rows, working side by side when they are many.
// There is at least one. The ranges do not depend on the number of cores, so neither does a sum of the results.
func Chunks[R any](n int, work func(from, to int) R) []R {
	results := make([]R, max((n+ChunkRows-1)/ChunkRows, 1))
	SplitCostly(len(results), minShare, func(first, end int) {
		for chunk := first; chunk < end; chunk++ {
			results[chunk] = work(chunk*ChunkRows, min((chunk+1)*ChunkRows, n))
		}
	})
	return results
}
