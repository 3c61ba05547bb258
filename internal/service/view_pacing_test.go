package service

import (
	"fmt"
	"testing"
	"time"

	"graft/connectors"
)

func TestInABusyTeamAViewStandsInForNewerDataButNotForOtherAccess(t *testing.T) {
	withPoller(t, func(p *poller) {
		defer clear(permits.lastAsked)
		for i := range 101 {
			permits.lastAsked[fmt.Sprint("member ", i)] = time.Now()
		}
		change := func(edit func(*connectors.Reading)) {
			p.app.reading.Version, p.app.reading.AsOf = p.app.reading.Version+"+", time.Now()
			edit(&p.app.reading)
		}
		// The clock stands still while a view is evaluated, so its cost is given by hand.
		costing := func(result *ViewResult, took time.Duration) {
			result.output.standIn.Store(nil)
			result.output.letStandIn(&p.app.reading, took)
		}
		change(func(r *connectors.Reading) { r.Access = "three projects" })
		first := p.poll("at first", 1)
		costing(first, 40*time.Millisecond)

		time.Sleep(7 * time.Second)
		change(func(*connectors.Reading) {})
		if meanwhile := p.poll("soon after", 1); !meanwhile.AsOf.Equal(*first.AsOf) {
			t.Errorf("it is said to be as of %v", meanwhile.AsOf)
		}
		time.Sleep(2 * time.Second)
		costing(p.poll("once the others could have had their turn", 2), time.Hour)

		change(func(r *connectors.Reading) { r.Access = "two projects" })
		costing(p.poll("after a loss of access", 3), time.Hour)
		change(func(r *connectors.Reading) { r.Access = "" })
		p.poll("after a write", 4)
	})
}
