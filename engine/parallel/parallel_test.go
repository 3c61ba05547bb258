package parallel

import (
	"slices"
	"sync"
	"testing"

	"graft/internal/xslices"
)

func TestEachRowIsWorkedOnceWhileOthersSplitToo(t *testing.T) {
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for n := range 200 {
				visits := make([]int, n)
				SplitCostly(n, minShare, func(from, to int) {
					for row := from; row < to; row++ {
						visits[row]++
					}
				})
				if !slices.Equal(visits, xslices.Repeat(1, n)) {
					t.Errorf("visits of %d rows: %v", n, visits)
				}
			}
		})
	}
	callers.Wait()
}

func TestAFaultInAnyShareReachesTheCallerOnceAllHaveEnded(t *testing.T) {
	for faulty := range 8 {
		done := make([]bool, 8)
		func() {
			defer func() {
				if fault := recover(); fault != "fault" || slices.Contains(done, false) {
					t.Errorf("share %d: recovered %v after %v", faulty, fault, done)
				}
			}()
			runAll(len(done), func(share int) {
				done[share] = true
				if share == faulty {
					panic("fault")
				}
			})
		}()
	}
}
