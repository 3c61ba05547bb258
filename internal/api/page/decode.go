package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// decode reads exactly one request that has no unknown key and is within every limit.
func decode(body []byte) (request Request, err error) {
	if len(body) > MaxRequestBytes {
		return request, fmt.Errorf("a request holds at most %d bytes", MaxRequestBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the request cannot be read, so reload the page: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return request, errors.New("the request has text after its end")
	}
	return request, request.check()
}

func (r Request) check() error {
	deeds := 0
	for _, asked := range []bool{r.Choices != nil, r.CSV != nil, r.Select != nil, r.Propose != nil, r.Renew != ""} {
		if asked {
			deeds++
		}
	}
	return errors.Join(
		atMost(MaxLooks, len(r.Views), "looks"),
		atMost(MaxSpots, len(r.Locations), "spots"),
		atMost(MaxFollowed, len(r.Follow), "reviews to follow"),
		atMost(1, deeds, "of choices, csv, select, propose and renew"),
	)
}

func atMost(limit, count int, what string) error {
	if count > limit {
		return fmt.Errorf("a request holds at most %d %s, not %d", limit, what, count)
	}
	return nil
}
