package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/bench/site"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// person is an ordinary user whom the run adds to Kanboard, with a password and so with the usual cost of a call.
type person struct {
	id                     rpc.Int
	login, password, token string
	projects               []int64
}

type record struct {
	ID     rpc.Int  `json:"id"`
	Active rpc.Flag `json:"is_active"`
}

func (b *bench) activeProjects(ctx context.Context) ([]int64, error) {
	var projects []record
	err := b.application.Call(ctx, "getAllProjects", nil, &projects)
	ids := xslices.Map(xslices.Filter(projects, func(p record) bool { return bool(p.Active) }), func(p record) int64 { return int64(p.ID) })
	slices.Sort(ids)
	return ids, err
}

// someOf picks at random.
func (b *bench) someOf(projects []int64, count int) []int64 {
	return xslices.Map(b.dice.Perm(len(projects))[:min(count, len(projects))], func(i int) int64 { return projects[i] })
}

// enlist gives as many people as there are sets, each a member of at least one set's projects. People are used again, since adding them is slow.
func (b *bench) enlist(ctx context.Context, sets [][]int64) ([]*person, error) {
	for i, projects := range sets {
		if i == len(b.people) {
			p := &person{login: "bench-" + strings.ToLower(rand.Text()[:8]), password: rand.Text()}
			if err := b.application.Call(ctx, "createUser", site.Params{"username": p.login, "password": p.password}, &p.id); err != nil {
				return nil, err
			}
			b.people = append(b.people, p)
		}
		p := b.people[i]
		added := xslices.Filter(projects, func(id int64) bool { return !slices.Contains(p.projects, id) })
		p.projects = append(p.projects, added...)
		memberships := xslices.Map(added, func(id int64) site.Params {
			return site.Params{"project_id": id, "user_id": p.id, "role": "project-member"}
		})
		if err := b.application.CallEach(ctx, "addProjectUser", memberships); err != nil {
			return nil, err
		}
	}
	return b.people[:len(sets)], nil
}

func (b *bench) removePeople(ctx context.Context) error {
	return b.application.CallEach(ctx, "removeUser", xslices.Map(b.people, func(p *person) site.Params { return site.Params{"user_id": p.id} }))
}

// joinAll has people join a team, two at a time and no faster than over some time. On SQLite one's login can fail another's, and they then try again.
func joinAll(ctx context.Context, g *graft, people []*person, over time.Duration) ([]*member, error) {
	members := make([]*member, len(people))
	var joining errgroup.Group
	joining.SetLimit(2)
	for i, p := range people {
		pause(ctx, over/time.Duration(len(people)))
		joining.Go(func() (err error) {
			for range 3 {
				if members[i], err = g.join(p); err == nil || !pause(ctx, time.Second) {
					break
				}
			}
			return errors.Join(err, ctx.Err())
		})
	}
	return members, joining.Wait()
}

// keepEditing changes the points of an open task in one project after another, at Kanboard's own address, until ctx ends.
// Nothing tells Graft of these edits.
func (b *bench) keepEditing(ctx context.Context, projects []int64, perMinute int) error {
	for i := 0; pause(ctx, time.Minute/time.Duration(perMinute)); i++ {
		var tasks []record
		const stride = 7919 // any large prime, to leap about among the projects
		err := b.application.Call(ctx, "getAllTasks", site.Params{"project_id": projects[i*stride%len(projects)], "status_id": 1}, &tasks)
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("editing: %w", err)
		}
		if len(tasks) > 0 { // as anyone's, an edit may meet a locked database
			_ = b.application.Call(ctx, "updateTask", site.Params{"id": tasks[i%len(tasks)].ID, "score": time.Now().Unix()%20 + 1}, nil)
		}
	}
	return nil
}
