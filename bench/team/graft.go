package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"time"

	"graft/bench/server"
	"graft/bench/site"
	"graft/connectors/kanboard"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/xslices"
)

// graft is a running `graft serve --team`, with a home of its own and a meter between it and Kanboard.
type graft struct {
	process       *exec.Cmd
	home          string
	address, pane string
	meter         *site.Meter
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func (b *bench) startGraft(ctx context.Context) (g *graft, err error) {
	g = &graft{}
	port, portErr := freePort()
	panePort, paneErr := freePort()
	base, err := url.Parse(b.application.URL)
	if err := errors.Join(err, portErr, paneErr); err != nil {
		return nil, err
	}
	if g.meter, err = site.NewMeter(b.application.URL); err != nil {
		return nil, err
	}
	if g.home, err = os.MkdirTemp("", "graft-team-"); err != nil {
		return nil, err
	}
	g.address, g.pane = "http://127.0.0.1:"+port+base.Path+"/", "http://localhost:"+panePort+"/"
	g.process = exec.CommandContext(ctx, b.binary, "serve", "--team", "--url", g.address, "--pane-url", g.pane, "--port", port, "--pane-port", panePort, "--metrics-port", "0")
	g.process.Env = append(os.Environ(), "GRAFT_HOME="+g.home, "GRAFT_KANBOARD_URL="+g.meter.URL, "GRAFT_KANBOARD_USER=", "GRAFT_KANBOARD_TOKEN=")
	if !b.withReader {
		g.process.Env = append(g.process.Env, "GRAFT_KANBOARD_READER_TOKEN=")
	}
	output, err := g.process.StdoutPipe()
	if err == nil {
		err = g.process.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(g.home))
	}
	if !bufio.NewScanner(output).Scan() {
		g.stop()
		return nil, errors.New("graft serve printed no address")
	}
	return g, nil
}

func (g *graft) stop() {
	_, _, _ = g.process.Process.Kill(), g.process.Wait(), os.RemoveAll(g.home) // nothing of it is kept
	g.meter.Close()
}

func (g *graft) peakMB() (int, error) { return server.PeakMB(g.process.Process.Pid) }

func (g *graft) processorTime() time.Duration { return server.ProcessorTime(g.process.Process.Pid) }

// member is someone who is logged in at the team's address, and has joined.
type member struct {
	*person
	graft   *graft
	browser site.Browser
	key     string
	feature string
}

var releaseRoom = string(kanboard.Catalog().Templates["release-room"])

func (g *graft) join(p *person) (m *member, err error) {
	m = &member{person: p, graft: g}
	m.browser, err = site.LogIn(g.address, p.login, p.password)
	if err == nil && p.token == "" {
		p.token, err = m.browser.NewToken()
	}
	if err != nil {
		return nil, err
	}
	var joined membership.Reply
	_, err = m.browser.Exchange(g.pane+"membership", membership.Request{Op: membership.OpSignIn, Login: p.login, Token: p.token}, &joined, "Graft-Member", "")
	if joined.Member == nil {
		return nil, errors.Join(err, fmt.Errorf("%s cannot join: %+v", p.login, joined.Error))
	}
	m.key = joined.Member.Key
	return m, nil
}

// shareReleaseRoom shares the member's release room with some others, and saves it first if they have none.
func (m *member) shareReleaseRoom(others []*member) (err error) {
	if m.feature == "" {
		if m.feature, err = m.save(releaseRoom); err != nil {
			return err
		}
	}
	if len(others) == 0 {
		return nil
	}
	sharing := service.Sharing{People: xslices.Map(others, func(other *member) string { return other.key })}
	if _, err := m.own(owner.Request{Op: owner.OpShare, ID: m.feature, Revision: 1, Sharing: sharing}); err != nil {
		return err
	}
	for _, other := range others {
		var reply page.Reply
		_, err := other.call(page.Request{Locations: locations}, &reply)
		if err != nil || len(reply.Placed) == 0 || len(reply.Placed[0]) == 0 {
			return errors.Join(err, fmt.Errorf("%s is not shown the feature: %s", other.login, reply.Error))
		}
		other.feature = reply.Placed[0][0].Feature
	}
	return nil
}

// call sends a request as one of Kanboard's pages does.
func (m *member) call(request page.Request, reply any) (time.Duration, error) {
	return m.browser.Exchange(m.graft.address+"__graft/call", request, reply, "Graft-Credential", m.key)
}

func (m *member) own(request owner.Request) (reply owner.Reply, err error) {
	_, err = m.browser.Exchange(m.graft.pane+"api", request, &reply, "Graft-Member", m.key)
	if reply.Error != "" {
		err = cmp.Or(err, errors.New(reply.Error))
	}
	return reply, err
}

func (m *member) save(blueprint string) (feature string, err error) {
	reply, err := m.own(owner.Request{Op: owner.OpImport, Document: blueprint})
	if err != nil {
		return "", err
	}
	return reply.Feature.ID, nil
}
