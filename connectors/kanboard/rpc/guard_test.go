package rpc_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
)

const childVariable = "GRAFT_TEST_CHILD"

// In the test's own process this starts twenty others, each of which tries the wrong token once.
func TestAWrongTokenInTwentyProcessesDoesNotLockTheAccount(t *testing.T) {
	if home, address, isChild := strings.Cut(os.Getenv(childVariable), "|"); isChild {
		if err := rpc.New(configFor(t, home, address, "wrong-token")).Read(t.Context(), getVersion); !errors.Is(err, rpc.ErrRefused) {
			t.Fatal(err)
		}
		return
	}
	k, home := kanboardtest.New(t), t.TempDir()
	child := func() {
		command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), childVariable+"="+home+"|"+k.URL)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
	}
	var together sync.WaitGroup
	for range 10 {
		together.Go(child)
	}
	together.Wait()
	for range 10 {
		child()
	}
	if k.Standin != nil && k.Standin.Counts().Requests != 1 {
		t.Errorf("Kanboard got %d requests", k.Standin.Counts().Requests)
	}
	if err := rpc.New(configFor(t, home, k.URL, k.Token)).Read(t.Context(), getVersion); err != nil {
		t.Errorf("the right token: %v", err)
	}
}

func readTogether(config rpc.Config, clients int) (errs []error) {
	errs = make([]error, clients)
	var together sync.WaitGroup
	for i := range errs {
		together.Go(func() { errs[i] = rpc.New(config).Read(context.Background(), getVersion) })
	}
	together.Wait()
	return errs
}

func TestARevokedTokenFailsOncePerPermitUntilTheOwnerAsks(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	config := configFor(t, t.TempDir(), k.URL, k.Token)
	client := rpc.New(config)
	if err := client.Read(t.Context(), getVersion); err != nil {
		t.Fatal(err)
	}
	setToken := func(token string) { k.Standin.Edit(func(s *site.Site) { s.User(k.User).Token = token }) }
	setToken("another")
	for _, err := range readTogether(config, 20) {
		if !errors.Is(err, rpc.ErrRefused) {
			t.Fatal(err)
		}
	}
	if failures := k.Standin.Counts().Unauthorized; failures > rpc.Parallel {
		t.Errorf("%d failed logins", failures)
	}
	setToken(k.Token)
	if err := client.Read(t.Context(), getVersion); !errors.Is(err, rpc.ErrRefused) || !errors.Is(err, network.ErrNotSent) {
		t.Errorf("before the owner asks: %v", err)
	}
	if err := errors.Join(client.Retry(t.Context(), getVersion), client.Read(t.Context(), getVersion)); err != nil {
		t.Errorf("after: %v", err)
	}
}

func TestAWrongTokenWhoseRefusalsAreLostDoesNotLockTheAccount(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	k.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.DropAfterCommit} })
	errs := readTogether(configFor(t, t.TempDir(), k.URL, "wrong-token"), 12)
	if got := k.Standin.Counts().Requests; got != 3 || !strings.Contains(errors.Join(errs...).Error(), "graft doctor") {
		t.Errorf("%d requests: %v", got, errs)
	}
}

func TestOnlyAResultProvesCredentials(t *testing.T) {
	var inFlight, most atomic.Int32
	var body atomic.Value
	config := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if now := inFlight.Add(1); now > most.Load() {
			most.Store(now)
		}
		time.Sleep(20 * time.Millisecond)
		inFlight.Add(-1)
		answer(200, body.Load().(string))(w, r)
	})
	body.Store(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`)
	readTogether(config, 6)
	if most.Load() != 1 {
		t.Errorf("%d requests at a time while unproven", most.Load())
	}
	body.Store(`{"jsonrpc":"2.0","id":1,"result":"1.2.53"}`)
	readTogether(config, 12)
	if most.Load() > rpc.Parallel {
		t.Errorf("%d requests at a time once proven", most.Load())
	}
}

func TestReadsWaitForAPause(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	config := configFor(t, t.TempDir(), k.URL, k.Token)
	pause, err := rpc.New(config).Pause(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := pause.Read(t.Context(), getVersion); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := rpc.New(config).Read(ctx, getVersion); !errors.Is(err, context.DeadlineExceeded) || k.Standin.Counts().Requests != 1 {
		t.Errorf("during the pause: %v", err)
	}
	pause.End()
	if err := rpc.New(config).Read(t.Context(), getVersion); err != nil {
		t.Errorf("after it: %v", err)
	}
}
