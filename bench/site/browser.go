package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// Browser has the cookies and the connections of one person.
type Browser struct {
	// Address ends in a slash.
	Address string
	client  *http.Client
}

var (
	formToken     = regexp.MustCompile(`name="csrf_token" value="([^"]+)"`)
	generateLink  = regexp.MustCompile(`href="([^"]*(?:action=generate|/generate)[^"]*)"`)
	personalToken = regexp.MustCompile(`(?s)<p class="alert">.*?\b([0-9a-f]{60})\b`)
)

// LogIn starts a session at an address that ends in a slash.
func LogIn(address, user, password string) (Browser, error) {
	jar, _ := cookiejar.New(nil) // it cannot fail
	b := Browser{address, &http.Client{Jar: jar, Timeout: 5 * time.Minute, Transport: &http.Transport{}}}
	form, _, err := b.Fetch("?controller=AuthController&action=login", nil)
	token := formToken.FindSubmatch(form)
	if token == nil {
		return b, errors.Join(err, fmt.Errorf("%s shows no login form", address))
	}
	posting := *b.client
	posting.CheckRedirect = withoutRedirects.CheckRedirect // the dashboard that follows is slow, and not needed
	response, err := posting.PostForm(address+"?controller=AuthController&action=check", url.Values{"username": {user}, "password": {password}, "csrf_token": {string(token[1])}})
	if err != nil {
		return b, err
	}
	if response.StatusCode != http.StatusFound {
		err = fmt.Errorf("%s cannot log in at %s", user, address)
	}
	return b, errors.Join(err, response.Body.Close())
}

// Fetch posts the form if there is one, and times the request to its last byte.
func (b Browser) Fetch(path string, form url.Values) (body []byte, took time.Duration, err error) {
	if form == nil {
		return b.send(http.MethodGet, b.Address+path, nil)
	}
	return b.send(http.MethodPost, b.Address+path, []byte(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// Exchange posts JSON to any address, and times it likewise. Headers are names and values in turn.
func (b Browser) Exchange(address string, request, reply any, headers ...string) (took time.Duration, err error) {
	body, err := json.Marshal(request)
	if err == nil {
		body, took, err = b.send(http.MethodPost, address, body, append(headers, "Content-Type", "application/json")...)
	}
	if err != nil {
		return took, err
	}
	return took, json.Unmarshal(body, reply)
}

func (b Browser) send(method, address string, sent []byte, headers ...string) (body []byte, took time.Duration, err error) {
	request, err := http.NewRequest(method, address, bytes.NewReader(sent))
	if err != nil {
		return nil, 0, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	start := time.Now()
	response, err := b.client.Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answers %s", address, response.Status)
	}
	return body, time.Since(start), err
}

// NewToken makes the person a personal token, as My profile > API does.
func (b Browser) NewToken() (string, error) {
	const path = "?controller=UserApiAccessController&action=show"
	page, _, err := b.Fetch(path, nil)
	link := generateLink.FindSubmatch(page)
	if link == nil {
		return "", errors.Join(err, errors.New("the profile offers no token"))
	}
	base, _ := url.Parse(b.Address) // it has just been fetched
	if _, _, err := b.Fetch(strings.TrimPrefix(html.UnescapeString(string(link[1])), base.Path), nil); err != nil {
		return "", err
	}
	page, _, err = b.Fetch(path, nil)
	token := personalToken.FindSubmatch(page)
	if token == nil {
		return "", errors.Join(err, errors.New("the profile shows no token"))
	}
	return string(token[1]), nil
}
