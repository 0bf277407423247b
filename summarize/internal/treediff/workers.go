package treediff

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// These bound the memory on a machine with many cores.
const (
	maxWorkers = 8
	// largeWork is the number of bytes from which work on files takes turns.
	largeWork = 4 << 20
)

var largeTurn sync.Mutex

// TakeTurn is for work whose memory grows with the size of its files. If they are large, it waits
// until no other such work is going on.
func TakeTurn(size int64) (done func()) {
	if size < largeWork {
		return func() {}
	}
	largeTurn.Lock()
	return largeTurn.Unlock
}

// ForEach calls do for 0 to count-1 on all cores, until a call fails.
func ForEach(count int, do func(i int) error) error {
	var next atomic.Int64
	var group errgroup.Group
	for range min(count, runtime.GOMAXPROCS(0), maxWorkers) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				if err := do(int(i)); err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Map returns what do gives for each item, and runs it as [ForEach] does.
func Map[T, U any](items []T, do func(T) (U, error)) ([]U, error) {
	results := make([]U, len(items))
	err := ForEach(len(items), func(i int) (err error) {
		results[i], err = do(items[i])
		return err
	})
	return results, err
}

// Counter returns a function that any goroutine calls for each item that is done. The calls of
// progress, which may be nil, do not overlap.
func Counter(total int, progress func(done, total int)) func() {
	var mutex sync.Mutex
	done := 0
	return func() {
		if progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done, total)
		}
	}
}
