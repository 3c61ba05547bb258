package declared

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"graft/blueprint"
)

// stopTime is how long a command has to end after its input is closed, and again after it is asked to.
const stopTime = 2 * time.Second

// inherited lists all that a command gets of Graft's environment. The rest may hold tokens, Graft's own or its host's.
var inherited = strings.Fields(`PATH HOME USER LOGNAME LANG LC_ALL TZ TMPDIR
	APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`)

// command is a local MCP server that runs.
type command struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	stdout  io.ReadCloser
	// stderr may be read once the command is stopped.
	stderr complaint
}

func (s *Source) startCommand() (_ *command, err error) {
	m := s.manifest
	c := &command{process: exec.Command(m.Command[0], m.Command[1:]...)}
	c.process.Dir, c.process.Env, c.process.Stderr, c.process.WaitDelay = s.grant.Folder, s.environment(), &c.stderr, stopTime
	startInOwnGroup(c.process)
	if c.stdin, err = c.process.StdinPipe(); err != nil {
		return nil, err
	}
	if c.stdout, err = c.process.StdoutPipe(); err != nil {
		return nil, err
	}
	if c.process.Start() != nil {
		return nil, blueprint.Say("The program of {source} cannot be started. Check that it is installed, or give its full path.", "source", s.title()).Err()
	}
	return c, nil
}

func (s *Source) environment() []string {
	variables := []string{} // nil would mean all of Graft's
	for _, name := range inherited {
		if value, isSet := os.LookupEnv(name); isSet {
			variables = append(variables, name+"="+value)
		}
	}
	for name, value := range s.manifest.Env {
		variables = append(variables, name+"="+value)
	}
	for _, secret := range s.manifest.Secrets {
		variables = append(variables, secret.Env+"="+s.options.Secrets[secret.Name])
	}
	return variables
}

// stop closes the command's input, then asks it to end, and then kills it. Whatever it has started ends with it.
func (c *command) stop() {
	_ = c.stdin.Close() // the session may have closed it
	asking := time.AfterFunc(stopTime, func() { askGroupToEnd(c.process.Process) })
	killing := time.AfterFunc(2*stopTime, func() { killGroup(c.process.Process) })
	_ = c.process.Wait() // how it ended changes nothing that was read
	asking.Stop()
	killing.Stop()
	killGroup(c.process.Process)
}

// complaint keeps the start of what a command writes to explain a failure.
type complaint struct{ text string }

func (w *complaint) Write(data []byte) (int, error) {
	const enough = 16 << 10 // far more than is shown, so that no secret is cut in two there
	if len(w.text) < enough {
		w.text += string(data)
	}
	return len(data), nil
}
