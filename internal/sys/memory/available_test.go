package memory

import (
	"math"
	"runtime"
	"runtime/metrics"
	"testing"
	"testing/fstest"
	"time"
)

func TestAvailable(t *testing.T) {
	meminfo := &fstest.MapFile{Data: []byte("MemTotal:  8000000 kB\nMemFree:  10 kB\nMemAvailable:  7000000 kB\n")}
	for want, system := range map[int64]fstest.MapFS{
		math.MaxInt64: {},
		7000000 << 10: {"proc/meminfo": meminfo, "sys/fs/cgroup/memory.max": {Data: []byte("max\n")}},
		2 << 30:       {"proc/meminfo": meminfo, "sys/fs/cgroup/memory.max": {Data: []byte("2147483648\n")}},
	} {
		if got := Available(system); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestTextMakesNoRoomForGarbage(t *testing.T) {
	text := make([]byte, 4*minGarbage)
	goal := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
	// The pace is set again on another goroutine, after a collection.
	for range 500 {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
		if metrics.Read(goal); goal[0].Value.Uint64() < 6*minGarbage {
			runtime.KeepAlive(text)
			return
		}
	}
	t.Errorf("with %d bytes of text, the heap may grow to %d", len(text), goal[0].Value.Uint64())
}
