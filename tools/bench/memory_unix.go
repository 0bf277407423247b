//go:build unix

package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

func peakMemory(state *os.ProcessState) (int64, error) {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	switch {
	case !ok:
		return 0, errors.New("the system reports no resource usage")
	case runtime.GOOS == "darwin":
		return usage.Maxrss, nil
	}
	return usage.Maxrss << 10, nil
}
