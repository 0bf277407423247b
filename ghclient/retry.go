package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxRetries     = 4
	firstBackoff   = time.Second
	maxLimitWaits  = 6
	firstLimitWait = time.Minute
)

// retrier counts the waits of one request.
type retrier struct {
	session *session
	// pausesSession makes every request of the session wait for this one's rate limit.
	pausesSession  bool
	faults, limits int
	waited         time.Duration
}

// wait waits until the request is worth sending again, or returns the error to give up with.
func (r *retrier) wait(ctx context.Context, e *Error) error {
	var d time.Duration
	reason := e.Request + ": " + e.Message
	switch {
	case errors.Is(e, ErrRateLimited):
		d = cmp.Or(e.retryAfter, firstLimitWait<<r.limits)
		r.limits++
		if r.limits > maxLimitWaits || d > r.session.opts.MaxWait-r.waited {
			e.Hint = cmp.Or(e.Hint, fmt.Sprintf("Try again in %s", d))
			return e
		}
		r.waited += d
		if r.pausesSession {
			r.session.pause.extend(d)
			reason = "GitHub's rate limit"
			if e.mentions("secondary") {
				reason = "GitHub's secondary rate limit"
			}
			r.session.opts.OnWait(reason, d)
			return nil // the next attempt waits for the pause to end
		}
	case e.transient && r.faults < maxRetries:
		d = max(firstBackoff<<r.faults, min(e.retryAfter, firstLimitWait))
		r.faults++
	case e.transient:
		e.transient = false
		e.Message += fmt.Sprintf(", in %d attempts", maxRetries+1)
		return e
	default:
		return e
	}
	r.session.opts.OnWait(reason, d)
	if err := r.session.opts.Sleep(ctx, d); err != nil {
		return &Error{Request: e.Request, Message: err.Error(), cause: err}
	}
	return nil
}

// createOnce sends a write that must not happen twice. After a fault that leaves its outcome
// open, it asks find whether the write is there before it sends it again.
func createOnce[T any](ctx context.Context, c *Client, create func() (T, error), find func() (T, bool, error)) (T, error) {
	retry := retrier{session: c.session}
	for {
		made, err := create()
		e, _ := errors.AsType[*Error](err)
		if e == nil || !e.transient {
			return made, err
		}
		giveUp := retry.wait(ctx, e)
		if found, ok, err := find(); ok || err != nil {
			return found, err
		}
		if giveUp != nil {
			return made, giveUp
		}
	}
}

// rateLimitPause holds back every request while one of them is rate limited.
type rateLimitPause struct {
	mu    sync.Mutex
	until time.Time
}

func (p *rateLimitPause) extend(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(d); until.After(p.until) {
		p.until = until
	}
}

func (p *rateLimitPause) await(ctx context.Context, sleep func(context.Context, time.Duration) error) error {
	var sleptUntil time.Time
	for {
		p.mu.Lock()
		if p.until.Equal(sleptUntil) {
			p.until = time.Time{} // Options.Sleep may return before the clock has moved
		}
		until := p.until
		p.mu.Unlock()

		d := time.Until(until)
		if d <= 0 {
			return nil
		}
		if err := sleep(ctx, d); err != nil {
			return err
		}
		sleptUntil = until
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// serverClock tells GitHub's time, which resets and expiries refer to, on a machine whose
// clock is wrong.
type serverClock struct {
	ahead atomic.Int64
}

func (c *serverClock) observe(h http.Header) {
	if date, err := http.ParseTime(h.Get("Date")); err == nil {
		c.ahead.Store(int64(time.Until(date)))
	}
}

func (c *serverClock) now() time.Time {
	return time.Now().Add(time.Duration(c.ahead.Load()))
}

// toLocal converts a time by GitHub's clock to this machine's. The zero time stays zero.
func (c *serverClock) toLocal(t time.Time) time.Time {
	if t.IsZero() {
		return t
	}
	return t.Add(-time.Duration(c.ahead.Load()))
}
