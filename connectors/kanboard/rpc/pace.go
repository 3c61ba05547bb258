package rpc

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"graft/connectors/cache"
	"graft/connectors/permit"
)

// Each call with a personal token is a login, and each login is a write that can make someone's edit fail.
// So over time, all processes together log in less often than a client does that sends one call after another.
const (
	// paceMargin is how many times the length of a lone call lies between two calls.
	paceMargin = 1.4
	// A call without a password hash is nearly all writing. Such calls are kept cheapGap apart,
	// or on a server so quick that this is needless, cheapFactor times their length.
	cheapGap    = 100 * time.Millisecond
	cheapFactor = 50
	// A call whose reply has at most shortReply bytes takes little more than its login.
	shortReply = 8 << 10
	// paceCredit is how far calls may run ahead of the pace after a rest, so that a short reading is not slowed.
	paceCredit = 4 * time.Second
	// maxPaceWait bounds a wait, in case the clock was set back.
	maxPaceWait = 10 * time.Second
)

// pace keeps, in a file that all processes share, the moment until which the calls so far have used up the time.
type pace struct {
	dir  cache.Dir
	file string
	lock permit.Pool
	now  func() time.Time

	mu sync.Mutex
	// quickest and connect are the least that a call and the opening of a connection have taken.
	quickest, connect time.Duration
	// login is how long one takes of late. It follows the server's load, as the rate of a call-by-call client does.
	login    time.Duration
	measured bool
}

func newPace(config Config) *pace {
	if config.PaceClock == nil || config.User == ApplicationUser {
		return nil
	}
	file := "pace-" + digest(config.Base.String())
	return &pace{dir: cache.Dir(config.LockDir), file: file, lock: permit.Pool{Path: filepath.Join(config.LockDir, file), Size: 1}, now: config.PaceClock}
}

// Unpaced gives a client whose reads neither wait for the pace nor count towards it.
func (c *Client) Unpaced() *Client {
	free := *c
	free.pace = nil
	return &free
}

func (p *pace) wait(ctx context.Context) error {
	if p == nil {
		return nil
	}
	return sleep(ctx, min(loadMoment(p.dir, p.file).Sub(p.now().Add(paceCredit)), maxPaceWait))
}

// timed runs a request, and charges its calls.
func (p *pace) timed(ctx context.Context, calls int, request func() (Timing, error)) (Timing, error) {
	if p == nil || calls == 0 {
		return request()
	}
	sent := p.now()
	timing, err := request()
	if err == nil {
		p.measure(min(p.now().Sub(sent), timing.Took)/time.Duration(calls), timing.connect, timing.size/calls <= shortReply)
	}
	if timing.Took > 0 {
		p.charge(context.WithoutCancel(ctx), sent, time.Duration(calls)*p.gap())
	}
	return timing, err
}

func (p *pace) measure(call, connect time.Duration, short bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.measured {
		p.quickest, p.login, p.measured = call, call, true
	}
	if short || call < p.login {
		p.quickest, p.login = min(p.quickest, call), (3*p.login+call)/4
	}
	if connect > 0 && (p.connect == 0 || connect < p.connect) {
		p.connect = connect
	}
}

// gap is the time that one call uses up. A lone call also takes a round trip, as opening a connection does.
func (p *pace) gap() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.quickest == 0 {
		return 0
	}
	return max(time.Duration(paceMargin*float64(p.login+p.connect)), min(cheapGap, cheapFactor*p.quickest))
}

// charge has no failure worth reporting: the calls have been made, and the mirror reports a disk that is full.
func (p *pace) charge(ctx context.Context, sent time.Time, used time.Duration) {
	release, err := p.lock.Acquire(ctx)
	if err != nil {
		return
	}
	defer release()
	ahead := min(max(loadMoment(p.dir, p.file).Sub(sent), 0), paceCredit+maxPaceWait)
	_ = saveMoment(p.dir, p.file, sent.Add(ahead+used))
}
