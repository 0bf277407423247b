package ghclient

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// The kinds of [Error], for [errors.Is].
var (
	// ErrNotFound is also GitHub's answer for what the token may not see.
	ErrNotFound = errors.New("not found")
	// ErrUnauthorized means that the credentials are missing or were not accepted.
	ErrUnauthorized = errors.New("unauthorized")
	// ErrForbidden means that a permission is missing. It is never a rate limit.
	ErrForbidden = errors.New("forbidden")
	// ErrAlreadyExists means that the pull request is there already.
	ErrAlreadyExists = errors.New("already exists")
	// ErrRateLimited means that a rate limit outlasts [Options.MaxWait].
	ErrRateLimited = errors.New("rate limited")
	// ErrTooLarge means that a download or a list is over its limit.
	ErrTooLarge = errors.New("too large")
)

// Error is a request that failed for good. It holds no token, password or query string.
type Error struct {
	// Request is the method and address.
	Request string
	// Status is the HTTP status, or 0 when the status is not what went wrong.
	Status int
	// Message is the cause, in the server's words where it gave any.
	Message string
	// Hint is the setting or step that mends it, or "".
	Hint string

	kind  error
	cause error
	// transient is set when the same request may succeed later, and may have been carried out.
	transient bool
	// retryAfter is the wait that the server asked for.
	retryAfter time.Duration
}

// Error returns the request, the cause and the hint.
func (e *Error) Error() string {
	text := e.Message
	if e.Status != 0 {
		text = fmt.Sprintf("%s (HTTP %d)", text, e.Status)
	}
	if e.Request != "" {
		text = e.Request + ": " + text
	}
	if e.Hint != "" {
		text += ". " + e.Hint
	}
	return text
}

// Is reports whether the error is of the kind target.
func (e *Error) Is(target error) bool { return e.kind != nil && target == e.kind }

// Unwrap returns what kept GitHub's answer from arriving, such as the network's or the context's error.
// It is nil when GitHub refused the request.
func (e *Error) Unwrap() error { return e.cause }

// describe names a request by the address first asked for, without the parts that can be secret.
func describe(req *http.Request) string {
	if req == nil {
		return ""
	}
	for req.Response != nil {
		req = req.Response.Request
	}
	public := url.URL{Scheme: req.URL.Scheme, Host: req.URL.Host, Path: req.URL.Path}
	return req.Method + " " + public.String()
}
