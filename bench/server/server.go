// Package server lets a benchmark run `graft serve`, and ask it for views as a page does.
package server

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
	"strconv"
	"strings"
	"time"

	"graft/engine/view"
	"graft/internal/api/owner"
	"graft/internal/api/page"
)

// Server is a running process, reached through its owner pane.
type Server struct {
	process *exec.Cmd
	api     string
	secret  string
}

// Start runs a `graft serve` command on free ports.
func Start(command *exec.Cmd) (*Server, error) {
	command.Args = append(command.Args, "--port", "0", "--pane-port", "0")
	s := &Server{process: command}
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
	s.Stop()
	return nil, errors.New("graft serve printed no link")
}

// Stop kills the process.
func (s *Server) Stop() {
	_ = s.process.Process.Kill() // it may have ended by itself
	_ = s.process.Wait()
}

// PeakMB is the most memory that the process has had.
func (s *Server) PeakMB() (int, error) { return PeakMB(s.process.Process.Pid) }

// ProcessorTime is how much a process has used, as Linux tells it. It is zero on any other system.
func ProcessorTime(pid int) (used time.Duration) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	const user, tick = 11, 10 * time.Millisecond // the field of the user's time, counted after the name; the system's is next
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > user+1 {
		for _, field := range fields[user : user+2] {
			ticks, _ := strconv.Atoi(field) // Linux wrote it
			used += time.Duration(ticks) * tick
		}
	}
	return used
}

// PeakMB is the most memory that a process has had, as Linux tells it.
func PeakMB(pid int) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	var kibibytes int
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}

func (s *Server) ask(ctx context.Context, request owner.Request) (reply owner.Reply, err error) {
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

// Save imports a blueprint and gives the feature's id.
func (s *Server) Save(ctx context.Context, document string) (string, error) {
	reply, err := s.ask(ctx, owner.Request{Op: owner.OpImport, Document: document})
	if err != nil {
		return "", err
	}
	return reply.Feature.ID, nil
}

// Page sends a page's request.
func (s *Server) Page(ctx context.Context, request page.Request) (*page.Reply, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	reply, err := s.ask(ctx, owner.Request{Op: owner.OpPage, Page: body})
	return reply.Page, err
}

// Answer sends a page's request about one feature. It gives the cause of a refusal, "loading", or nothing for a success.
func (s *Server) Answer(ctx context.Context, request page.Request) (string, error) {
	reply, err := s.Page(ctx, request)
	if err != nil {
		return "", err
	}
	if len(reply.Results) == 0 {
		return reply.Error, nil
	}
	switch result := reply.Results[0]; {
	case result.View == nil:
		return result.Error, nil
	case result.View.Widgets[0].State == view.Loading:
		return loading, nil
	default:
		return result.View.Widgets[0].Message, nil
	}
}

const loading = "loading"

// Poll is what an open view sends every few seconds.
func Poll(id string) page.Request {
	return page.Request{Views: []page.ViewRequest{{Feature: id}}, Watch: true}
}

// Load polls a feature until its data has been read.
func (s *Server) Load(ctx context.Context, id string) error {
	for {
		if answer, err := s.Answer(ctx, Poll(id)); answer != loading {
			return err
		}
	}
}
