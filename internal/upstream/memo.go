package upstream

import (
	"context"
	"sync"
)

// memo remembers answers, failures included, so that many callers cause one request.
type memo[T any] struct {
	answers sync.Map
}

type answer[T any] struct {
	lock  chan struct{}
	known bool
	value T
	err   error
}

func (m *memo[T]) get(ctx context.Context, key string, ask func() (T, error)) (value T, err error) {
	stored, _ := m.answers.LoadOrStore(key, &answer[T]{lock: make(chan struct{}, 1)})
	a := stored.(*answer[T])
	select {
	case a.lock <- struct{}{}:
		defer func() { <-a.lock }()
	case <-ctx.Done():
		return value, context.Cause(ctx)
	}
	if !a.known {
		a.value, a.err = ask()
		// One caller's cancellation says nothing about the upstream.
		a.known = a.err == nil || ctx.Err() == nil
	}
	return a.value, a.err
}
