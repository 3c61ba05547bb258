package main

import (
	"context"
	"fmt"
	"time"
)

// The people whose calls are counted each have projectsEach of the first callProjects, in which tasks are edited so often.
const (
	callProjects       = 20
	projectsEach       = 12
	callEditsPerMinute = 5
	// settling lets history make its first reading, once every view has loaded.
	settling = 10 * time.Second
)

// calls counts what a few people with a view open cost Kanboard, beside what the first of them costs on a server of their own.
func (b *bench) calls(ctx context.Context) error {
	projects, sets := b.projects[:min(len(b.projects), callProjects)], make([][]int64, b.few)
	for i := range sets {
		sets[i] = b.someOf(projects, projectsEach)
	}
	b.say(fmt.Sprint("adding ", b.few, " people"))
	people, err := b.enlist(ctx, sets)
	if err != nil {
		return err
	}
	s, teams := newScreens(ctx), [][]*person{people[:1], people}
	var servers []*graft
	for _, team := range teams {
		g, err := b.startGraft(ctx)
		if err != nil {
			return err
		}
		defer g.stop()
		members, err := joinAll(ctx, g, team, arrivals(len(team)))
		if err == nil {
			err = members[0].shareReleaseRoom(members[1:])
		}
		if err != nil {
			return err
		}
		defer s.close() // before the server stops
		s.open(members...)
		servers = append(servers, g)
	}
	if err := s.untilLoaded(); err != nil {
		return err
	}
	s.run(func(ctx context.Context) error { return b.keepEditing(ctx, projects, callEditsPerMinute) })
	pause(ctx, settling)
	b.say("counting calls")
	for _, g := range servers {
		g.meter.Take()
	}
	if _, err := s.during(b.length); err != nil {
		return err
	}
	fmt.Println("| With a view open | Logins a minute | Ratio | Calls with the reader token | Checks of a session |\n|---|--:|--:|--:|--:|")
	var alone int
	for i, g := range servers {
		usage := g.meter.Take()
		if i == 0 {
			alone = len(usage.Logins)
		}
		perMinute := func(count int) float64 { return float64(count) / b.length.Minutes() }
		fmt.Printf("| %s | %.0f | %.2f | %.0f | %.0f |\n", countOf(len(teams[i])), perMinute(len(usage.Logins)), float64(len(usage.Logins))/float64(alone),
			perMinute(usage.ReaderCalls), perMinute(usage.Pages))
	}
	return nil
}

// arrivals spreads a team's first proofs of access over a minute, as those of real people are. Otherwise they would all fall within a count, or outside it.
func arrivals(people int) time.Duration {
	return min(time.Minute, time.Duration(people-1)*2*time.Second)
}

func countOf(people int) string {
	if people == 1 {
		return "One person"
	}
	return fmt.Sprint(people, " people")
}
