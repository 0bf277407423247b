package memory

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"syscall"
)

// HeedAddressLimit tells Go's collector of ulimit -v. It would otherwise let garbage grow past
// that limit, and the process would crash with memory to spare.
func HeedAddressLimit() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return
	}
	mapped, err := mappedBytes()
	if err != nil {
		return
	}
	// A quarter is left over, since the heap takes addresses in large steps and keeps those that it has freed.
	heapRoom := (int64(limit.Cur) - mapped) / 4 * 3
	debug.SetMemoryLimit(min(max(heapRoom, 0), debug.SetMemoryLimit(-1)))
}

// mappedBytes returns how much address space the process has taken.
func mappedBytes() (int64, error) {
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages int64
	_, err = fmt.Sscan(string(status), &pages)
	return pages * int64(os.Getpagesize()), err
}
