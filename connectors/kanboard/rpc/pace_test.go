package rpc_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
)

func taking(call time.Duration) func(api.Request) standin.Fault {
	return func(r api.Request) standin.Fault {
		time.Sleep(time.Duration(len(r.Calls())) * call)
		return standin.Fault{}
	}
}

// timedServer is a stand-in on which each call takes some time, and a way to open clients of it as other processes would.
func timedServer(t *testing.T, call time.Duration) (*standin.Server, func() rpc.Config) {
	server := standin.New(standin.Options{})
	server.SetFaults(taking(call))
	home := t.TempDir()
	return server, func() rpc.Config {
		config := configFor(t, home, "http://127.0.0.1", standin.Token)
		config.Transport, config.PaceClock = server, time.Now
		return config
	}
}

func TestProcessesTogetherLogInLessOftenThanACallByCallClient(t *testing.T) {
	for name, c := range map[string]struct {
		call        time.Duration
		slowdown    time.Duration // the factor, after the first second
		least, most int           // calls in a minute; with a hash, the most is what that client makes
	}{
		"two-factor login":         {1400 * time.Microsecond, 1, 600, 950},
		"a password hash":          {68 * time.Millisecond, 1, 600, 882},
		"a server that slows down": {68 * time.Millisecond, 5, 110, 188},
		"a costlier hash":          {240 * time.Millisecond, 1, 170, 250},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, config := timedServer(t, c.call)
				time.AfterFunc(time.Second, func() { server.SetFaults(taking(c.slowdown * c.call)) })
				minute, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				ended := make(chan error)
				for range 2 {
					client := rpc.New(config())
					go func() {
						var err error
						for err == nil {
							err = client.Read(minute, slices.Repeat([]rpc.Call{getVersion}, 4)...)
						}
						ended <- err
					}()
				}
				if err := errors.Join(<-ended, <-ended); !errors.Is(err, context.DeadlineExceeded) {
					t.Fatal(err)
				}
				if calls := server.Counts().Calls; calls < c.least || calls > c.most {
					t.Errorf("%d calls in a minute", calls)
				}
			})
		})
	}
}

func TestAShortReadingAndTheReaderTokenAreNotPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const call = 2 * time.Millisecond
		_, config := timedServer(t, call)
		application := config()
		application.Token = standin.ApplicationToken
		for calls, measure := range map[int]func(context.Context, ...rpc.Call) (rpc.Timing, error){
			35: rpc.New(config()).Measure, 100: rpc.NewReader(application).Measure,
		} {
			start := time.Now()
			for range calls {
				if _, err := measure(t.Context(), getVersion); err != nil {
					t.Fatal(err)
				}
			}
			if took := time.Since(start); took != time.Duration(calls)*call {
				t.Errorf("%d calls took %v", calls, took)
			}
		}
	})
}

func TestAWriteInTheBrowserHoldsReadsForALimitedTime(t *testing.T) {
	for name, c := range map[string]struct {
		browse      func(hold func() (release func()))
		least, most time.Duration
	}{
		"until it ends": {func(hold func() func()) { time.AfterFunc(time.Second, hold()) }, time.Second, 1300 * time.Millisecond},
		"if it hangs":   {func(hold func() func()) { hold() }, 2900 * time.Millisecond, 3100 * time.Millisecond},
		"until the last of two ends": {func(hold func() func()) {
			time.AfterFunc(2*time.Second, hold())
			hold()()
		}, 2 * time.Second, 2300 * time.Millisecond},
		"if writes never pause": {func(hold func() func()) {
			hold()
			for second := range time.Duration(4) {
				time.AfterFunc((second+1)*time.Second, func() { hold() })
			}
		}, 2900 * time.Millisecond, 3100 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, config := timedServer(t, 0)
				reading := rpc.New(config())
				waited := func() time.Duration {
					start := time.Now()
					if err := reading.Read(t.Context(), getVersion); err != nil {
						t.Fatal(err)
					}
					return time.Since(start)
				}
				c.browse(rpc.New(config()).HoldReads)
				if took := waited(); took < c.least || took > c.most {
					t.Errorf("the read waited %v", took)
				}
				time.Sleep(5 * time.Second)
				if took := waited(); took != 0 {
					t.Errorf("a later read waited %v", took)
				}
			})
		})
	}
}
