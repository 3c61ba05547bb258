package hermes

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// process is one of this machine, as Hermes records it. The zero value is an unknown one.
type process struct {
	pid int
	// startTicks tells it from a later process with the same id, as after a restart of the machine.
	startTicks int64
}

func (p process) isGone() bool {
	if p.pid <= 0 {
		return false
	}
	if ticks := startTicksOf(p.pid); ticks != 0 && p.startTicks != 0 {
		return ticks != p.startTicks
	}
	found, err := os.FindProcess(p.pid)
	if err != nil {
		return true
	}
	defer found.Release() //nolint:errcheck // nothing follows from a failure
	// Signal 0 disturbs nothing: it only asks whether the process exists.
	return errors.Is(found.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// startTicksOf gives field 22 of Linux' account of a process, and 0 on any other system.
func startTicksOf(pid int) int64 {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat)) // as Hermes splits it, even if the program's name has a space
	if len(fields) < 22 {
		return 0
	}
	ticks, _ := strconv.ParseInt(fields[21], 10, 64)
	return ticks
}
