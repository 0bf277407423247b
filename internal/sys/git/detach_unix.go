//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal away, so that ssh cannot prompt, and ends git's helpers with it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
