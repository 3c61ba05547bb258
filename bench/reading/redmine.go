package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"graft/connectors/redmine"
)

// redmineViews times the simple client, then Graft on an empty home and on the cache that this left.
// Last it waits until that cache is old enough for Graft to ask what has changed.
func (b bench) redmineViews(ctx context.Context, simple redmineClient) error {
	blueprint := string(redmine.Catalog().Templates["release-room"])
	today := b.now.UTC().Format(time.DateOnly)
	want, err := simple.releaseRoom(ctx, today) // so that neither side pays for warming Redmine's workers
	if err != nil {
		return err
	}
	var table timings
	var graft install
	for range b.rounds {
		started := time.Now()
		if want, err = simple.releaseRoom(ctx, today); err != nil {
			return err
		}
		table.add("Simple client", time.Since(started))
		if graft, err = b.installFor("GRAFT_REDMINE_URL="+simple.url, "GRAFT_REDMINE_ZONE=UTC"); err != nil {
			return err
		}
		if err := graft.timeEmptyAndFresh(ctx, blueprint, "Graft", want, &table); err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
	}
	took, err := graft.timeAnswer(ctx, blueprint, want)
	if err != nil {
		return err
	}
	table.add("Graft, cache of a minute ago", took)
	table.print(fmt.Sprintf("Release room: %d open issues", want.Open))
	return nil
}

// redmineClient is the simple client of Redmine.
type redmineClient struct{ url, key string }

type issuePage struct {
	Issues []struct {
		Owner struct{ ID int64 } `json:"assigned_to"`
		Due   string             `json:"due_date"`
	}
	Total int `json:"total_count"`
}

// releaseRoom pages through the open issues in turn, 100 at a time over one connection, and works the figures out by itself.
func (c redmineClient) releaseRoom(ctx context.Context, today string) (answer, error) {
	figures := answer{LateByOwner: map[int64]int{}}
	for {
		page, err := c.page(ctx, figures.Open)
		if err != nil {
			return figures, err
		}
		for _, issue := range page.Issues {
			figures.Open++
			if issue.Owner.ID == 0 {
				figures.Unowned++
			}
			if issue.Due != "" && issue.Due < today {
				figures.Late++
				figures.LateByOwner[issue.Owner.ID]++
			}
		}
		if figures.Open >= page.Total || len(page.Issues) == 0 {
			return figures, nil
		}
	}
}

func (c redmineClient) page(ctx context.Context, offset int) (page issuePage, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("%s/issues.json?limit=100&offset=%d", c.url, offset), nil)
	if err != nil {
		return page, err
	}
	request.Header.Set("X-Redmine-API-Key", c.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return page, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return page, fmt.Errorf("the list of issues gave %s", response.Status)
	}
	err = json.NewDecoder(response.Body).Decode(&page)
	return page, err
}
