package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is how much garbage may always pile up. Below it, collecting saves little and costs a fifth of the time.
const minGarbage = 128 << 20

// The pace is set before main, because Pulumi's init functions would cause two collections.
func init() {
	if os.Getenv("GOGC") == "" {
		paceByPointers()
	}
}

// paceByPointers lets garbage grow to the size of the memory that holds pointers. By default it may
// grow to the size of all live memory, although text, which is half of ours, costs the collector nothing.
func paceByPointers() {
	const firstGoal = 4 << 20 // Go's own, at 100 percent
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, withPointers := max(samples[0].Value.Uint64(), firstGoal), samples[1].Value.Uint64()
	debug.SetGCPercent(int(100 * max(min(withPointers, live), minGarbage) / live))
	// The next collection finds this object dead, and so calls us again.
	runtime.AddCleanup(new(*byte), func(struct{}) { paceByPointers() }, struct{}{})
}
