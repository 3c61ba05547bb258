//go:build unix

package declared

import (
	"os"
	"os/exec"
	"syscall"
)

// startInOwnGroup lets a signal reach the real server too, which a command such as npx starts.
func startInOwnGroup(process *exec.Cmd) { process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// These fail only if the group has already ended.
func askGroupToEnd(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }
func killGroup(leader *os.Process)     { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
