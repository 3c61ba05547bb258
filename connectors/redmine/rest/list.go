package rest

import (
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"strconv"
	"time"
)

// Page is one answer to a request for a list.
type Page[T any] struct {
	Items []T
	// Total counts the records that match, on every page. Redmine counts them just before it reads the page.
	Total int
	// Date is the server's clock as it answered; zero if it did not say.
	Date time.Time
}

// GetPage reads one page of a list. name is the key under which Redmine gives the records, such as "issues".
func GetPage[T any](ctx context.Context, c *Client, path, name string, query url.Values) (page Page[T], err error) {
	var answer map[string]json.RawMessage
	if page.Date, err = c.GetDated(ctx, path, query, &answer); err != nil {
		return Page[T]{}, err
	}
	if json.Unmarshal(answer[name], &page.Items) != nil || page.Items == nil {
		return Page[T]{}, c.Unexpected("it gave no list of " + name)
	}
	if json.Unmarshal(answer["total_count"], &page.Total) != nil {
		page.Total = len(page.Items) // a list that is never paged
	}
	return page, nil
}

const (
	// maxListed bounds a list that is read whole.
	maxListed = 50_000
	// listTries is how often a list that changes between its pages is begun.
	listTries = 3
)

// List reads every page of a short list, such as the projects. Offsets shift when a record is added or deleted,
// so it begins again if the total changes between two pages.
func List[T any](ctx context.Context, c *Client, path, name string, query url.Values) ([]T, error) {
	for range listTries {
		items, steady, err := listOnce[T](ctx, c, path, name, query)
		if err != nil || steady {
			return items, err
		}
	}
	return nil, c.fail(ErrServer, "Redmine's list of %s kept changing while it was read", name)
}

func listOnce[T any](ctx context.Context, c *Client, path, name string, query url.Values) (items []T, steady bool, _ error) {
	paged := url.Values{"limit": {strconv.Itoa(PageSize)}}
	maps.Copy(paged, query)
	for total := -1; len(items) < total || total < 0; {
		paged.Set("offset", strconv.Itoa(len(items)))
		page, err := GetPage[T](ctx, c, path, name, paged)
		switch {
		case err != nil:
			return nil, false, err
		case page.Total > maxListed:
			return nil, false, c.fail(ErrTooLarge, "Redmine has over %d %s, the most that Graft reads", maxListed, name)
		case total >= 0 && page.Total != total, len(page.Items) == 0 && page.Total > 0:
			return nil, false, nil
		}
		items, total = append(items, page.Items...), max(page.Total, 0)
	}
	return items, true, nil
}
