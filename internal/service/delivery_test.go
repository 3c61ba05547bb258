package service

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/channel"
	"graft/internal/store"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

const hookSecret = "s3cr3t-of-the-hook"

// outboxRig is a home with one channel, "hook", and the server that it sends to.
type outboxRig struct {
	Owner
	t       *testing.T
	address string

	mu     sync.Mutex
	status int
	// taken has the lines of each message that the server took.
	taken []string
}

func openNoApp(t *testing.T, dir string, config Config) Owner {
	home := mustGet(OpenHome(t.Context(), dir))
	t.Cleanup(func() { _ = home.DB.Close() })
	config.Apps = []connectors.App{connectors.Unavailable(&blueprint.Catalog{App: "none"}, errors.New("no app"))}
	return home.Workspace(config).Owner()
}

func newOutboxRig(t *testing.T) *outboxRig {
	r := &outboxRig{Owner: openNoApp(t, t.TempDir(), Config{}), t: t, status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var body struct{ Notices []channel.Notice }
		_ = json.NewDecoder(request.Body).Decode(&body)
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.status == http.StatusOK {
			r.taken = append(r.taken, strings.Join(xslices.Map(body.Notices, func(n channel.Notice) string { return n.Lines[0].Text }), " "))
		}
		w.WriteHeader(r.status)
	}))
	t.Cleanup(server.Close)
	r.address = server.URL + "/" + hookSecret
	mustGet(r.features.Create(t.Context(), "launch", contentOf("Launch"), ""))
	mustGet(r.AddChannel(t.Context(), NewChannel{Name: "hook", Kind: "webhook", Settings: channel.Settings{"url": r.address}}))
	return r
}

func rowNotice(text string) store.Notice {
	return store.Notice{Kind: store.NoticeRow, Feature: "launch", Watch: "late", Title: "Late", Text: text}
}

func digestNotice(text string) store.Notice {
	return store.Notice{Kind: store.NoticeDigest, Feature: "launch", Watch: "monday", Content: &store.Digest{HTML: text, Markdown: text}}
}

func (r *outboxRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *outboxRig) add(notices ...store.Notice) {
	r.must(sqlite.Transact(r.t.Context(), r.home.DB, nil, func(tx *sql.Tx) error { return r.raise(r.t.Context(), tx, notices) }))
}

func (r *outboxRig) answer(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

// wantAfterPass delivers, and compares all that the server has taken.
func (r *outboxRig) wantAfterPass(want ...string) {
	r.t.Helper()
	r.must(r.deliver(r.t.Context(), connectors.Recent))
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.taken, want) {
		r.t.Fatalf("the channel took %q, want %q", r.taken, want)
	}
}

func (r *outboxRig) hook() store.Channel { return mustGet(r.Channels(r.t.Context()))[0] }

func (r *outboxRig) skipTheWait() { mustGet(r.home.DB.Exec("UPDATE outbox SET retry_at = 1")) }

func TestABurstIsOneMessageWhoeverSendsIt(t *testing.T) {
	r := newOutboxRig(t)
	other := rowNotice("x")
	other.Title = "Other"
	r.add(rowNotice("a"), other, digestNotice("digest"), rowNotice("b"), store.Notice{Kind: store.NoticeReview, Review: "r", Text: "review"})
	var passes sync.WaitGroup
	for range 8 {
		rival := openNoApp(t, r.home.Dir, Config{})
		passes.Go(func() { _ = rival.deliver(t.Context(), connectors.Recent) })
	}
	passes.Wait()
	r.wantAfterPass("review a b x", "digest")
}

func TestANoticeThatWasRolledBackIsNotSent(t *testing.T) {
	r := newOutboxRig(t)
	_ = sqlite.Transact(t.Context(), r.home.DB, nil, func(tx *sql.Tx) error {
		return errors.Join(r.raise(t.Context(), tx, []store.Notice{rowNotice("a")}), errors.New("killed"))
	})
	r.add(rowNotice("b"))
	r.wantAfterPass("b")
}

func TestNoticesOutlastAnOutageWithGrowingWaits(t *testing.T) {
	r := newOutboxRig(t)
	r.answer(http.StatusServiceUnavailable)
	r.add(rowNotice("a"), digestNotice("old"))
	for _, want := range []time.Duration{5, 10, 20, 40, 80, 160, 320, 640, 900, 900} {
		r.skipTheWait()
		before := time.Now()
		r.wantAfterPass()
		if retry := *r.hook().Retry; retry.Before(before.Add(want*time.Second)) || retry.After(time.Now().Add((want+1)*time.Second)) {
			t.Fatalf("it waits %v, want %d s", retry.Sub(before), want)
		}
	}
	r.add(rowNotice("b"), digestNotice("new"))
	r.answer(http.StatusOK)
	// The digest is not held up by the other message, while the new row waits with it.
	r.wantAfterPass("new")
	if hook := r.hook(); hook.Waiting != 2 || !strings.Contains(hook.Failure.String(), "503") {
		t.Errorf("got %+v", hook)
	}
	r.Owner = openNoApp(t, r.home.Dir, Config{})
	r.skipTheWait()
	r.wantAfterPass("new", "a b")
	if hook := r.hook(); hook.Waiting != 0 || hook.Failure != nil || hook.Sent == nil {
		t.Errorf("got %+v", hook)
	}
}

func TestQuietHoursHoldAllButATest(t *testing.T) {
	r := newOutboxRig(t)
	r.must(r.SetQuietHours(t.Context(), store.QuietHours{From: "22:00", To: "07:00"}))
	r.config.ViewTime = time.Date(2027, 3, 10, 23, 0, 0, 0, time.UTC)
	muted := rowNotice("muted")
	muted.Watch = "noisy"
	notices := []store.Notice{rowNotice("a"), muted, {Kind: store.NoticeReview, Review: "r", Text: "decided"}, rowNotice("b")}
	r.add(notices...)
	if failure := mustGet(r.TestChannel(t.Context(), "HOOK")); failure != nil {
		t.Fatal(failure)
	}
	const test = "This channel works. Your notices will arrive here."
	r.wantAfterPass(test)
	r.must(r.notices().SetMuted(t.Context(), "", store.WatchID{Feature: "launch", Watch: "noisy"}, true))
	r.must(r.MarkSeen(t.Context(), store.NoticeFilter{}, true))
	r.config.ViewTime = r.config.ViewTime.Add(8 * time.Hour)
	r.wantAfterPass(test, "a b")
}

func TestAChannelTakesOnlyItsFeatures(t *testing.T) {
	r := newOutboxRig(t)
	private := rowNotice("private")
	private.Feature = "mine"
	r.add(private)
	mustGet(r.AddChannel(t.Context(), NewChannel{Name: "hook", Kind: "webhook", Features: []string{"launch"}, Replace: true}))
	r.add(private, rowNotice("a"))
	r.wantAfterPass("a")
}

func TestASecretIsNotInTheDatabaseAndDoesNotMove(t *testing.T) {
	r := newOutboxRig(t)
	matrix := NewChannel{Kind: "matrix", Settings: channel.Settings{"server": "https://one.test", "room": "!r", "token": hookSecret}}
	mustGet(r.AddChannel(t.Context(), matrix))
	if _, err := r.AddChannel(t.Context(), matrix); err == nil || !strings.Contains(err.Error(), "already sends there") {
		t.Errorf("a twin: %v", err)
	}
	matrix.Replace, matrix.Settings = true, channel.Settings{"server": "https://two.test", "room": "!r"}
	if _, err := r.AddChannel(t.Context(), matrix); err == nil {
		t.Error("the token has moved to another server")
	}
	r.must(r.RemoveChannel(t.Context(), "matrix"))

	stored := mustGet(json.Marshal(r.hook()))
	for _, file := range mustGet(filepath.Glob(filepath.Join(r.home.Dir, store.FileName+"-wal"))) {
		stored = append(stored, mustGet(os.ReadFile(file))...)
	}
	if bytes.Contains(stored, []byte(hookSecret)) || !bytes.Contains(stored, []byte("one.test")) {
		t.Error("the secret is stored in the clear, or the test reads the wrong file")
	}

	// So it is after a backup is restored on another machine.
	r.must(os.Remove(filepath.Join(r.home.Dir, "channel-secret")))
	r.add(rowNotice("a"))
	r.wantAfterPass()
	if failure := fmt.Sprint(r.hook().Failure); !strings.Contains(failure, "settings again") {
		t.Errorf("got %s", failure)
	}
	mustGet(r.AddChannel(t.Context(), NewChannel{Name: "hook", Kind: "webhook", Settings: channel.Settings{"url": r.address}, Replace: true}))
	r.wantAfterPass("a")
}
