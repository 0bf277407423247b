package memory

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// minGarbage is how much garbage may always pile up. Most commands end below it, and collecting would cost them a fifth of their time.
const minGarbage = 160 << 20

// plentyBelow is the live memory up to which time counts for more than memory. Below it, 70% more garbage saves a tenth of the time.
const plentyBelow = 800 << 20

// The pace is set before main, because Pulumi's init functions would cause two collections.
func init() {
	if os.Getenv("GOGC") != "" { //nolint:forbidigo // Go's runtime has read it too, and cli has not started
		return
	}
	var p pacer
	p.adjust()
	// Go gives no timely notice of a collection's end, so we look.
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			p.adjust()
		}
	}()
}

// pacer lets garbage grow with the size of the memory that holds pointers. By default it may grow to
// the size of all live memory, although text, which is half of ours, costs the collector nothing.
type pacer struct {
	// live is what the last collection that it has seen left.
	live uint64
}

func (p *pacer) adjust() {
	const firstGoal = 4 << 20 // Go's own, at 100 percent
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, garbage := max(samples[0].Value.Uint64(), firstGoal), samples[1].Value.Uint64()
	if live < plentyBelow {
		garbage += garbage * 7 / 10
	}
	if live != p.live {
		p.live = live
		debug.SetGCPercent(int(100 * max(min(garbage, live), minGarbage) / live))
	}
}
