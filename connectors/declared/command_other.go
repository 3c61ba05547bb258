//go:build !unix

package declared

import (
	"os"
	"os/exec"
)

// Windows has no signal for a group, so only the command itself is ended. What it has started sees its input close.
func startInOwnGroup(*exec.Cmd)    {}
func askGroupToEnd(*os.Process)    {}
func killGroup(leader *os.Process) { _ = leader.Kill() } // it fails only if the command has ended
