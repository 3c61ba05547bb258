package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/engine/view"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/xslices"
)

const (
	// One person in withEveryProject is in them all, as the first is.
	withEveryProject    = 20
	crowdEditsPerMinute = 30
	costlyTabs          = 8
)

// crowd times the replies to one person who has every project, then to many people, and then to those beside one's costly view.
func (b *bench) crowd(ctx context.Context) error {
	sets := make([][]int64, b.many)
	for i := range sets {
		sets[i] = b.someOf(b.projects, b.least+b.dice.IntN(b.most-b.least+1))
		if i%withEveryProject == 0 {
			sets[i] = b.projects
		}
	}
	g, err := b.startGraft(ctx)
	if err != nil {
		return err
	}
	defer g.stop()
	s := newScreens(ctx)
	defer s.close()
	first, err := b.openFirst(s, g, sets)
	if err != nil {
		return err
	}
	s.run(func(ctx context.Context) error { return b.keepEditing(ctx, b.projects, crowdEditsPerMinute) })
	fmt.Println("| Replies to | Count | Median | 95th percentile | Its ratio | Of sorts alone | Slowest | Not whole | Graft, of one core | Logins a minute |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	alone, err := b.measure(s, g, b.length*3/4)
	if err != nil {
		return err
	}
	alone.print("One person", alone)

	b.say(fmt.Sprint("the other ", b.many-1, " join"))
	others, err := joinAll(ctx, g, b.people[1:b.many], arrivals(b.many))
	if err == nil {
		err = first.shareReleaseRoom(others)
	}
	if err != nil {
		return err
	}
	s.open(others...)
	if err := s.untilLoaded(); err != nil {
		return err
	}
	together, err := b.measure(s, g, b.length)
	if err != nil {
		return err
	}
	together.print(countOf(b.many), alone)
	together.only(func(r reply) bool { return len(r.to.projects) == len(b.projects) }).print("Those of them with every project", alone)

	costly, err := openCostly(s, first)
	if err != nil {
		return err
	}
	beside, err := b.measure(s, g, b.length/3)
	if err != nil {
		return err
	}
	beside.only(func(r reply) bool { return r.to != first && r.to != costly }).print("The rest, beside a costly view", alone)
	beside.only(func(r reply) bool { return r.to == costly }).print(fmt.Sprint("That view, in ", costlyTabs, " tabs"), alone)
	peak, err := g.peakMB()
	fmt.Printf("\nGraft's memory peaked at %d MB, with %d projects.\n", peak, len(b.projects))
	return err
}

// openFirst has the first person's view load, and history make its first reading. The others are added to Kanboard beforehand.
func (b *bench) openFirst(s *screens, g *graft, sets [][]int64) (*member, error) {
	b.say(fmt.Sprint("adding ", b.many, " people"))
	people, err := b.enlist(s.ctx, sets)
	if err != nil {
		return nil, err
	}
	b.say("reading every project")
	members, err := joinAll(s.ctx, g, people[:1], 0)
	if err == nil {
		err = members[0].shareReleaseRoom(nil)
	}
	if err != nil {
		return nil, err
	}
	s.open(members...)
	if err := s.untilLoaded(); err != nil {
		return nil, err
	}
	const wait, idleCalls = 5 * time.Second, 4 // an open view makes 30 calls a minute
	for pause(s.ctx, wait) {
		if usage := g.meter.Take(); len(usage.Logins) > idleCalls || usage.Busy > wait*3/4 {
			continue
		}
		reply, err := members[0].own(owner.Request{Op: owner.OpHistoryStatus})
		if err != nil || len(reply.Recorded.Projects) >= len(b.projects) {
			return members[0], err
		}
	}
	return nil, context.Cause(s.ctx)
}

// costlyView takes all that the engine allows one view, and is then refused.
func costlyView() string {
	steps := []string{`{"as": "x0", "expr": "controls.n"}`}
	for i := range 60 {
		steps = append(steps, fmt.Sprintf(`{"as": "x%d", "expr": "[1].exists(a, x%[2]d > a) || [2].exists(a, x%[2]d + id > a) ? id : 0"}`, i+1, i))
	}
	return `{"version": 1, "title": "Costly", "app": "kanboard", "controls": [{"id": "n", "type": "number", "label": "N", "default": 0}],
		"queries": [{"id": "q", "from": "open_tasks", "compute": [` + strings.Join(steps, ", ") + `], "aggregate": [{"as": "sum", "op": "sum", "field": "x60"}]}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "sum"}]}]}`
}

// openCostly has a member ask for a costly view in many tabs, each again at once and with another value, so that no result is reused.
// It gives the member under a name of its own, by which those replies are told apart.
func openCostly(s *screens, m *member) (*member, error) {
	costly := new(*m)
	feature, err := m.save(costlyView())
	for i := 0; i < costlyTabs && err == nil; i++ {
		s.run(func(ctx context.Context) error {
			for n := i; ctx.Err() == nil; n += costlyTabs {
				t := &tab{member: costly, refused: true, request: page.ViewRequest{Feature: feature, Viewer: view.Viewer{Controls: map[string]any{"n": n}}}}
				got, err := t.ask(page.Request{})
				if err != nil {
					return err
				}
				s.add(got)
			}
			return nil
		})
	}
	return costly, err
}

// measurement is the replies of some time, with Graft's use of a processor and of Kanboard.
type measurement struct {
	replies         []reply
	cores, loginsPM float64
}

func (b *bench) measure(s *screens, g *graft, length time.Duration) (m measurement, err error) {
	b.say("timing replies")
	g.meter.Take()
	before := g.processorTime()
	m.replies, err = s.during(length)
	m.cores, m.loginsPM = (g.processorTime()-before).Seconds()/length.Seconds(), float64(len(g.meter.Take().Logins))/length.Minutes()
	return m, err
}

func (m measurement) only(keep func(reply) bool) measurement {
	m.replies = xslices.Filter(m.replies, keep)
	return m
}

// percentile is in milliseconds, by the nearest rank.
func (m measurement) percentile(p int) float64 {
	if len(m.replies) == 0 {
		return 0
	}
	times := xslices.Map(m.replies, func(r reply) time.Duration { return r.took })
	slices.Sort(times)
	return times[(len(times)*p+99)/100-1].Seconds() * 1000
}

func (m measurement) print(name string, alone measurement) {
	sorts, loading := m.only(func(r reply) bool { return r.sort }), m.only(func(r reply) bool { return r.loading })
	fmt.Printf("| %s | %d | %.1f ms | %.0f ms | %.2f | %.0f ms | %.0f ms | %d | %.0f%% | %.0f |\n", name, len(m.replies), m.percentile(50), m.percentile(95),
		m.percentile(95)/alone.percentile(95), sorts.percentile(95), m.percentile(100), len(loading.replies), 100*m.cores, m.loginsPM)
}
