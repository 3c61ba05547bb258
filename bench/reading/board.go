package main

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"graft/connectors/kanboard/rpc"
)

// board is a project's board in a colleague's browser.
type board struct {
	application client
	browser     *http.Client
	saveURL     string
	cards       []rpc.Int
	columns     []record
	swimlane    rpc.Int
	column      map[rpc.Int]int // where each card is, among columns
}

const cardsOnBoard = 20

var (
	csrfToken = regexp.MustCompile(`name="csrf_token" value="([^"]+)"`)
	saveURL   = regexp.MustCompile(`data-save-url="([^"]+)"`)
)

func (c colleague) openBoard(ctx context.Context, application client) (*board, error) {
	jar, err := cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	b := &board{application: application, browser: &http.Client{Jar: jar}, column: map[rpc.Int]int{}}
	for range cardsOnBoard {
		card, err := c.addTask(ctx, "Dragged")
		if err != nil {
			return nil, err
		}
		b.cards = append(b.cards, card)
	}
	var swimlanes [1]record
	if err := c.call(ctx, "getActiveSwimlanes", params{"project_id": c.project}, &swimlanes); err != nil {
		return nil, err
	}
	b.swimlane = swimlanes[0].ID
	if err := c.call(ctx, "getColumns", params{"project_id": c.project}, &b.columns); err != nil {
		return nil, err
	}

	token, _, err := b.find(csrfToken, c.url+"/?controller=AuthController&action=login")
	if err != nil {
		return nil, err
	}
	login, err := b.browser.PostForm(c.url+"/?controller=AuthController&action=check", url.Values{"username": {c.name}, "password": {c.token}, "csrf_token": {token}})
	if err != nil {
		return nil, err
	}
	defer login.Body.Close()
	path, page, err := b.find(saveURL, fmt.Sprintf("%s/?controller=BoardViewController&action=show&project_id=%d", c.url, c.project))
	if err != nil {
		return nil, err
	}
	save, err := page.Parse(path)
	if err != nil {
		return nil, err
	}
	b.saveURL = save.String()
	return b, nil
}

// find gives the attribute that a pattern finds in a page, and the page's address.
func (b *board) find(pattern *regexp.Regexp, address string) (string, *url.URL, error) {
	response, err := b.browser.Get(address)
	if err != nil {
		return "", nil, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		return "", nil, err
	}
	found := pattern.FindSubmatch(page)
	if found == nil {
		return "", nil, fmt.Errorf("%s has no %s", address, pattern)
	}
	return html.UnescapeString(string(found[1])), response.Request.URL, nil
}

// drag moves cards to their next column, back to back, with the request that Kanboard's page sends.
func (b *board) drag(ctx context.Context, times int) (failed int, err error) {
	for i := range times {
		card := b.cards[i%len(b.cards)]
		from, to := b.column[card], (b.column[card]+1)%len(b.columns)
		body := fmt.Sprintf(`{"task_id": %d, "src_column_id": %d, "dst_column_id": %d, "swimlane_id": %d, "position": 1}`, card, b.columns[from].ID, b.columns[to].ID, b.swimlane)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.saveURL, strings.NewReader(body))
		if err != nil {
			return 0, err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("X-Requested-With", "XMLHttpRequest")
		response, err := b.browser.Do(request)
		if err != nil {
			return 0, err
		}
		_, _ = io.Copy(io.Discard, response.Body) // only the status matters
		response.Body.Close()
		b.column[card] = to
		if response.StatusCode != http.StatusCreated {
			failed++
			if err := b.locate(ctx, card); err != nil {
				return 0, err
			}
		}
	}
	return failed, nil
}

// locate finds a card after a failed drag, which may or may not have moved it.
func (b *board) locate(ctx context.Context, card rpc.Int) error {
	var task record
	err := b.application.call(ctx, "getTask", params{"task_id": card}, &task)
	b.column[card] = slices.IndexFunc(b.columns, func(column record) bool { return column.ID == task.Column })
	return err
}
