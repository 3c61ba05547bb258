// Command pages times Kanboard's ordinary pages through a team's Graft and directly, and prints a Markdown table.
// It takes the user's password from GRAFT_KANBOARD_PASSWORD. A page costs the same whether or not its visitor has joined.
//
//	go build -o graft ./cmd/graft
//	go run ./bench/team/pages -graft ./graft -user dana http://127.0.0.1:8080
package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	binary  = flag.String("graft", "graft", "the binary to measure")
	user    = flag.String("user", os.Getenv("GRAFT_KANBOARD_USER"), "a user who can open the project and the task")
	project = flag.Int("project", 1, "the project whose board and list are timed")
	task    = flag.Int("task", 1, "the task whose page is timed")
	rounds  = flag.Int("rounds", 300, "how many times to time each side of each page")
	through = flag.String("through", "", "the `ADDRESS` of a team's Graft that already runs, such as one behind an HTTPS proxy")
)

func main() {
	flag.Parse()
	if err := run(strings.TrimSuffix(flag.Arg(0), "/") + "/"); err != nil {
		fmt.Fprintln(os.Stderr, "pages:", err)
		os.Exit(1)
	}
}

func run(direct string) error {
	if flag.NArg() != 1 || *user == "" || *rounds < 1 {
		return errors.New("usage: GRAFT_KANBOARD_PASSWORD=… pages -user NAME [FLAGS] URL")
	}
	if *through == "" {
		address, stop, err := startGraft(direct)
		if err != nil {
			return err
		}
		defer stop()
		*through = address
	}
	straight, err := logIn(direct)
	if err != nil {
		return err
	}
	proxied, err := logIn(strings.TrimSuffix(*through, "/") + "/")
	if err != nil {
		return err
	}
	// As a page's script does, so that the proxy knows the session, and tells the connector of each request.
	if _, _, err := proxied.fetch("__graft/welcome", url.Values{}); err != nil {
		return err
	}
	fmt.Println("| Page | Size | Directly | Through Graft | Ratio |\n|---|--:|--:|--:|--:|")
	for _, page := range [][2]string{
		{"Dashboard", "?controller=DashboardController&action=show"},
		{"Board", fmt.Sprint("?controller=BoardViewController&action=show&project_id=", *project)},
		{"List", fmt.Sprint("?controller=TaskListController&action=show&project_id=", *project)},
		{"Task", fmt.Sprint("?controller=TaskViewController&action=show&task_id=", *task)},
	} {
		if err := compare(page[0], page[1], straight, proxied); err != nil {
			return fmt.Errorf("%s: %w", page[0], err)
		}
	}
	return nil
}

// compare takes the two sides in turn, and each first in turn, so that other load falls on both alike.
func compare(name, path string, sides ...browser) error {
	var times [2][]time.Duration
	var size int
	for i := range 2 * *rounds {
		side := (i + i/2) % 2
		body, took, err := sides[side].fetch(path, nil)
		if err != nil {
			return err
		}
		if !bytes.Contains(body, []byte("</header>")) || bytes.Contains(body, []byte("__graft/team.js")) != (side == 1) {
			return errors.New("that is not a logged-in page, with Graft's script on only one side")
		}
		times[side], size = append(times[side], took), len(body)
	}
	direct, proxied := medianMilliseconds(times[0]), medianMilliseconds(times[1])
	fmt.Printf("| %s | %d kB | %.1f ms | %.1f ms | %.2f |\n", name, size/1000, direct, proxied, proxied/direct)
	return nil
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

var announcedPort = regexp.MustCompile(`^Kanboard: http://[^/]+(\S+) \(port (\d+)\)`)

func startGraft(kanboard string) (address string, stop func(), err error) {
	home, err := os.MkdirTemp("", "graft-bench-")
	if err != nil {
		return "", nil, err
	}
	command := exec.Command(*binary, "serve", "--team", "--url", "http://kanboard.localhost", "--pane-url", "http://graft.localhost", "--port", "0", "--pane-port", "0", "--metrics-port", "0")
	command.Env, command.Stderr = []string{"GRAFT_HOME=" + home, "GRAFT_KANBOARD_URL=" + kanboard}, os.Stderr
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(home))
	}
	stop = func() { _, _, _ = command.Process.Kill(), command.Wait(), os.RemoveAll(home) } // nothing of it is kept
	line, _ := bufio.NewReader(output).ReadString('\n')
	found := announcedPort.FindStringSubmatch(line)
	if found == nil {
		stop()
		return "", nil, errors.New("graft serve printed no address")
	}
	return "http://127.0.0.1:" + found[2] + found[1], stop, nil
}

// browser is a session at one address.
type browser struct {
	address string
	client  *http.Client
}

var formToken = regexp.MustCompile(`name="csrf_token" value="([^"]+)"`)

func logIn(address string) (browser, error) {
	jar, _ := cookiejar.New(nil) // it cannot fail
	b := browser{address, &http.Client{Jar: jar, Timeout: time.Minute}}
	form, _, err := b.fetch("?controller=AuthController&action=login", nil)
	token := formToken.FindSubmatch(form)
	if token == nil {
		return b, errors.Join(err, fmt.Errorf("%s shows no login form", address))
	}
	_, _, err = b.fetch("?controller=AuthController&action=check", url.Values{"username": {*user}, "password": {os.Getenv("GRAFT_KANBOARD_PASSWORD")}, "csrf_token": {string(token[1])}})
	return b, err
}

// fetch posts the form if there is one, and times the request to its last byte.
func (b browser) fetch(path string, form url.Values) (body []byte, took time.Duration, err error) {
	start := time.Now()
	var response *http.Response
	if form == nil {
		response, err = b.client.Get(b.address + path)
	} else {
		response, err = b.client.PostForm(b.address+path, form)
	}
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answers %s", b.address+path, response.Status)
	}
	return body, time.Since(start), err
}
