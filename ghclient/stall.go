package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var errStalled = errors.New("the connection stalled")

// newNetwork pings silent HTTP/2 connections. Otherwise the retry of a stalled request would
// take the same dead connection again.
func newNetwork(timeout time.Duration) http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	network := standard.Clone()
	network.HTTP2 = &http.HTTP2Config{SendPingTimeout: timeout / 3, PingTimeout: timeout / 3}
	return network
}

// stallWatch ends a request whose server stays silent. A slow download that keeps moving may
// take any time, and so may a slow reader.
type stallWatch struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	timer   *time.Timer
	timeout time.Duration
	// body is the reply's, once its head has arrived. It is read and closed through the watch.
	body io.ReadCloser
}

func newStallWatch(ctx context.Context, timeout time.Duration) *stallWatch {
	w := &stallWatch{timeout: timeout}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.timer = time.AfterFunc(timeout, func() { w.cancel(fmt.Errorf("%w for %s", errStalled, timeout)) })
	return w
}

func (w *stallWatch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// err returns an error if the watch ended the request.
func (w *stallWatch) err() error {
	if err := context.Cause(w.ctx); errors.Is(err, errStalled) {
		return err
	}
	return nil
}

func (w *stallWatch) Read(p []byte) (int, error) {
	w.timer.Reset(w.timeout)
	n, err := w.body.Read(p)
	w.timer.Stop()
	if err != nil && !isEnd(err) {
		err = cmp.Or(w.err(), err)
	}
	return n, err
}

func (w *stallWatch) Close() error {
	defer w.stop()
	return w.body.Close()
}
