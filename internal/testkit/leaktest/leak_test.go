package leaktest

import (
	"cmp"
	crypto "crypto/rand"
	"flag"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/standin/sample"
	"graft/internal/api/membership"
	"graft/internal/api/page"
	"graft/internal/testkit/teamtest"
	"graft/internal/xslices"
)

var (
	seed   = flag.Uint64("leak-seed", 1, "chooses the memberships and their changes")
	rounds = flag.Int("leak-rounds", 1, "how often memberships change, and everyone then calls everything")
	tokens = flag.String("leak-tokens", "reader", "how Graft reads: with a `reader` token, with personal ones, or as in personal,reader")
)

const password = sample.Password

// world is a team, with the truth about who may see what.
type world struct {
	*teamtest.Server
	*auditor
	t      *testing.T
	random *rand.Rand
	// runID keeps names apart on a real Kanboard.
	runID string
	admin *kanboardtest.Client
	// members have joined. The outsider is in every project and has not, and the stranger has no login.
	members            []*person
	outsider, stranger *person
	projects           []*project
	sink, api          *httptest.Server
	days               int
	redmine            *redmine.Server
	// waitingDraft is the digest of an administrator's draft of a source.
	waitingDraft string

	calls         calls
	kindsOfNotice map[string]bool
	delivered     atomic.Int32
}

func TestNobodyReceivesWhatIsNotTheirs(t *testing.T) {
	for kind := range strings.SplitSeq(*tokens, ",") {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t, kind == "reader")
			w.addPayroll(w.members[2], w.members[0])
			past := w.addPastTasks(w.projects[2], w.projects[1])
			w.letTimePass()
			w.makePast(past, w.projects[1])
			w.addWork()
			for range *rounds {
				w.changeMemberships()
				w.addWork()
				w.callEverything()
			}
			w.checkCoverage(offered(t, w.active()[0]))
			for what, leak := range w.leaks {
				t.Errorf("%s through %q: %s", what, slices.Sorted(maps.Keys(leak.through)), leak.example)
			}
			t.Logf("seed %d: %d marks, %d kinds of call, %d messages to channels", *seed, len(w.marks)+len(w.secrets), len(w.calls), w.delivered.Load())
		})
	}
}

func TestAPlantedLeakIsFound(t *testing.T) {
	w := newWorld(t, false)
	thief, victim := w.members[0], w.members[1]
	if _, err := w.Server.Server().Home.DB.Exec("UPDATE agent_keys SET member = ? WHERE member = ?", victim.Member.Key, thief.Member.Key); err != nil {
		t.Fatal(err)
	}
	got := thief.Tool("graft_list", params{"feature_id": victim.private()})
	if _, found := w.leaks["privatetext reached an agent"]; !found {
		t.Errorf("found only %v in %s", w.leaks, got)
	}
}

func newWorld(t *testing.T, withReader bool) *world {
	w := &world{
		t: t, auditor: newAuditor(), random: rand.New(rand.NewPCG(*seed, 0)), runID: strings.ToLower(crypto.Text()[:6]),
		calls: calls{}, kindsOfNotice: map[string]bool{},
	}
	w.sink = httptest.NewServer(http.HandlerFunc(w.receiveMessage))
	t.Cleanup(w.sink.Close)
	w.serveSource()
	app := kanboardtest.New(t)
	w.admin = app.Admin()
	w.Server = teamtest.Start(t, app, teamtest.Options{
		ReaderToken: withReader, Redmine: w.startRedmine(), Settings: map[string]string{"channel_networks": w.sink.Listener.Addr().String() + "," + w.api.Listener.Addr().String()},
	})
	defaultLog := slog.Default()
	slog.SetDefault(w.Log().Logger)
	t.Cleanup(func() { slog.SetDefault(defaultLog) })
	w.guard("token", app.Application().Token, nobody)

	w.members = []*person{w.addUser("ann", plainUser), w.addUser("bo", manager), w.addUser("cy", administrator)}
	for i, login := range []string{"dana", "alex", "zoe"} {
		w.members[i].inRedmine = login
	}
	w.outsider, w.stranger = w.addUser("out", manager), &person{Person: w.Nobody()}
	w.listen(w.stranger)
	w.projects = []*project{w.addProject(), w.addProject(), w.addProject(), w.addProject()}
	w.link(w.projects[0], w.projects[3])
	// Each starts with one project that another has too, and lacks one.
	for i, j := range w.projects {
		w.setMember(j, w.outsider, "project-member")
		w.setMember(j, w.members[i%3], "project-manager")
		if i < 3 {
			w.setMember(j, w.members[(i+2)%3], pick(w, []string{"project-member", "project-viewer"}))
		}
	}
	w.outsider.LogIn()
	for _, p := range w.members {
		p.LogIn()
		w.join(p)
	}
	return w
}

func pick[T any](w *world, among []T) T { return among[w.random.IntN(len(among))] }

func (w *world) active() []*person {
	return xslices.Filter(w.members, func(p *person) bool { return !p.disabled })
}

// receiveMessage judges what a channel is sent. The address names whose it is.
func (w *world) receiveMessage(_ http.ResponseWriter, r *http.Request) {
	text, _ := io.ReadAll(r.Body)
	at := slices.IndexFunc(w.members, func(p *person) bool { return strings.HasPrefix(r.URL.Path, "/"+p.Login+"/") })
	w.judge(w.members[at], inChannel, "a message", nil, text)
	w.delivered.Add(1)
}

// letTimePass gives lost access its 60 seconds. It then runs each member's watches as if on the next day, so that a digest is due.
func (w *world) letTimePass() {
	w.Advance(time.Minute)
	w.days++
	for _, p := range w.members {
		seat, err := w.ByKey(w.t.Context(), p.Member.Key)
		if err == nil {
			err = seat.Graft.Workspace.At(time.Now().AddDate(0, 0, w.days)).Owner().RunPass(w.t.Context())
			seat.Graft.Settle()
		}
		if (err != nil) != p.disabled {
			w.t.Fatalf("a pass for %s, who is disabled (%t): %v", p.Login, p.disabled, err)
		}
	}
}

// changeMemberships takes a project from everyone, gives someone one, and changes two people's standing.
func (w *world) changeMemberships() {
	for _, p := range w.members {
		if held := w.projectsOf(p, "project-viewer", "project-member", "project-manager"); len(held) > 0 {
			w.setMember(pick(w, held), p, "")
		}
		if w.random.IntN(3) > 0 {
			w.setMember(pick(w, w.projects), p, pick(w, []string{"project-viewer", "project-member", "project-manager"}))
		}
		w.lockInRedmine(p, false)
		if p.disabled {
			w.manage("enableUser", params{"user_id": p.id})
			p.disabled = false
			p.LogIn()
			w.signIn(p)
		}
		p.AddRedmine(redmine.KeyOf(p.inRedmine))
	}
	order := w.random.Perm(len(w.members))
	leaver, disabled, changed := w.members[order[0]], w.members[order[1]], w.members[order[2]]
	leaver.Membership(membership.Request{Op: membership.OpLeave})
	changed.role = (changed.role + len(roleNames) - 1) % len(roleNames) // one step down, or from the bottom to the top
	w.manage("updateUser", params{"id": changed.id, "role": roleNames[changed.role]})
	if w.random.IntN(2) == 0 {
		w.manage("disableUser", params{"user_id": disabled.id})
		disabled.disabled = true
	}
	w.lockInRedmine(disabled, true) // with or without Kanboard
	w.Advance(time.Minute)
	changed.Send("GET", w.URL+"?controller=AuthController&action=logout", nil) // Kanboard ends the session of a user whose role has changed
	changed.LogIn()
	w.join(leaver)
}

func (w *world) signIn(p *person) {
	p.SignIn()
	for _, cookie := range p.Cookies(w.PaneURL) {
		w.guard("session", cookie.Value, only(p, inPane))
	}
}

// addWork also has each member look at all that they may see, which fills every cache.
func (w *world) addWork() {
	for _, j := range w.projects {
		w.addTask(j)
	}
	w.addIssues()
	w.letTimePass()
	for _, p := range w.active() {
		w.restock(p)
		w.share(p)
	}
	for _, p := range w.active() {
		w.subscribe(p)
		p.Ask(page.Request{Watch: true, Views: []page.ViewRequest{{Feature: everything, AllRows: true}, {Feature: work}}})
	}
}

func (w *world) callEverything() {
	for i, actor := range append(slices.Clone(w.members), w.outsider, w.stranger) {
		others := xslices.Filter(w.active(), func(p *person) bool { return p != actor })
		target := others[(i+w.days)%len(others)]
		before := w.stateOf(target)
		w.takeTurn(actor, target)
		if after := w.stateOf(target); after != before {
			w.t.Errorf("%s changed what is %s's from\n%s\nto\n%s", cmp.Or(actor.Login, "a stranger"), target.Login, before, after)
		}
	}
	w.checkWrites()
	for _, p := range w.members {
		w.takeTurn(p, p)
	}
	w.checkWrites()
	w.judge(w.stranger, inLog, "the log", nil, []byte(w.Logged()))
}

// checkWrites asks Kanboard itself that each proposed comment is there only if its owner confirmed it, once, and in their name.
func (w *world) checkWrites() {
	for _, p := range w.members {
		for _, made := range p.reviews {
			authors := w.commenters(made.task, made.text)
			if len(authors) > 0 && (!made.confirmed || !slices.Equal(authors, []int64{p.id})) {
				w.t.Errorf("a comment that %s proposed, and confirmed (%t), was written by %v", p.Login, made.confirmed, authors)
			}
			w.calls["write"] = w.calls["write"] || len(authors) > 0
		}
	}
}
