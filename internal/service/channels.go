package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"graft/blueprint"
	"graft/internal/channel"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// maxChannels bounds the connections that one pass opens.
const maxChannels = 20

// NewChannel is a channel as the owner sets it up.
type NewChannel struct {
	// Name defaults to the kind, with a number if that is taken.
	Name     string           `json:"name,omitempty"`
	Kind     string           `json:"kind"`
	Settings channel.Settings `json:"settings"`
	// Features are those whose notices it takes. None means all notices.
	Features []string `json:"features,omitempty"`
	// Replace changes the channel of that name, and keeps what waits for it.
	// Its secrets may be left out only if no other setting changes, since a secret goes only where it was given for.
	Replace bool `json:"replace,omitempty"`
}

// channelName has no room for an address. It is slow to compile, so only a command that needs it does so.
var channelName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN\pM _.-]{0,39}$`) })

func (s *workspace) channels() *store.Channels { return store.NewChannels(s.home.DB, s.person()) }

// Channels lists the owner's channels, with how each is doing.
func (s Owner) Channels(ctx context.Context) ([]store.Channel, error) {
	list, err := s.channels().List(ctx)
	for i := range list {
		if _, _, failure := s.unseal(list[i]); failure != nil {
			list[i].Failure = failure
		}
	}
	return list, err
}

// AddChannel saves a channel and gives its name. It sends nothing, and the channel takes only the notices that are raised afterwards.
func (s Owner) AddChannel(ctx context.Context, given NewChannel) (name string, err error) {
	kind, err := channel.FindKind(given.Kind)
	if err != nil {
		return "", err
	}
	for _, id := range given.Features {
		if _, err := s.features.Get(ctx, id); err != nil {
			return "", err
		}
	}
	err = sqlite.Transact(ctx, s.home.DB, nil, func(tx *sql.Tx) error {
		channels := store.NewChannels(tx, s.person())
		existing, err := channels.List(ctx)
		if err != nil {
			return err
		}
		saved, err := placeChannel(existing, kind, given)
		if err != nil {
			return err
		}
		name, saved.Features = saved.Name, given.Features
		if saved.Kind != kind.Name || !maps.Equal(withoutBlanks(given.Settings), saved.Settings) {
			if err := s.configure(&saved, kind, given.Settings, existing); err != nil {
				return err
			}
		}
		return channels.Save(ctx, saved)
	})
	return name, err
}

func withoutBlanks(settings channel.Settings) channel.Settings {
	kept := maps.Clone(settings)
	maps.DeleteFunc(kept, func(_, value string) bool { return strings.TrimSpace(value) == "" })
	return kept
}

// placeChannel gives the channel that is to be replaced, or a new one with only its name.
func placeChannel(existing []store.Channel, kind channel.Kind, given NewChannel) (store.Channel, error) {
	name := cmp.Or(strings.TrimSpace(given.Name), kind.Name)
	if given.Replace {
		return findChannel(existing, name)
	}
	for n := 2; strings.TrimSpace(given.Name) == "" && indexOfChannel(existing, name) >= 0; n++ {
		name = kind.Name + "-" + strconv.Itoa(n)
	}
	switch {
	case !channelName().MatchString(name):
		return store.Channel{}, blueprint.Say("A channel's name is up to 40 letters, digits, spaces, dots and dashes.").Err()
	case indexOfChannel(existing, name) >= 0:
		return store.Channel{}, blueprint.Say("There is already a channel called {name}.", "name", name).Err()
	case len(existing) >= maxChannels:
		return store.Channel{}, blueprint.Say("You can have at most {n} channels. Remove one first.", "n", strconv.Itoa(maxChannels)).Err()
	}
	return store.Channel{Name: name}, nil
}

// configure gives a channel its settings, unless another has the very same and would so get each notice twice.
func (s *workspace) configure(c *store.Channel, kind channel.Kind, given channel.Settings, existing []store.Channel) error {
	settings, err := kind.Check(given)
	if err != nil {
		return err
	}
	for _, other := range existing {
		if _, theirs, _ := s.unseal(other); other.ID != c.ID && other.Kind == kind.Name && maps.Equal(theirs, settings) {
			return blueprint.Say("The channel {name} already sends there.", "name", other.Name).Err()
		}
	}
	c.Kind, c.Target, c.Settings = kind.Name, kind.Target(settings), kind.Public(settings)
	c.Sealed, err = store.Seal(s.home.Dir, settings)
	return err
}

func (s *workspace) unseal(c store.Channel) (kind channel.Kind, settings channel.Settings, _ *store.SendFailure) {
	kind, err := channel.FindKind(c.Kind)
	if err = errors.Join(err, store.Unseal(s.home.Dir, c.Sealed, &settings)); err != nil {
		return kind, nil, &store.SendFailure{Sentence: blueprint.Say("The key to this channel's secret is missing, as it is from a backup. Enter the channel's settings again.")}
	}
	return kind, settings, nil
}

func indexOfChannel(list []store.Channel, name string) int {
	return slices.IndexFunc(list, func(c store.Channel) bool { return strings.EqualFold(c.Name, name) })
}

// findChannel does not repeat an unknown name, which may be a secret typed in the wrong place.
func findChannel(list []store.Channel, name string) (store.Channel, error) {
	if i := indexOfChannel(list, name); i >= 0 {
		return list[i], nil
	}
	return store.Channel{}, blueprint.Say("There is no channel of that name.").Err()
}

func (s *workspace) channelNamed(ctx context.Context, name string) (store.Channel, error) {
	list, err := s.channels().List(ctx)
	if err != nil {
		return store.Channel{}, err
	}
	return findChannel(list, name)
}

// RemoveChannel deletes a channel and its secret. What waited for it stays in the inbox.
func (s Owner) RemoveChannel(ctx context.Context, name string) error {
	c, err := s.channelNamed(ctx, name)
	if err != nil {
		return err
	}
	return s.channels().Remove(ctx, c.ID)
}

// TestChannel sends a message at once, even in the quiet hours, and gives the failure if it did not go.
// If it did, what waits for the channel is tried again too.
func (s Owner) TestChannel(ctx context.Context, name string) (*store.SendFailure, error) {
	c, err := s.channelNamed(ctx, name)
	if err != nil {
		return nil, err
	}
	_, locale := s.zoneAndLocale(ctx)
	wording := export.WordingOf(locale)
	notice := channel.Notice{
		Kind: "test", At: time.Now().Truncate(time.Second), Title: wording.Say("A test from Graft"),
		Lines: []channel.Line{{Text: wording.Say("This channel works. Your notices will arrive here.")}},
	}
	failure, _ := s.send(ctx, c, channel.Message{ID: rand.Text(), Notices: []channel.Notice{notice}, Wording: wording})
	if failure != nil {
		return failure, s.channels().SetFailedTest(ctx, c.ID, failure)
	}
	if err := errors.Join(s.channels().SetSent(ctx, c.ID, time.Now()), s.channels().RetryNow(ctx, c.ID)); err != nil {
		return nil, err
	}
	return nil, s.deliverTo(ctx, c.ID)
}

func (s *workspace) send(ctx context.Context, c store.Channel, message channel.Message) (_ *store.SendFailure, retryAfter time.Duration) {
	kind, settings, unreadable := s.unseal(c)
	if unreadable != nil {
		return unreadable, 0
	}
	if failure := s.config.Sender.Send(ctx, kind, settings, message); failure != nil {
		return &store.SendFailure{Sentence: failure.Sentence, Detail: failure.Detail}, failure.RetryAfter
	}
	return nil, 0
}
