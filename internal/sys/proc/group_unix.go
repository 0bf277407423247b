//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a session of its own, so that one signal reaches all its children
// and none of them can prompt on the terminal. It returns a function that kills what is left.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	signal := func(sig syscall.Signal) { _ = syscall.Kill(-cmd.Process.Pid, sig) }
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		signal(syscall.SIGTERM)
		return nil
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { signal(syscall.SIGKILL) }, nil
}
