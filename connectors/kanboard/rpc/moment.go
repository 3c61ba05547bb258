package rpc

import (
	"context"
	"time"

	"graft/connectors/cache"
)

// loadMoment reads a time that processes share in a file. It is zero if there is none.
func loadMoment(dir cache.Dir, file string) (moment time.Time) {
	if data, ok := dir.Load(file); !ok || moment.UnmarshalText(data) != nil {
		return time.Time{}
	}
	return moment
}

func saveMoment(dir cache.Dir, file string, moment time.Time) error {
	return dir.Save(file, moment.AppendFormat(nil, time.RFC3339Nano))
}

func sleep(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
