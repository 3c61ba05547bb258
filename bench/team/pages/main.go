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
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"graft/bench/site"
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
	password := os.Getenv("GRAFT_KANBOARD_PASSWORD")
	straight, err := site.LogIn(direct, *user, password)
	if err != nil {
		return err
	}
	proxied, err := site.LogIn(strings.TrimSuffix(*through, "/")+"/", *user, password)
	if err != nil {
		return err
	}
	// As a page's script does, so that the proxy knows the session, and tells the connector of each request.
	if _, _, err := proxied.Fetch("__graft/welcome", url.Values{}); err != nil {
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
func compare(name, path string, sides ...site.Browser) error {
	var times [2][]time.Duration
	var size int
	for i := range 2 * *rounds {
		side := (i + i/2) % 2
		body, took, err := sides[side].Fetch(path, nil)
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
