// Package download fetches one file over HTTP, with retries, a stall timer, a size limit and a checksum.
package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

const (
	maxAttempts   = 4
	maxRetryAfter = 60 // seconds
	// maxTime ends a download that trickles just fast enough not to stall.
	maxTime = 30 * time.Minute
)

// Client downloads files. The zero value is ready to use.
type Client struct {
	// Transport is nil for Go's default.
	Transport http.RoundTripper
	// Log shows progress and retries. It may be nil.
	Log progress.Log
	// FirstWait is about how long the first retry waits; each further one waits twice as long. The default is 500 ms.
	FirstWait time.Duration
	// StallTime is how long a server may be silent. The default is 30 s.
	StallTime time.Duration
}

// Request names a file and what is expected of it.
type Request struct {
	// URL may hold a user and a password, which count as the Authorization.
	URL string
	// Name stands for URL in errors and in the log. The default is URL as Redact gives it.
	Name string
	// Authorization is that header's value. It is sent only to the scheme, host and port of URL.
	Authorization string
	// Accept asks for a kind of document, which may travel compressed. Leave it empty for an
	// archive: Go would unpack one whose server calls its gzip a content encoding.
	Accept string
	// Limit is the largest size in bytes. It must be set.
	Limit int64
	// SHA256 is the expected checksum, or nil.
	SHA256 []byte
	// Check judges a complete reply, and may keep what it decodes. An error causes a retry.
	// It may be nil. An empty reply is always retried.
	Check func(*Reply) error
}

// statusError is a reply whose status is not 200.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("HTTP %d %s", s, http.StatusText(int(s))) }

// Status returns the HTTP status with which a download was refused, or 0.
func Status(err error) int {
	status, _ := errors.AsType[statusError](err)
	return int(status)
}

// Get downloads a file. The caller closes the reply. An error starts with the request's Name.
func (c Client) Get(ctx context.Context, request Request) (*Reply, error) {
	c.Log = cmp.Or(c.Log, progress.Discard)
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("not finished within %s", maxTime))
	defer cancel()
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier = cmp.Or(c.FirstWait, waits.InitialInterval), 2
	request.Name = cmp.Or(request.Name, Redact(request.URL))
	reply, err := backoff.Retry(ctx, func() (*Reply, error) { return c.attempt(ctx, request) },
		backoff.WithBackOff(waits), backoff.WithMaxTries(maxAttempts), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) { c.Log.Infof("%s: %v; trying again", request.Name, err) }))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Name, err)
	}
	return reply, nil
}

// attempt asks one time. It marks the errors that a retry cannot mend as permanent.
func (c Client) attempt(ctx context.Context, request Request) (*Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stallTime := cmp.Or(c.StallTime, 30*time.Second)
	stall := time.AfterFunc(stallTime, func() { cancel(fmt.Errorf("the server was silent for %s", stallTime)) })
	defer stall.Stop()
	task := c.Log.Start("Downloading " + request.Name)
	defer task.Finish()

	response, err := c.send(ctx, request) //nolint:bodyclose // closed below; the linter loses it in the closure
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(response)
	}
	if response.ContentLength > request.Limit {
		return nil, tooLarge(request.Limit)
	}
	reply, err := Save(&meter{source: response.Body, onRead: func(done int) {
		stall.Reset(stallTime)
		task.Update(done>>10, int(max(response.ContentLength, 0))>>10)
	}}, request.Limit, request.SHA256)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	reply.URL, reply.Header = response.Request.URL, response.Header
	if request.Check != nil {
		err = request.Check(reply)
	}
	if err == nil {
		_, err = reply.File.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, reply.Close())
	}
	return reply, nil
}

func (c Client) send(ctx context.Context, request Request) (*http.Response, error) {
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL, nil)
	if err != nil || !isWeb(get.URL) {
		return nil, backoff.Permanent(errors.New("not an http or https URL"))
	}
	get.Header.Set("User-Agent", "sdkregen")
	if request.Accept == "" {
		get.Header.Set("Accept-Encoding", "identity")
	} else {
		get.Header.Set("Accept", request.Accept)
	}
	if request.Authorization != "" {
		get.Header.Set("Authorization", request.Authorization)
	} else if user := get.URL.User; user != nil {
		password, _ := user.Password()
		get.SetBasicAuth(user.Username(), password)
	}
	get.URL.User = nil

	response, err := (&http.Client{Transport: c.Transport, CheckRedirect: checkRedirect}).Do(get)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL, whose query may be a signature
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, backoff.Permanent(fmt.Errorf("%w; name a private certificate authority in SSL_CERT_FILE", err))
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return nil, backoff.Permanent(err)
	}
	return response, err
}

// refusal retries a server's passing trouble, and a success that brings no file, such as 204.
func refusal(response *http.Response) error {
	status := response.StatusCode
	if status >= 300 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests {
		return backoff.Permanent(statusError(status))
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && seconds > 0 {
		return fmt.Errorf("%w (%w)", statusError(status), backoff.RetryAfter(min(seconds, maxRetryAfter)))
	}
	return statusError(status)
}

// meter reports how many bytes have been read so far.
type meter struct {
	source io.Reader
	onRead func(done int)
	done   int
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	m.done += n
	m.onRead(m.done)
	return n, err
}
