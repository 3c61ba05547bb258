package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"graft/engine/view"
	"graft/internal/api/owner"
	"graft/internal/api/page"
)

// server is a `graft serve` process on sample data, reached through its owner pane.
type server struct {
	process *exec.Cmd
	api     string
	secret  string
}

func startServer(ctx context.Context, binary, home string, tasks int) (*server, error) {
	s := &server{process: exec.CommandContext(ctx, binary, "serve", fmt.Sprint("--sample=", tasks), "--port", "0", "--pane-port", "0")}
	s.process.Env = append(os.Environ(), "GRAFT_HOME="+home)
	output, err := s.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if text, found := strings.CutPrefix(lines.Text(), "Owner pane: "); found {
			link, err := url.Parse(text)
			if err != nil {
				break
			}
			s.api, s.secret = "http://"+link.Host+"/api", strings.TrimPrefix(link.Fragment, "key=")
			return s, nil
		}
	}
	s.stop()
	return nil, errors.New("graft serve printed no link")
}

func (s *server) stop() {
	_ = s.process.Process.Kill() // it may have ended by itself
	_ = s.process.Wait()
}

// peakMB is the most memory that the process has had, as Linux tells it.
func (s *server) peakMB() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kibibytes int
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}

func (s *server) ask(ctx context.Context, request owner.Request) (reply owner.Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, s.api, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	post.Header.Set("Authorization", "Bearer "+s.secret)
	response, err := http.DefaultClient.Do(post)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if err = json.NewDecoder(response.Body).Decode(&reply); err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// save imports a blueprint and gives the feature's id.
func (s *server) save(ctx context.Context, document string) (string, error) {
	reply, err := s.ask(ctx, owner.Request{Op: owner.OpImport, Document: document})
	if err != nil {
		return "", err
	}
	return reply.Feature.ID, nil
}

// answer sends a page's request about one feature. It gives the cause of a refusal, "loading", or nothing for a success.
func (s *server) answer(ctx context.Context, request page.Request) (string, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	reply, err := s.ask(ctx, owner.Request{Op: owner.OpPage, Page: body})
	if err != nil {
		return "", err
	}
	if len(reply.Page.Results) == 0 {
		return reply.Page.Error, nil
	}
	switch result := reply.Page.Results[0]; {
	case result.View == nil:
		return result.Error, nil
	case result.View.Widgets[0].State == view.Loading:
		return loading, nil
	default:
		return result.View.Widgets[0].Message, nil
	}
}

const loading = "loading"

// load watches a feature until its data has been read.
func (s *server) load(ctx context.Context, id string) error {
	for {
		if answer, err := s.answer(ctx, page.Request{Views: []page.ViewRequest{{Feature: id}}, Watch: true}); answer != loading {
			return err
		}
	}
}
