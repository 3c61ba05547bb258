package page

import (
	"context"
	"time"

	"graft/internal/export"
	"graft/internal/store"
)

// mostNews is how many of a feature's unseen notices a page is given. The rest follow as those are marked.
const mostNews = 20

// Notice is an unseen notice of a feature that is placed in the page.
type Notice struct {
	ID    int64     `json:"id"`
	At    time.Time `json:"at"`
	Title string    `json:"title"`
	Text  string    `json:"text"`
	URL   string    `json:"url,omitempty"`
}

// addNews gives each entry its feature's unseen notices. In a project's page, those of other projects are left out.
func (h handler) addNews(ctx context.Context, locations []Location, placed [][]Entry) error {
	inbox, err := h.page.Inbox(ctx, store.NoticeFilter{Unseen: true, Limit: 1})
	if err != nil {
		return err
	}
	for i, entries := range placed {
		for j, entry := range entries {
			if inbox.Counts[entry.Feature] == 0 {
				continue
			}
			own, err := h.page.Inbox(ctx, store.NoticeFilter{Unseen: true, Feature: entry.Feature})
			if err != nil {
				return err
			}
			entries[j] = entry.withNews(own.Notices, locations[i])
		}
	}
	return nil
}

func (e Entry) withNews(notices []store.Notice, location Location) Entry {
	for _, n := range notices {
		elsewhere := false
		for key, id := range location.Page {
			elsewhere = elsewhere || n.Page[key] != 0 && n.Page[key] != id
		}
		if elsewhere {
			continue
		}
		if e.Unseen++; len(e.News) < mostNews {
			e.News = append(e.News, Notice{ID: n.ID, At: n.At, Title: export.Visible(n.Title), Text: export.Visible(n.Text), URL: n.URL})
		}
	}
	return e
}
