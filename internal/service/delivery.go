package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"graft/connectors"
	"graft/internal/channel"
	"graft/internal/export"
	"graft/internal/filelock"
	"graft/internal/store"
	"graft/internal/xslices"
)

const (
	// firstRetry is the wait after one failure. It doubles with each further one, up to lastRetry.
	firstRetry = 5 * time.Second
	lastRetry  = 15 * time.Minute
	// maxBurst is how many notices are read for one message. It only counts the rest.
	maxBurst = 1000
)

// deliver is the step of a pass that empties the outbox. A channel's failure is kept with the channel, and is not the pass's.
func (s *workspace) deliver(ctx context.Context, _ connectors.Freshness) error {
	list, err := s.channels().List(ctx)
	if err != nil {
		return err
	}
	failures := make([]error, len(list))
	var senders sync.WaitGroup
	for i, c := range list {
		if c.Waiting > 0 {
			senders.Go(func() { failures[i] = s.deliverTo(ctx, c.ID) })
		}
	}
	senders.Wait()
	return errors.Join(failures...)
}

// deliverTo sends what is due for one channel, unless another process is doing so.
// A notice leaves the outbox only once it is sent, so a process that is killed in between has it sent twice.
func (s *workspace) deliverTo(ctx context.Context, id int64) error {
	if until, err := s.quietUntil(ctx, s.viewTime()); err != nil || until != nil {
		return err
	}
	unlock, err := filelock.Try(filepath.Join(s.home.LockDir(), fmt.Sprint("channel-", id)))
	if unlock == nil {
		return err
	}
	defer unlock()
	for {
		if sent, err := s.sendNext(ctx, id); !sent || err != nil {
			return err
		}
	}
}

// sendNext sends one message, if one is due.
func (s *workspace) sendNext(ctx context.Context, id int64) (sent bool, err error) {
	channels := s.channels()
	if err := channels.DropNeedless(ctx, id); err != nil {
		return false, err
	}
	waiting, err := channels.Waiting(ctx, id, s.closedApps())
	notices, failures := nextMessage(waiting, time.Now())
	if err != nil || len(notices) == 0 {
		return false, err
	}
	// One person is still told that an app cannot be read. A member whose access to one cannot be proved may have been shut out.
	if unproved := (Agent{s}).CheckEachAccess(ctx); len(unproved) > 0 && s.config.Member != "" {
		waiting, err = channels.Waiting(ctx, id, slices.Collect(maps.Keys(unproved)))
		notices, failures = nextMessage(waiting, time.Now())
		if err != nil || len(notices) == 0 || len(unproved) == len(s.accountApps()) {
			return false, err // the notices wait
		}
	}
	// The channel is read for each message, since the owner may have changed or removed it meanwhile.
	list, err := channels.List(ctx)
	at := slices.IndexFunc(list, func(c store.Channel) bool { return c.ID == id })
	if err != nil || at < 0 {
		return false, err
	}
	message, err := s.message(ctx, list[at], notices)
	if err != nil || len(message.Notices) == 0 {
		return false, err
	}
	failure, retryAfter := s.send(ctx, list[at], message)
	if failure == nil {
		ctx = context.WithoutCancel(ctx)
		return true, errors.Join(channels.Dequeue(ctx, id, notices), channels.SetSent(ctx, id, time.Now()))
	}
	wait := max(min(firstRetry<<min(failures, 16), lastRetry), retryAfter)
	return false, channels.Postpone(ctx, id, notices, failures+1, failure, time.Now().Add(wait+time.Second))
}

// nextMessage picks the notices of the first message that is due, and says how often it has failed.
// Each digest is a message, and all the other notices are one. A notice that joins those waits with them.
func nextMessage(waiting []store.Outgoing, now time.Time) (notices []int64, failures int) {
	messages := [][]store.Outgoing{xslices.Filter(waiting, func(o store.Outgoing) bool { return !o.Digest })}
	for _, o := range waiting {
		if o.Digest {
			messages = append(messages, []store.Outgoing{o})
		}
	}
	for _, message := range messages {
		if len(message) == 0 {
			continue
		}
		last := slices.MaxFunc(message, func(a, b store.Outgoing) int { return cmp.Compare(a.Retry, b.Retry) })
		if last.Retry <= now.Unix() {
			return xslices.Map(message, func(o store.Outgoing) int64 { return o.Notice }), last.Failures
		}
	}
	return nil, 0
}

// message words some notices for a channel, with those of each watch together.
func (s *workspace) message(ctx context.Context, c store.Channel, ids []int64) (channel.Message, error) {
	_, locale := s.zoneAndLocale(ctx)
	read := ids[:min(len(ids), maxBurst)]
	// The sealed settings are random, so no other channel or home makes the same id.
	sum := sha256.Sum256(fmt.Append(slices.Clone(c.Sealed), ids))
	message := channel.Message{ID: fmt.Sprintf("%.16x", sum), Omitted: len(ids) - len(read), Wording: export.WordingOf(locale)}
	notices, err := s.notices().List(ctx, store.NoticeFilter{IDs: read, Snoozed: true}, s.viewTime())
	if err != nil {
		return message, err
	}
	slices.SortFunc(notices, func(a, b store.Notice) int { return slices.Index(read, a.ID) - slices.Index(read, b.ID) })
	links, first := s.Links(), map[string]int{}
	for i, n := range notices {
		worded, err := s.word(ctx, n, links)
		if err != nil {
			return message, err
		}
		message.Notices = append(message.Notices, worded)
		first[worded.Title] = cmp.Or(first[worded.Title], i+1)
	}
	slices.SortStableFunc(message.Notices, func(a, b channel.Notice) int { return first[a.Title] - first[b.Title] })
	return message, nil
}

// word links a notice to its review or its feature. With no server running, only the app's own pages can be linked to.
func (s *workspace) word(ctx context.Context, n store.Notice, links Links) (channel.Notice, error) {
	worded := channel.Notice{
		ID: n.ID, Feature: n.Feature, Watch: n.Watch, Kind: string(n.Kind), At: n.At, Title: n.Title,
		Lines: []channel.Line{{Text: n.Text, Link: n.URL}},
	}
	if n.FeatureTitle != "" && n.FeatureTitle != n.Title {
		worded.Title = n.FeatureTitle + ": " + n.Title
	}
	worded.Link = Agent{s}.LinkOf(ctx, n, links)
	if n.Kind != store.NoticeDigest {
		return worded, nil
	}
	digest, err := s.notices().Digest(ctx, n.ID)
	app, _ := s.findApp(n.App) // an app that is no longer set up has no address, and so no links
	worded.Link = cmp.Or(worded.Link, s.config.Links.Apps[n.App], app.Address)
	return worded.WithDigest(digest.HTML, digest.Markdown, app.Address, links.Apps[n.App], links.Pane), err
}
