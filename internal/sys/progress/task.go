package progress

import (
	"sync"
	"sync/atomic"
	"time"
)

// task shows itself on a timer, so that updates cost nothing and quick work stays silent.
type task struct {
	done, total atomic.Int64
	finish      func()
}

func startTask(every time.Duration, show func(done, total int, took time.Duration), erase func()) Task {
	t := &task{}
	stop, stopped := make(chan struct{}), make(chan struct{})
	t.finish = sync.OnceFunc(func() {
		close(stop)
		<-stopped
		erase()
	})
	go func() {
		defer close(stopped)
		began, ticker := time.Now(), time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-stop:
				return
			case <-ticker.C:
				show(int(t.done.Load()), int(t.total.Load()), time.Since(began))
			}
		}
	}()
	return t
}

func (t *task) Update(done, total int) {
	t.done.Store(int64(done))
	t.total.Store(int64(total))
}

func (t *task) Finish() { t.finish() }
