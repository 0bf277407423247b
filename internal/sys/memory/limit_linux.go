package memory

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// HeedAddressLimit tells Go's collector of ulimit -v. It would otherwise let garbage grow past
// that limit, and the process would crash with memory to spare. When the work itself is about to
// outgrow the limit, it calls giveUp, which must end the process: Go would do so with a stack trace.
func HeedAddressLimit(giveUp func(error)) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return
	}
	mapped, err := mappedBytes()
	if err != nil {
		return
	}
	room := max(int64(limit.Cur)-mapped, 0)
	// A quarter is left over, since the heap takes addresses in large steps and keeps those that it has freed.
	debug.SetMemoryLimit(min(room/4*3, debug.SetMemoryLimit(-1)))
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			if bytesInUse() > room/8*7 {
				giveUp(fmt.Errorf("the input needs more memory than the limit of %d MiB on this process's addresses leaves", limit.Cur>>20))
			}
		}
	}()
}

// bytesInUse includes the garbage that is not collected yet.
func bytesInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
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
