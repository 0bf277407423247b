package proc

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// startGroup starts cmd in a job object, which its children inherit. It returns a function
// that kills what is left.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
	cmd.Cancel = func() error {
		_ = windows.TerminateJobObject(job, 1)
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	// Joining fails for a program that has ended already, which is no reason to fail the run.
	_ = cmd.Process.WithHandle(func(process uintptr) {
		_ = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return kill, nil
}
