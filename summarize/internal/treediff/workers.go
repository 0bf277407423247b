package treediff

import (
	"bytes"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// These bound the memory on a machine with many cores.
const (
	maxWorkers = 8
	// largeFile is the size from which only one worker at a time may have a file.
	largeFile = 8 << 20
)

// Worker has the buffers that one goroutine reuses from file to file.
type Worker struct {
	small      [2]bytes.Buffer
	large      *largeBuffers
	holdsLarge bool
}

// largeBuffers are shared by all workers, one at a time, so that large files never add up in memory.
type largeBuffers struct {
	mutex   sync.Mutex
	buffers [2]bytes.Buffer
}

// Read is [Entry.Read] with a result that lasts until the worker's next read or file.
func (w *Worker) Read(e Entry) ([]byte, error) { return w.read(e, 0) }

// ReadBoth is Read for two versions of a file.
func (w *Worker) ReadBoth(old, current Entry) (before, after []byte, err error) {
	if before, err = w.read(old, 0); err == nil {
		after, err = w.read(current, 1)
	}
	return before, after, err
}

// HasLargeFile reports whether what the worker has read is so large that no memory used for it should be kept.
func (w *Worker) HasLargeFile() bool { return w.holdsLarge }

func (w *Worker) read(e Entry, side int) ([]byte, error) {
	return e.readInto(func(size int64) *bytes.Buffer {
		if size < largeFile {
			return &w.small[side]
		}
		if !w.holdsLarge {
			w.large.mutex.Lock()
			w.holdsLarge = true
		}
		return &w.large.buffers[side]
	})
}

// ForEach calls do for 0 to count-1 on all cores, until a call fails.
func ForEach(count int, do func(w *Worker, i int) error) error {
	return runWorkers(min(runtime.GOMAXPROCS(0), maxWorkers), count, do)
}

// InOrder is ForEach on one core.
func InOrder(count int, do func(w *Worker, i int) error) error { return runWorkers(1, count, do) }

func runWorkers(workers, count int, do func(w *Worker, i int) error) error {
	var next atomic.Int64
	var large largeBuffers
	var group errgroup.Group
	for range min(count, workers) {
		group.Go(func() error {
			w := Worker{large: &large}
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				err := do(&w, int(i))
				if w.holdsLarge {
					w.holdsLarge = false
					large.mutex.Unlock()
				}
				if err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
