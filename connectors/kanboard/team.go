package kanboard

import (
	"context"
	"net/url"
	"sync"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// A team's snapshots are kept within these bounds, however many members it has. One that is dropped is built again when it is needed.
const (
	maxTeamSnapshots    = 1000
	maxTeamSnapshotRows = 500_000
)

// teamAccount stands for all members among the readers of a project's history.
const teamAccount = "the team"

// Team is what the connectors of a team's members share: one copy of Kanboard's projects, and one history.
// Give it to each in Options.Team.
type Team struct {
	*installation
	mirror *mirror.Team
	// holds has no token. It only keeps reads out of the way of browsers' writes.
	holds *rpc.Client
}

// OpenTeam makes no request. The account needs no user and no token. The roster gives each member's Options.CacheDir, by their key.
func OpenTeam(options Options, roster mirror.Roster) (*Team, error) {
	options.privateAddress = true
	shared, err := newInstallation(options)
	if err != nil {
		return nil, err
	}
	t := &Team{installation: shared, holds: rpc.New(shared.config)}
	t.mirror = mirror.NewTeam(t.base.String(), roster, t.reader, options.CacheDir, options.LockDir, t.now)
	t.snapshots.MaxCount, t.snapshots.MaxRows = maxTeamSnapshots, maxTeamSnapshotRows
	t.record(&teamObserver{Team: t}, teamAccount, options)
	return t, nil
}

// Tidy drops at once what only those who have left could read.
func (t *Team) Tidy(ctx context.Context) error { return t.mirror.Tidy(ctx) }

// Pages describes Kanboard's pages for a proxy that serves the whole team, and so has no one user.
func (t *Team) Pages() connectors.Pages {
	forwarding := func(method string, address *url.URL) func() {
		return t.forward(method, address, t.holds, t.mirror.Written)
	}
	return connectors.Pages{Slots: Slots, Base: new(*t.base), Transport: t.transport, Forwarding: forwarding}
}

// teamObserver hands history all that the team has read.
type teamObserver struct {
	*Team

	mu   sync.Mutex
	last history.Observation
}

// Observe implements history.Observer. Every member's poll asks, so the answer is kept until the copy changes.
func (o *teamObserver) Observe() history.Observation {
	kept := o.mirror.Reads()
	o.mu.Lock()
	defer o.mu.Unlock()
	if kept.Version != o.last.Version {
		o.last = observationOf(kept)
	}
	return o.last
}

// Refresh implements history.Observer.
func (o *teamObserver) Refresh(ctx context.Context, need connectors.Need, _ connectors.Freshness) error {
	return o.mirror.Sync(ctx, recordedWants(need))
}

// CatchUp implements history.Observer.
func (o *teamObserver) CatchUp(ctx context.Context, need connectors.Need, _ connectors.Freshness, projects []blueprint.ID) error {
	wants := recordedWants(need)
	wants.Activity = o.mirror.ActivityOf(xslices.Map(projects, blueprint.ID.Number), connectors.Poll)
	return o.mirror.Sync(ctx, wants)
}

// join has a connector read from the team's copy.
func (t *Team) join(c *Connector, options Options) {
	c.member = t.mirror.Join(options.Member, cache.Dir(options.CacheDir), c.client)
	c.mirror, c.recorder = c.member, t.recorder.For(memberObserver{observer{c}})
}

// memberObserver reads for one member's view, and tells history which projects are theirs. The team's observer hands over the reads.
type memberObserver struct{ observer }

// Observe implements history.Observer.
func (o memberObserver) Observe() history.Observation {
	kept := o.mirror.Copy(mirror.Wants{Archived: true, Restricted: true})
	observation := history.Observation{Complete: true, Audiences: audiencesOf(string(kept.Profile.Me.Role))}
	for _, p := range kept.Projects {
		if !o.member.IsRefused(int64(p.ID)) {
			observation.Projects = append(observation.Projects, history.ObservedProject{ID: blueprint.NumberID(int64(p.ID)), Name: string(p.Name)})
		}
	}
	return observation
}

// memberHistory is the team's history as one member uses it.
type memberHistory struct {
	*history.Recorder
	connector *Connector
}

// Refresh implements connectors.History. A server's pass, which asks for nothing in particular, keeps the whole team's history going.
// It needs no proof of the member's access, since it shows them nothing.
func (h memberHistory) Refresh(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if freshness != connectors.Poll || len(need.Fields) > 0 {
		return h.Recorder.Refresh(ctx, need, freshness)
	}
	team := h.connector.team
	h.connector.member.KeepListed(ctx)
	return team.mirror.Record(ctx, func() error { return team.recorder.Refresh(ctx, need, freshness) })
}

// Status implements connectors.History. Only an administrator learns how much there is of other projects.
func (h memberHistory) Status(ctx context.Context) (connectors.HistoryStatus, error) {
	kept, err := access{h.connector}.proved(ctx, mirror.Wants{Archived: true, Restricted: true})
	if err != nil {
		return connectors.HistoryStatus{}, err
	}
	status, err := h.Recorder.Status(ctx)
	if !userOf(kept.Profile.Me).Administrator {
		status.Hidden, status.Bytes = 0, 0
	}
	return status, err
}

func (c *Connector) history() connectors.History {
	if c.team != nil {
		return memberHistory{Recorder: c.recorder, connector: c}
	}
	return c.recorder
}
