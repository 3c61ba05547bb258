package main

import (
	"context"
	"crypto/rand"
	"errors"

	"graft/connectors/kanboard/rpc"
)

// colleague is a new user, who shares a new project with Graft's user and works in it without Graft.
type colleague struct {
	client
	id, project rpc.Int
}

// withColleague removes the user and the project again once work is done.
func (b bench) withColleague(ctx context.Context, work func(colleague) error) (err error) {
	c := colleague{client: client{url: b.user.url, name: "bench-" + rand.Text()[:8], token: rand.Text()}}
	remove := func(method string, which params) {
		err = errors.Join(err, b.application.call(context.WithoutCancel(ctx), method, which, nil))
	}
	if err := b.application.call(ctx, "createUser", params{"username": c.name, "password": c.token}, &c.id); err != nil {
		return err
	}
	defer remove("removeUser", params{"user_id": c.id})
	if err := b.application.call(ctx, "createProject", params{"name": c.name}, &c.project); err != nil {
		return err
	}
	defer remove("removeProject", params{"project_id": c.project})

	var me record
	if err := b.user.call(ctx, "getMe", nil, &me); err != nil {
		return err
	}
	for _, member := range []rpc.Int{me.ID, c.id} {
		if err := b.application.call(ctx, "addProjectUser", params{"project_id": c.project, "user_id": member, "role": "project-manager"}, nil); err != nil {
			return err
		}
	}
	return work(c)
}

func (c colleague) addTask(ctx context.Context, title string) (id rpc.Int, err error) {
	err = c.call(ctx, "createTask", params{"project_id": c.project, "title": title}, &id)
	return id, err
}
